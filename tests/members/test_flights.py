"""Flying a plan, and replanning it on the way."""

from datetime import timedelta

import pytest
import time_machine

from catalog.models import RawCommodityPrice
from members import tasks
from members.flights import service
from members.models import Claim, Flight, Mark
from members.reservations.claims import quantities_of
from members.reservations.in_force import reservations_in_force
from tests.members.flying import SESSION, TRADE, Pilot
from tests.members.markets import BRIGHTORE, CAMP, DOCK, SALT, TOWN, YARD
from tests.members.programs import mark, planned, post, program, trade

FIRST_PLAN = [(DOCK, {BRIGHTORE: 100}), (TOWN, {BRIGHTORE: -100, SALT: 100}), (CAMP, {SALT: -100})]


@pytest.fixture
def pilot(wide_market, member):
    return Pilot(member)


def later(minutes):
    return time_machine.travel(timedelta(minutes=minutes))


def held():
    return {(*each.key, each.kind): each.scu for each in reservations_in_force()}


def test_a_flight_that_goes_to_plan_earns_its_promise_and_is_logged(pilot):
    assert (pilot.start().ahead, pilot.flight["planned"]) == (FIRST_PLAN, 1300)
    [aboard] = pilot.step("done")["aboard"]
    assert (aboard["boxes"], pilot.flight["cash"]) == ({"32": 3, "4": 1}, 4000)
    assert (pilot.finish()["earned"], pilot.flight["cash"]) == (1300, 6300)
    assert pilot.attempt("done").status_code == 409
    assert post(pilot.client, f"{pilot.address}/end", {}).json()["outcome"] == "finished"
    with later(400 * 24 * 60):
        tasks.prune()
        log = pilot.client.get("/api/flights/log").json()
    assert (log["flights"], log["planned"], log["earned"]) == (1, 1300, 1300)
    assert log["results"][0]["route"] == "Dock Office → Camp Store"


def test_a_sold_out_seller_replans_and_replaces_the_claim_and_undo_restores_all(pilot):
    pilot.start()
    before, claim = held(), Claim.objects.get().pk
    change = pilot.report(BRIGHTORE, "buy", scu=0)["change"]
    assert pilot.ahead == [(DOCK, {}), (YARD, {BRIGHTORE: 100}), *FIRST_PLAN[1:]]
    assert (change["gain"], change["expected_before"], pilot.flight["expected"]) == (600, 1300, 900)
    assert change["differences"] == [
        "Now trade at Yard Gate.",
        "No longer trade at Dock Office.",
    ]
    assert (held()[YARD, BRIGHTORE, "buy", "claim"], Claim.objects.get().pk) == (100, claim)
    assert (DOCK, BRIGHTORE, "buy", "claim") not in held()
    pilot.step("undo")
    assert (pilot.ahead, held(), pilot.attempt("undo").status_code) == (FIRST_PLAN, before, 409)


def test_undo_brings_back_a_replaced_mark_and_frees_what_was_traded(pilot):
    pilot.start().report(BRIGHTORE, "buy", scu=80)
    before = held()
    pilot.report(BRIGHTORE, "buy", scu=60, traded=60)
    assert (Mark.objects.get().scu, held()[DOCK, BRIGHTORE, "buy", "traded"]) == (60, 60)
    assert (pilot.step("undo")["cash"], held()) == (5000, before)


def test_a_small_change_keeps_the_plan_at_the_new_price(pilot):
    pilot.start()
    with later(5):
        change = pilot.report(BRIGHTORE, "buy", price=10.5)["change"]
    assert (pilot.ahead, change["is_new_plan"], change["differences"]) == (FIRST_PLAN, False, [])
    assert pilot.finish()["earned"] == 1250


def test_buying_less_than_planned_is_not_answered_with_buying_the_rest(pilot):
    pilot.start("trade", TRADE).report(BRIGHTORE, "buy", traded=40)
    assert pilot.ahead[0] == (DOCK, {})
    assert pilot.flight["aboard"][0]["boxes"] == {"32": 1, "8": 1}
    assert (pilot.finish()["earned"] >= 400, pilot.flight["aboard"]) == (True, [])


