"""What claims and marks do to plans."""

import json

import pytest
from django.test import Client

from members.models import Claim
from tests.members.flying import fly_button
from tests.members.markets import CAMP, DOCK, TOWN
from tests.members.programs import TRADE, mark, planned, post, program, trade
from tests.members.rows import account, signed_in, words_of
from tests.support.commands import printed

SESSION = TRADE | {"at": f"terminal:{DOCK}"}


def test_a_claim_is_out_of_everyone_elses_plans_however_they_ask(market, member, other):
    own, theirs = program(member), program(other)
    post(own, "/api/claims", trade(60))

    plan = planned(theirs)
    [line] = next(each["cargo"] for each in plan["trades"] if each["to"] == TOWN)
    assert (line["scu"], line["stock"], line["demand"]) == (40, 40, 440)
    claimed = [
        (each["terminal"], each["side"], each["scu"], each["by"]) for each in plan["claimed"]
    ]
    assert claimed == [(DOCK, "buy", 60, "wren"), (TOWN, "sell", 60, "wren")]
    stops = planned(theirs, "session", SESSION)["sessions"][0]["stops"]
    assert sum(line["scu"] for stop in stops for line in stop["buy"]) == 40

    sentence = "wren will buy 60 SCU of Brightore at Dock Office."
    assert sentence in words_of(signed_in(other).get("/plan/trade/", TRADE))
    command = ["plan_trade", "--scu=500", "--budget=1m", "--loading=ignore"]
    assert sentence in printed(*command)
    assert json.loads(printed(*command, "--json"))["trades"][0]["scu"] == 40

    assert (planned(own)["trades"][0]["scu"], planned(own)["claimed"]) == (100, [])
    Claim.objects.all().delete()
    assert planned(theirs)["trades"][0]["scu"] == 100


@pytest.mark.parametrize(("question", "asked"), [("trade", TRADE), ("session", SESSION)])
def test_a_plan_is_claimed_as_the_api_or_the_page_gives_it(market, member, other, question, asked):
    own = program(member)
    run = planned(own, question, asked)[f"{question}s"][0]
    made = post(own, "/api/claims", {question: run}).json()
    assert planned(program(other), question, asked)[f"{question}s"] == []
    own.delete(f"/api/claims/{made['id']}")

    button = fly_button(signed_in(member), question, asked)
    assert "Done as planned" in signed_in(member).post("/runs/flights/", button, follow=True).text
    assert own.get("/api/claims").json()[0]["cargo"] == made["cargo"]
    assert "Plan again" in signed_in(other).post("/runs/flights/", button, follow=True).text


def test_a_mark_binds_its_maker_too_in_every_planner(market, member):
    own = program(member)
    mark(own, TOWN, "sell")
    assert [each["to"] for each in planned(own)["trades"]] == [CAMP]
    sale = planned(own, "sell", {"at": f"terminal:{TOWN}", "cargo": "Brightore=5"})
    assert [stop["terminal"] for stop in sale["single"]["stops"]] == [CAMP]
    near = planned(own, "nearest", {"from": f"terminal:{TOWN}", "sell": "Brightore"})
    assert [place["uex_id"] for place in near["places"]] == [CAMP]
    assert [(each["scu"], each["by"]) for each in near["claimed"]] == [(None, "wren")]


def test_a_plan_names_only_the_claims_that_bear_on_it(market, member, other):
    post(program(member), "/api/claims", trade(60))
    plan = planned(program(other), asked=TRADE | {"to": f"terminal:{CAMP}"})
    assert [each["terminal"] for each in plan["claimed"]] == [DOCK]


def test_a_public_api_honours_claims_but_names_members_only_to_members(
    market, member, other, settings
):
    settings.STATION_PUBLIC_API = True
    post(program(member), "/api/claims", trade(60))
    plans = [planned(each) for each in (Client(), program(other), program(member))]
    assert [plan["trades"][0]["scu"] for plan in plans] == [40, 40, 100]
    assert [{each["by"] for each in plan["claimed"]} for plan in plans] == [{None}, {"wren"}, set()]


def test_a_public_api_names_nobody_to_a_former_member(market, member, other, settings):
    settings.STATION_PUBLIC_API = True
    post(program(member), "/api/claims", trade(60))
    browser = signed_in(other)
    other.groups.clear()
    assert {each["by"] for each in planned(browser)["claimed"]} == {None}


def test_a_viewer_plans_but_has_no_button(market):
    page = signed_in(account("clerk", "Viewers")).get("/plan/trade/", TRADE).text
    assert ("Dock Office" in page, "flying this" in page) == (True, False)
