"""An answer's note, or its refusal, names the limit that really binds."""

from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from planner.reservations import OfferKey, Reservation
from tests.support.factories import (
    CommodityPriceFactory,
    OrbitFactory,
    SpaceStationFactory,
    TerminalFactory,
    VehicleFactory,
)

SESSION = "plan_session", "--at", "Mill", "--scu", 8, "--budget", "1k"
ROOM_FOR_6 = {"status_sell": 2, "scu_sell": 10, "scu_sell_stock": 4}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--stops", 1], "Selling it would take more than 1 stop."),
        (["--minutes", 10], "There is no time to sell it within 10 min."),
        (["--minutes", 2], "There is no time to sell it within 2 min."),
        (
            ["--stops", 1, "--minutes", 10],
            "Selling it would take more than 1 stop, and more than 10 min.",
        ),
        (["--avoid", "Stall"], "Its buyers have no more room."),
    ],
)
def test_unsold_cargo_is_blamed_on_the_limit_that_binds(pair, ask, options, reason):
    flour = pair.good(name="Flour", demand=ROOM_FOR_6)
    stall = pair.terminal(name="Stall")
    CommodityPriceFactory(commodity=flour, terminal=stall, price_sell=105, **ROOM_FOR_6)
    [unsold] = ask("plan_sell", "--at", "Mill", "Flour=10", *options)["unsold"]
    assert unsold["reason"] == reason


def test_a_remainder_that_fills_no_box_is_blamed_on_boxes(pair, ask):
    pair.good(name="Flour", demand={"container_sizes": [8]})
    [unsold] = ask("plan_sell", "--at", "Mill", "Flour=10")["unsold"]
    assert (unsold["scu"], "boxes" in unsold["reason"]) == (2, True)


def test_a_market_that_claims_have_emptied_is_not_blamed_on_the_age_limit(pair, ask, reserved):
    now = timezone.now()
    pair.good(supply={"reported_at": now - timedelta(days=40)})
    key = OfferKey(pair.seller.uex_id, pair.good().uex_id, "buy")
    reserved.append(Reservation(key, 1000, "pilot", now + timedelta(hours=1)))
    assert "other members' claims" in ask(*SESSION)["note"]


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        (["--via", "Bakery", "--avoid", "Bakery"], "--via: --avoid rules out Bakery"),
        (["--via", "Bakery", "--stations-only"], "--via: --stations-only rules out Bakery"),
        (["--to", "Far Desk", "--avoid", "Yonder"], "--to: --avoid rules out Far Desk"),
        (["--to", "Perch", "--ship", "Barge"], "--to: --ship rules out Perch, .* no pad takes"),
        (["--via", "Mill,Bakery,Perch", "--stops", 2], "--stops: The 3 places .* need 3 stops"),
    ],
)
def test_options_that_conflict_are_both_named(pair, ask, options, fault):
    pair.good()
    VehicleFactory(name="Barge", scu=48, pad_type="L")
    pair.terminal(name="Perch", space_station=SpaceStationFactory(pad_types=["S"]))
    TerminalFactory(name="Far Desk", orbit=OrbitFactory(star_system__name="Yonder"))
    with pytest.raises(CommandError, match=fault):
        ask(*SESSION, *options)


def test_one_stop_can_serve_two_places(pair, ask):
    pair.good()
    answer = ask(*SESSION, "--via", f"Mill,Bakery,system:{pair.system.uex_id}", "--stops", 2)
    assert len(answer["sessions"][0]["stops"]) == 2


def test_an_end_with_no_way_to_it_and_a_single_stop_are_named(pair, ask):
    pair.good()
    TerminalFactory(name="Far Desk", orbit=OrbitFactory())
    assert ask(*SESSION, "--to", "Far Desk")["note"] == "No known way leads from Mill to Far Desk."
    assert "needs two stops" in ask(*SESSION, "--stops", 1)["note"]