def test_ticking_a_line_off_does_not_replan(pilot):
    pilot.start().step("done")
    flight = pilot.report(BRIGHTORE, "sell", traded=100)
    assert (pilot.ahead[0], flight["change"], flight["earned"]) == ((TOWN, {SALT: 100}), None, 1000)
    assert pilot.finish()["earned"] == 1300


def test_an_added_good_is_sold_later(pilot):
    pilot.start("trade", TRADE).step("done")
    pilot.report(BRIGHTORE, "sell", traded=100)
    pilot.report(SALT, "buy", price=4, traded=32)
    assert pilot.ahead == [(TOWN, {}), (CAMP, {SALT: -32})]
    assert pilot.finish()["earned"] == 1000 + 32 * 4


def test_cargo_is_offered_only_to_buyers_of_its_real_boxes(wide_market, pilot):
    wide_market.report(CAMP, container_sizes="1,2,4,8")
    pilot.start("trade", TRADE).step("done")
    flight = pilot.report(BRIGHTORE, "sell", scu=0)
    assert pilot.ahead == [(TOWN, {}), (CAMP, {BRIGHTORE: -4})]
    assert "cargo" in flight["change"]["note"]


def test_what_is_left_of_a_sale_is_in_no_larger_boxes_than_were_aboard(wide_market, pilot):
    wide_market.report(DOCK, container_sizes="4")
    pilot.start("trade", TRADE).step("done")
    [aboard] = pilot.report(BRIGHTORE, "sell", traded=50)["aboard"]
    assert aboard["boxes"] == {"4": 12, "2": 1}


@pytest.mark.parametrize(
    ("question", "parameters", "buyer"),
    [
        ("trade", TRADE, TOWN),
        ("trade", TRADE | {"rank": "profit"}, CAMP),
        ("sell", {"at": f"terminal:{DOCK}", "cargo": "Brightore=100"}, TOWN),
    ],
)
def test_a_pilot_at_a_good_buyer_is_not_sent_on_for_a_little_more(
    wide_market, pilot, question, parameters, buyer
):
    pilot.start(question, parameters)
    if question == "trade":
        pilot.step("done")
    wide_market.report(CAMP, price_sell=21)
    change = pilot.report(BRIGHTORE, "sell", price=20.2)["change"]
    assert pilot.ahead[-1] == (buyer, {BRIGHTORE: -100})
    assert change["extra_minutes"] == (5 if buyer == CAMP else 0)


def test_a_skipped_terminal_is_not_planned_again(pilot):
    pilot.start().step("done")
    pilot.step("skip")
    assert pilot.ahead[0] == (CAMP, {BRIGHTORE: -100})
    assert TOWN not in dict(pilot.ahead)


def test_a_trade_whose_only_seller_is_sold_out_buys_elsewhere_and_says_so(pilot):
    pilot.start("trade", TRADE | {"from": f"terminal:{DOCK}"})
    note = pilot.report(BRIGHTORE, "buy", scu=0)["change"]["note"]
    assert pilot.ahead[1:] == [(YARD, {BRIGHTORE: 100}), (TOWN, {BRIGHTORE: -100})]
    assert note == "Nothing is left to buy in Dock Office, so this buys elsewhere."


def test_with_nothing_left_to_trade_the_flight_waits_to_be_ended(market, member):
    pilot = Pilot(member).start("trade", TRADE)
    assert pilot.report(BRIGHTORE, "buy", scu=0)["expected"] == 0
    assert (pilot.ahead, Claim.objects.count()) == ([(DOCK, {})], 0)
    assert post(pilot.client, f"{pilot.address}/end", {}).json()["outcome"] == "cancelled"
    assert pilot.client.get("/api/flights/log").json()["flights"] == 0


def test_a_pilot_who_is_out_of_time_is_still_led_to_a_buyer(pilot):
    pilot.start().step("done")
    with later(60):
        note = pilot.report(BRIGHTORE, "sell", scu=0)["change"]["note"]
        assert pilot.ahead == [(TOWN, {}), (CAMP, {BRIGHTORE: -100})]
        assert note == "Selling your cargo takes 4 min more than you have left."


