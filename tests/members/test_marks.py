"""Marks with a price and a quantity, and claims that no ship could fly."""

import pytest

from members.models import ClaimedCargo, Mark
from members.reservations.in_force import reservations_in_force
from tests.members.flying import TRADE, Pilot
from tests.members.markets import CAMP, DOCK, TOWN
from tests.members.programs import planned, post, program, trade
from tests.members.rows import signed_in, words_of


def see(client, terminal=DOCK, side="buy", **figures):
    offer = {"terminal": terminal, "commodity": 1, "side": side}
    return post(client, "/api/marks", offer | figures)


def best_line(client):
    line = planned(client)["trades"][0]["cargo"][0]
    return line["buy_price"], line["stock"]


def test_everyone_plans_on_the_newest_of_each_figure(market, member, other):
    own, theirs = program(member), program(other)
    made = see(own, price=12.5, scu=120).json()
    assert (made["price"], made["scu"], best_line(theirs)) == (12.5, 120, (12.5, 120))
    see(theirs, scu=30)
    assert best_line(own) == (12.5, 30)
    see(theirs, price=11)
    assert (best_line(own), len(own.get("/api/marks").json())) == ((11, 30), 3)
    see(theirs, price=9, scu=70)
    assert (best_line(own), Mark.objects.count()) == ((9, 70), 2)


def test_a_mark_brings_back_what_uex_has_as_sold_out(market, member):
    market.report(DOCK, scu_buy=0)
    see(own := program(member), scu=40)
    assert best_line(own) == (10, 40)


def test_only_what_was_traded_since_a_mark_comes_off_it(market, member, other):
    see(theirs := program(other), scu=300)
    Pilot(member).start("trade", TRADE).step("done")
    assert best_line(theirs) == (10, 200)
    see(theirs, scu=250)
    assert best_line(theirs) == (10, 250)


@pytest.mark.parametrize(
    "figures", [{"stock": 120}, {"scu": -1}, {"scu": 1.5}, {"price": 0}, {"price": "NaN"}]
)
def test_a_mark_with_a_bad_or_unknown_field_is_refused(market, member, figures):
    assert (see(program(member), **figures).status_code, Mark.objects.count()) == (422, 0)


def test_a_suspect_price_is_asked_about(market, member):
    own = program(member)
    assert see(own, TOWN, "sell", price=50).status_code == 201
    refused = see(own, TOWN, "sell", price=200)
    assert (refused.status_code, "usually fetches about 20" in refused.text) == (409, True)
    assert see(own, TOWN, "sell", price=200, confirm=True).json()["price"] == 200


def test_an_offers_page_takes_figures_as_people_type_them(market, member, other):
    browser, good = signed_in(member), "/goods/commodity/1/"
    form = f"/runs/marks/new/?offer={TOWN}+1+sell"
    assert f'href="{form}"' in browser.get(good).text
    assert "at least one figure" in browser.post(form, {"price": ""}).text
    assert "is not a number" in browser.post(form, {"price": "lots"}).text
    typed = {"price": "2,000 aUEC", "scu": "1.2k", "back": good}
    assert "Is 2,000 right?" in browser.post(form, typed).text
    assert browser.post(form, typed | {"confirm": ""}).url == good
    seen = words_of(signed_in(other).get(good))
    assert "at 2,000 with room for 1,200 SCU, says wren" in seen


def session(*stops):
    return {"session": {"minutes": 30, "stops": list(stops)}}


def lines(scu, times=1):
    return [{"commodity": 1, "scu": scu}] * times


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (trade(750_000), "largest ship's hold"),
        (trade(1, cargo=lines(100, times=50)), "largest ship's hold"),
        (session({"terminal": TOWN, "sell": lines(5000)}), "largest ship's hold"),
        (session({"terminal": DOCK, "buy": lines(50)}), "never sells"),
        (session(*[{"terminal": TOWN, "sell": lines(1)}] * 31), "at most 30"),
    ],
)
def test_a_claim_that_no_ship_could_fly_is_refused(market, member, body, words):
    market.report(DOCK, scu_buy=2_000_000)
    refused = post(program(member), "/api/claims", body)
    assert (refused.status_code, words in refused.text) == (422, True), refused.text


def test_a_claims_lines_are_merged(market, member, django_assert_max_num_queries):
    hop = [{"terminal": DOCK, "buy": lines(1, 10)}, {"terminal": CAMP, "sell": lines(1, 10)}]
    own = program(member)
    planned(own)
    with django_assert_max_num_queries(45):
        made = post(own, "/api/claims", session(*hop * 10)).json()
    assert [each["scu"] for each in made["cargo"]] == [100, 100]
    assert ClaimedCargo.objects.count() == len(reservations_in_force()) == 2


def test_the_same_claim_again_is_renewed(market, member):
    own = program(member)
    first, again = (post(own, "/api/claims", trade(9, minutes=n)).json() for n in (10, 60))
    assert (again["id"], again["until"] > first["until"]) == (first["id"], True)