def test_a_hold_above_the_listed_one_is_used_with_a_note(pair, ask):
    pair.good(name="Resin")
    VehicleFactory(name="Barge", scu=48, is_concept=True)
    trade = ask("plan_trade", "--ship", "Barge", "--scu", 64, "--budget", "100k")
    session = ask(
        "plan_session", "--at", "Mill", "--ship", "Barge", "--budget", "1k", "--cargo", "Resin=64"
    )
    assert (trade["trades"][0]["scu"], session["sessions"][0]["unsold"]) == (64, [])
    for answer in (trade, session):
        assert "UEX lists 48 SCU for the Barge" in answer["note"]
        assert "cannot be flown" in answer["note"]


def test_a_terminal_in_no_known_system_is_left_out(pair, ask):
    flour = pair.good(name="Flour")
    CommodityPriceFactory(commodity=flour, terminal=TerminalFactory(name="Limbo"), price_sell=150)
    for rank in ("per-hour", "profit"):
        trades = ask("plan_trade", "--scu", 8, "--budget", "1k", "--rank", rank)["trades"]
        assert [trade["to_name"] for trade in trades] == ["Bakery"]
    assert [each["name"] for each in ask("nearest", "Mill", "--sell", "Flour")["places"]] == [
        "Bakery"
    ]
    with pytest.raises(CommandError, match="--at: UEX does not say which star system Limbo"):
        ask("plan_sell", "--at", "Limbo", "Flour=1")


def test_the_nearest_says_when_its_order_is_unknown(pair, ask):
    flour = pair.good(name="Flour")
    assert ask("nearest", "Mill", "--sell", "Flour")["note"] is None
    CommodityPriceFactory(commodity=flour, terminal=pair.terminal(), price_sell=105)
    assert "the order is unknown" in ask("nearest", "Mill", "--sell", "Flour")["note"]


def test_risky_cargo_is_marked(pair, ask, printed, admin_client):
    pair.good(name="Flashsalt", is_volatile_qt=True, is_explosive=True, supply={"scu_buy": 4})
    pair.good(name="Glitchwood", is_buggy=True, supply={"scu_buy": 4})
    question = "plan_trade", "--scu", 8, "--budget", "1k"
    [trade] = ask(*question)["trades"]
    assert {"volatile cargo", "explosive cargo", "buggy cargo"} <= set(trade["marks"])
    risks = {line["name"]: line["risks"] for line in trade["cargo"]}
    assert risks == {"Flashsalt": ["volatile", "explosive"], "Glitchwood": ["buggy"]}
    assert "Flashsalt (volatile, explosive)" in printed(*question)
    assert "buggy" in admin_client.get("/plan/trade/?scu=8&budget=1k").text


def test_the_only_good_that_is_wanted_is_said_to_be_illegal(pair, ask):
    pair.good(name="Flour")
    pair.good(name="Moonshine", is_illegal=True)
    assert "illegal" in ask(*SESSION, "--only", "Moonshine")["note"]


def test_a_pair_with_no_trade_is_blamed_on_both_of_its_ends(pair, ask):
    pair.good(name="Flour")
    still, inn = pair.terminal(name="Still"), pair.terminal(name="Inn")
    pair.good(is_illegal=True, supply={"terminal": still}, demand={"terminal": inn})
    note = ask("plan_trade", "--scu", 8, "--budget", "1k", "--from", "Still", "--to", "Bakery")
    assert note["note"] == "Nothing on sale in Still sells for more in Bakery."


def test_places_that_fit_one_by_one_but_not_together_are_to_blame(pair, ask):
    pair.good()
    pair.terminal(name="Inn")
    way = *SESSION, "--via", "Inn,Bakery", "--minutes"
    assert ask(*way, 10)["note"] == (
        "Even with no trading, it takes more than 10 min to go from Mill by way of Inn and Bakery."
    )
    note = ask(*SESSION, "--to", "Inn", "--minutes", 10, "--stop-minutes", 10.1, "--speed", 1000)
    assert note["note"] == "It takes 11 min just to get to Inn and stop there."


def test_time_is_not_the_only_reason_if_room_is_short_too(pair, ask):
    pair.good(name="Flour", demand=ROOM_FOR_6)
    [unsold] = ask("plan_sell", "--at", "Mill", "Flour=10", "--minutes", 2)["unsold"]
    assert unsold["reason"].endswith("its buyers have room for only 6 SCU of it.")
