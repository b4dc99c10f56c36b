"""Time, fees and where to stop, as trades and the nearest show them."""

import pytest
from django.core.management import CommandError

from tests.support.factories import (
    CommodityPriceFactory,
    OrbitDistanceFactory,
    OrbitFactory,
    SpaceStationFactory,
    TerminalFactory,
    VehicleFactory,
)


@pytest.fixture
def plan(ask):
    return lambda *options: ask("plan_trade", "--scu", 640, "--budget", "10m", *options)


@pytest.fixture
def flour_trade(pair):
    """Return a trade from an outpost to a monitored station with auto-load, 69.3 Gm away."""
    near = OrbitFactory(name="Near")
    far = OrbitFactory(name="Far", star_system=near.star_system)
    OrbitDistanceFactory(orbit_origin=near, orbit_destination=far, distance_gm="69.3")
    station = SpaceStationFactory(name="Dock", orbit=far, is_monitored=True, pad_types=["XL"])
    pair.seller = TerminalFactory(name="Farm", orbit=near)
    pair.buyer = TerminalFactory(name="Depot", orbit=far, space_station=station, is_auto_load=True)
    pair.good(1000, 500, name="Flour")
    return pair


def test_a_trade_is_timed_and_charged_part_by_part(flour_trade, plan):
    [trade] = plan("--at", "Dock")["trades"]
    assert trade["cargo"][0]["boxes"] == {"32": 20}
    assert trade["minutes_parts"] == {
        "approach": 5,
        "flight": 5,
        "jumps": 0,
        "stops": 6 + 4,
        "loading": 20 * 30 / 60,
        "unloading": (120 + 20 * 18) / 60,
    }
    assert (trade["minutes"], trade["profit"], trade["fees"]) == (38, 320_000, 150 + 20 * 680)
    assert (trade["net_profit"], trade["net_per_hour"]) == (306_250, round(306_250 * 60 / 38))
    assert trade["marks"] == ["hand loading", "pads unknown", "unknown room"]


@pytest.mark.parametrize(
    ("options", "minutes", "fees"),
    [
        ([], 33, 13_750),
        (["--loading", "hand"], 35, 0),
        (["--loading", "ignore"], 15, 0),
        (["--box-seconds", 6], 19, 0),
        (["--stop-minutes", 0, "--speed", "0.462"], 20.5, 13_750),
    ],
)
def test_every_figure_has_an_option(flour_trade, plan, options, minutes, fees):
    [trade] = plan(*options)["trades"]
    assert (trade["minutes"], trade["fees"]) == (minutes, fees)


def test_by_the_hour_the_budget_covers_the_sellers_fee_and_by_profit_none_is_paid(pair, plan):
    pair.seller = pair.terminal(is_auto_load=True)
    pair.good(1000, 1400, supply={"container_sizes": [8]})
    [hourly] = plan("--budget", 640_000)["trades"]
    assert (hourly["cost"], hourly["loading"]["fee"]) == (624_000, 150 + 78 * 190)
    [whole] = plan("--budget", 640_000, "--rank", "profit")["trades"]
    assert (whole["cost"], whole["fees"], whole["loading"]["by"]) == (640_000, 0, "hand")


def test_a_terminal_is_at_the_station_that_it_names_though_that_is_not_listed(pair, plan):
    pair.seller, pair.buyer = (pair.terminal(location_type="space_station") for _ in "12")
    pair.good()
    [trade] = plan("--stations-only")["trades"]
    assert trade["minutes_parts"]["stops"] == 4 + 4


def test_a_start_that_is_not_live_is_noted(flour_trade, plan):
    SpaceStationFactory(name="Old Ring", orbit=flour_trade.seller.orbit, is_available_live=False)
    answer = plan("--at", "old ring")
    assert (len(answer["trades"]), answer["note"]) == (1, "Old Ring is not in the live game.")


def test_a_ship_with_no_hold_is_told_so(flour_trade, ask):
    answer = ask("plan_trade", "--budget=1m", "--ship", VehicleFactory(name="Dart", scu=0).name)
    assert answer["note"] == "The Dart has no hold for cargo."


def test_a_ship_sets_the_speed_and_the_answer_says_so(flour_trade, plan):
    answer = plan("--ship", VehicleFactory(scu=640, pad_type="XL").name)
    assert answer["timing"]["speed"] == 0.344
    assert answer["trades"][0]["minutes_parts"]["flight"] == round(69.3 / 0.344 / 60, 2)


