"""Claims and marks."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
import time_machine
from django.db import connection
from django.test import Client

from catalog.models import CommodityPrice
from members.models import Claim
from members.reservations import claims, marks
from members.reservations.in_force import reservations_in_force
from members.reservations.marks import current_marks
from tests.members.markets import CAMP, DOCK, TOWN
from tests.members.programs import mark, post, program, trade
from tests.members.rows import account, signed_in, words_of
from tests.support.sheets import table_in


def test_a_claim_takes_only_what_is_left(market, member, other):
    before = list(CommodityPrice.objects.values())
    first, second = program(member), program(other)
    made = post(first, "/api/claims", trade(60))
    assert (made.status_code, made.json()["by"]) == (201, "wren")
    refused = post(second, "/api/claims", trade(41))
    assert refused.status_code == 409
    assert "stock of 40 SCU of Brightore left after wren" in refused.json()["detail"]
    assert post(second, "/api/claims", trade(40)).status_code == 201
    assert [each["by"] for each in second.get("/api/claims").json()] == ["wren", "finch"]
    assert list(CommodityPrice.objects.values()) == before


def test_a_session_counts_every_visit(market, member):
    load = [{"commodity": 1, "scu": 60}]
    stops = [{"terminal": DOCK, "buy": load}, {"terminal": TOWN, "sell": load}]
    twice = {"session": {"minutes": 90, "stops": stops * 2}}
    assert "this plan needs 120" in post(program(member), "/api/claims", twice).json()["detail"]
    assert not Claim.objects.exists()


def test_two_claims_at_once_cannot_take_the_same_stock(transactional_db, market, monkeypatch):
    pilots = [program(account(name)) for name in ("wren", "finch")]
    together, require_left = Barrier(2), claims.require_left

    def dawdle(*arguments):
        require_left(*arguments)
        time.sleep(0.2)  # Unless they take turns, both have now seen the stock untouched.

    def fly(pilot):
        with connection.temporary_connection():
            together.wait()
            return post(pilot, "/api/claims", trade(100)).status_code

    monkeypatch.setattr(claims, "require_left", dawdle)
    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(fly, pilots)) == [201, 409]


def test_a_claim_ends_on_time_or_by_its_owner_or_an_operator(market, member, other, operator):
    own = program(member)
    for ender in (own, program(operator)):
        address = f"/api/claims/{post(own, '/api/claims', trade(100)).json()['id']}"
        assert program(other).delete(address).status_code == 404
        with time_machine.travel(timedelta(minutes=31)):
            assert reservations_in_force() == []
        assert len(reservations_in_force()) == 2
        assert ender.delete(address).status_code == 204
        assert reservations_in_force() == []


def test_claims_and_marks_are_limited_and_a_repeat_counts_once(market, member, monkeypatch):
    own = program(member)
    statuses = [post(own, "/api/claims", trade(scu)).status_code for scu in (1, 1, 2, 3, 4)]
    assert (statuses, Claim.objects.count()) == ([201, 201, 201, 201, 409], 3)
    monkeypatch.setattr(marks, "MOST_MARKS", 2)
    marked = [mark(own, terminal, "sell").status_code for terminal in (TOWN, TOWN, CAMP)]
    assert [*marked, mark(own).status_code] == [201, 201, 201, 409]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({}, 422),
        (trade(0), 422),
        (trade(1, cargo=[]), 422),
        (trade(1, minutes=-1), 422),
        (trade(1, to=2**40), 422),
        (trade(1, to=DOCK), 404),
    ],
)
def test_what_is_no_run_is_refused(market, member, body, status):
    assert post(program(member), "/api/claims", body).status_code == status


def test_only_a_member_claims(market, member, settings):
    settings.STATION_API_TOKEN, settings.STATION_PUBLIC_API = "shared", True
    shared = Client(headers={"Authorization": "Bearer shared"})
    forged = Client(enforce_csrf_checks=True)
    forged.force_login(member)
    stranger = Client(enforce_csrf_checks=True)
    callers = [stranger, shared, program(account("clerk", "Viewers")), forged]
    statuses = [post(caller, "/api/claims", trade(1)).status_code for caller in callers]
    assert statuses == [401, 403, 403, 403]
    assert [caller.get("/api/claims").status_code for caller in callers] == [401, 200, 200, 200]


def test_a_mark_lasts_two_hours_or_until_a_newer_report(market, member, other):
    assert mark(program(member)).json()["terminal_name"] == "Dock Office"
    assert post(program(other), "/api/claims", trade(1)).status_code == 409
    with time_machine.travel(timedelta(hours=2, seconds=1)):
        assert current_marks() == []
    market.report(DOCK, scu_buy=90)  # Made before the member looked.
    assert len(current_marks()) == 1
    market.report(DOCK, date_modified=int(time.time()) + 5)
    assert current_marks() == []


def test_pages_mark_an_offer_and_show_who_did(market, member, other):
    browser, page = signed_in(member), "/goods/commodity/1/"
    assert f'value="{TOWN} 1 sell">Full?' in browser.get(page).text
    assert browser.post("/runs/marks/", {"offer": f"{TOWN} 1 sell", "back": page}).url == page
    elsewhere = {"offer": f"{TOWN} 1 sell", "back": "//elsewhere.example/"}
    assert browser.post("/runs/marks/", elsewhere).url == "/runs/"
    assert browser.post("/runs/marks/", {"offer": "x"}).status_code == 400
    post(program(member), "/api/claims", trade(60, to=CAMP))

    seen = words_of(signed_in(other).get(page))
    assert ("full, says wren" in seen, seen.count("60 SCU claimed by wren")) == (True, 2)
    board = words_of(signed_in(other).get("/runs/"))
    assert ("Dock Office → Camp Store" in board, "End this claim" in board) == (True, False)
    browser.post(f"/runs/marks/{current_marks()[0].pk}/remove/")
    assert current_marks() == []


def test_a_claim_has_a_line_for_each_of_its_offers(market, member):
    bot = program(member)
    [best, *_] = bot.get("/api/plan/trade?scu=10&budget=1000").json()["trades"]
    made = post(bot, "/api/claims", {"trade": best})
    assert made.status_code == 201
    lines = table_in(bot.get("/api/claims?format=csv"))
    assert sorted((line["by"], line["cargo.side"], line["cargo.name"]) for line in lines) == [
        ("wren", side, "Brightore") for side in ("buy", "sell")
    ]
    assert {line["id"] for line in lines} == {str(made.json()["id"])}