def test_a_late_pilot_gets_a_shorter_plan_until_they_give_more_time(pilot):
    pilot.start("session", SESSION | {"minutes": 31})
    stops = len(pilot.ahead)
    with later(20):
        pilot.step("replan")
        assert len(pilot.ahead) == 2 < stops
        pilot.step("replan", minutes=31)
        assert len(pilot.ahead) == stops


def test_a_replan_keeps_the_limits_of_the_question(pilot):
    limits = {"avoid": f"terminal:{YARD}", "loop": True, "minutes": 21, "reserve": 4750}
    pilot.start("session", SESSION | limits).report(BRIGHTORE, "buy", scu=0)
    assert pilot.ahead == [(DOCK, {}), (TOWN, {SALT: 50}), (CAMP, {SALT: -50}), (DOCK, {})]


def test_a_sale_with_a_fraction_and_a_price_paid_can_be_flown(pilot):
    pilot.start("sell", {"at": f"terminal:{DOCK}", "cargo": "Brightore=10.5@12"})
    assert (pilot.ahead, pilot.flight["planned"]) == ([(TOWN, {BRIGHTORE: -10.5})], 84)
    pilot.report(BRIGHTORE, "sell", price=11)
    assert pilot.ahead == [(TOWN, {}), (CAMP, {BRIGHTORE: -10.5})]
    assert (pilot.finish()["earned"], pilot.flight["aboard"]) == (63, [])


@pytest.mark.parametrize(("price", "is_told"), [(19, False), (18.5, True), (5, True)])
def test_a_sync_that_costs_over_a_tenth_is_told(wide_market, pilot, price, is_told):
    pilot.start()
    wide_market.report(TOWN, price_sell=price)
    assert bool(pilot.read()["setback"]) == is_told
    assert pilot.step("replan")["setback"] is None


def test_starting_from_an_old_plan_checks_the_prices_again(wide_market, pilot):
    plan = planned(pilot.client, "session", SESSION)["sessions"][0]
    wide_market.report(TOWN, price_sell=15)
    refused = pilot.try_to_start(plan=plan)
    assert "would now earn 800, not 1,300" in refused.json()["detail"]
    wide_market.report(TOWN, price_sell=19.5)
    assert pilot.start(plan=plan).flight["planned"] == 1250


def test_a_flight_outlasts_its_hold_which_never_comes_back_over_anothers_claim(pilot, other):
    pilot.start()
    with later(34):
        assert len(held()) == 4
    with later(36):
        tasks.prune()
        assert (held(), len(pilot.client.get("/api/flights").json())) == ({}, 1)
        salt = {"from": TOWN, "to": CAMP, "cargo": [{"commodity": SALT, "scu": 70}]}
        assert post(program(other), "/api/claims", {"trade": salt}).status_code == 201
        assert pilot.step("done")["setback"]["now"] == 1090
        assert quantities_of(Claim.objects.get(flight__isnull=False))[TOWN, SALT, "buy"] == 30


def test_cancelling_frees_only_the_rest_until_uex_reports_again(wide_market, pilot):
    pilot.start().step("done")
    assert pilot.client.delete(f"/api/claims/{Claim.objects.get().pk}").status_code == 204
    assert (pilot.read()["outcome"], pilot.read()["unsold_scu"]) == ("ended early", 100)
    assert held() == {(DOCK, BRIGHTORE, "buy", "traded"): 100}
    assert planned(pilot.client, "trade", TRADE)["trades"][0]["from"] == YARD
    wide_market.report(DOCK, date_modified=wide_market.prices[DOCK]["date_modified"] + 3600)
    assert held() == {}


def test_a_second_lap_is_a_new_flight_on_the_stock_that_is_left(wide_market, pilot):
    wide_market.report(DOCK, scu_buy=150)
    first = pilot.start("trade", TRADE).finish()["id"]
    assert pilot.start("trade", TRADE | {"from": f"terminal:{DOCK}"}).flight["id"] != first
    assert pilot.ahead[0] == (DOCK, {BRIGHTORE: 50})