def test_a_trip_that_takes_no_time_still_has_a_rate(pair, plan):
    pair.good()
    [trade] = plan("--stop-minutes", 0, "--loading", "ignore")["trades"]
    assert (trade["minutes"], trade["net_per_hour"]) == (0, 6400 * 3600)


def test_by_the_hour_a_line_must_pay_for_its_loading(flour_trade, ask):
    flour_trade.good(10, 1, name="Chaff")
    question = "plan_trade", "--scu", 640, "--budget", "325,500"
    hourly, richest = ask(*question), ask(*question, "--rank", "profit")
    assert [line["name"] for line in hourly["trades"][0]["cargo"]] == ["Flour"]
    assert [line["name"] for line in richest["trades"][0]["cargo"]] == ["Flour", "Chaff"]


@pytest.mark.parametrize("rank", ["per-hour", "per-gm"])
def test_the_empty_flight_counts(flour_trade, plan, rank):
    flour_trade.seller, flour_trade.buyer = flour_trade.buyer, flour_trade.seller
    flour_trade.good(1000, 450, name="Bread")
    assert plan("--rank", rank, "--at", "Farm")["trades"][0]["from_name"] == "Farm"
    assert plan("--rank", rank, "--at", "Depot")["trades"][0]["from_name"] == "Depot"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--avoid", "Farm"], "a stop that is avoided"),
        (["--avoid", "Dock"], "a stop that is avoided"),
        (["--avoid", "Far"], "a stop that is avoided"),
        (["--avoid", "Flour"], "good here is to be avoided"),
        (["--stations-only"], "not at a space station"),
        (["--auto-load-only"], "without auto-load"),
        (["--monitored-only"], "outside monitored space"),
    ],
)
def test_what_is_ruled_out_is_named(flour_trade, plan, options, cause):
    answer = plan(*options)
    assert answer["trades"] == []
    assert cause in answer["note"]


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ([], ["Depot", "Stall"]),
        (["--avoid", "Dock"], ["Stall"]),
        *(([f"--{each}-only"], ["Depot"]) for each in ("stations", "auto-load", "monitored")),
    ],
)
def test_the_nearest_keeps_to_the_same_stops(flour_trade, ask, options, found):
    salt = flour_trade.good(name="Salt")
    CommodityPriceFactory(
        commodity=salt, terminal=flour_trade.terminal(name="Stall"), price_sell=120
    )
    places = ask("nearest", "Farm", "--sell", "Salt", *options)["places"]
    assert [place["name"] for place in places] == found


@pytest.mark.parametrize("rank", ["per-hour", "profit", "per-gm"])
def test_no_trade_crosses_an_avoided_system(sample, plan, rank):
    trades = plan("--rank", rank, "--avoid", "Gloaming", "--top", 1000)["trades"]
    assert trades
    assert all(trade["from_system"] == trade["to_system"] != "Gloaming" for trade in trades)


def test_a_pilot_is_in_a_place_that_is_not_avoided(sample, plan):
    with pytest.raises(CommandError, match="--at: Halcyon is a whole star system"):
        plan("--at", "Halcyon")
    with pytest.raises(CommandError, match="is in Halcyon, which is to be avoided"):
        plan("--at", "Port Larkspur", "--avoid", "Halcyon")


@pytest.fixture
def cheap_bulk(pair):
    """Add two terminals in one orbit, where auto-load costs about as much as the goods earn."""
    at = {"orbit": OrbitFactory(), "is_auto_load": True}
    pair.seller, pair.buyer = TerminalFactory(name="Yard", **at), TerminalFactory(**at)
    pair.good(40, 40, name="Dust", supply={"scu_buy": 640})
    pair.good(19, 1, name="Chaff", supply={"scu_buy": 0})


def test_no_fee_is_paid_that_does_not_serve_the_plan(cheap_bulk, ask, plan):
    session = "plan_session", "--at", "Yard", "--scu", 640, "--budget", "1m", "--minutes"
    [trade] = plan()["trades"]
    assert (trade["scu"], trade["net_per_hour"]) == (640, 48_000)
    assert ask(*session, 32)["sessions"][0]["net_profit"] == 25_600
    assert ask(*session, 31)["sessions"][0]["net_profit"] == 24_320
    sale = ask("plan_sell", "--at", "Yard", "Chaff=640")
    assert (sale["single"]["net_profit"], sale["unsold"]) == (12_800, [])


def test_a_fee_is_paid_where_only_auto_load_is_quick_enough(cheap_bulk, ask):
    sale = ask("plan_sell", "--at", "Yard", "Dust=6400", "--minutes", 68)["single"]
    assert (sale["unsold"], sale["fees"]) == ([], 150 + 200 * 680)