def test_a_pilots_own_claim_never_stands_in_the_way_of_a_new_plan(pilot):
    post(pilot.client, "/api/claims", trade(100))
    for _ in range(4):
        pilot.start()
    assert (Flight.objects.count(), Claim.objects.count()) == (1, 1)
    pilot.step("done")
    pilot.start("trade", TRADE | {"from": f"terminal:{TOWN}"})
    assert Flight.objects.count() == 2  # One with cargo aboard is never thrown away.


def test_a_tap_from_a_second_phone_does_nothing_even_during_a_replan(pilot, monkeypatch):
    pilot.start().step("done")
    assert pilot.attempt("done", version=0).status_code == 409
    replanned = service.replanned

    def overtaken(*arguments):
        pilot.step("done")
        return replanned(*arguments)

    monkeypatch.setattr(service, "replanned", overtaken)
    assert pilot.attempt("report", commodity=SALT, side="buy", scu=0).status_code == 409
    assert (pilot.read()["version"], Mark.objects.count()) == (2, 0)


def test_others_read_a_flight_but_only_an_operator_ends_it(pilot, other, operator):
    pilot.start()
    theirs = program(other)
    seen = theirs.get(pilot.address).json()
    assert (seen["by"], seen["cash"], len(seen["stops"])) == ("wren", None, 3)
    assert {post(theirs, f"{pilot.address}/{s}", {}).status_code for s in ("done", "end")} == {404}
    assert post(program(operator), f"{pilot.address}/end", {}).status_code == 200
    assert (theirs.get(pilot.address).status_code, held()) == (404, {})


@pytest.mark.parametrize(
    ("figures", "status", "words"),
    [
        ({}, 422, "Give a price"),
        ({"stock": 5}, 422, "Extra inputs"),
        ({"scu": 5, "traded": 6}, 422, "more than the stock"),
        ({"price": 1}, 409, "Is 1 right?"),
        ({"traded": 1000}, 409, "in a hold of 100"),
        ({"traded": 100_000, "confirm": True}, 409, "No ship holds"),
        ({"commodity": SALT, "price": 5}, 404, "no offer"),
    ],
)
def test_a_bad_report_is_refused_and_changes_nothing(pilot, figures, status, words):
    refused = pilot.start().attempt("report", **{"commodity": BRIGHTORE, "side": "buy"} | figures)
    assert (refused.status_code, words in refused.text) == (status, True), refused.text
    assert (pilot.read(), Mark.objects.count()) == (pilot.flight, 0)


def test_another_members_mark_is_a_setback(pilot, other):
    pilot.start().step("done")
    mark(program(other), TOWN, "sell")
    setback = pilot.read()["setback"]
    assert (setback["planned"], setback["now"], setback["more_unsold_scu"]) == (1300, 0, 100)
    assert setback["causes"][0].endswith("is full.")
    assert setback["causes"][1].startswith("finch found Brightore at ")


def test_auto_load_fees_are_paid_as_planned_whether_or_not_lines_are_ticked(market, member):
    for terminal in market.world["terminals"]:
        terminal["is_auto_load"] = 1
    market.prices[DOCK] |= {"price_buy": 1000, "container_sizes": "1,2"}
    market.prices[TOWN]["price_sell"], market.prices[CAMP]["price_sell"] = 2000, 1800
    market.report(DOCK)
    market.sync(terminals=market.world["terminals"])
    asked = TRADE | {"loading": "auto", "budget": "1m"}
    pilot = Pilot(member)
    plan = planned(pilot.client, "trade", asked)["trades"][0]
    pilot.start("trade", asked, plan=plan).report(BRIGHTORE, "buy", traded=100)
    assert (plan["fees"] > 0, pilot.finish()["earned"]) == (True, plan["net_profit"])


def test_ore_in_pods_is_sold_in_any_amount(sample, member):
    offer = RawCommodityPrice.objects.filter(price_sell__gt=0).earliest("uex_id")
    ore = offer.commodity.uex_id
    asked = {"at": f"terminal:{offer.terminal.uex_id}", "cargo": f"commodity:{ore}=10.6"}
    pilot = Pilot(member).start("sell", asked)
    [aboard] = pilot.report(ore, "sell", traded=10.25)["aboard"]
    assert (aboard["scu"], aboard["boxes"]) == (0.35, None)
    assert pilot.step("undo")["planned"] == pilot.finish()["earned"]
