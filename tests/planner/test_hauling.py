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
def run(pair):
    """From an outpost to a monitored station with auto-load, 69.3 Gm away."""
    near = OrbitFactory(name="Near")
    far = OrbitFactory(name="Far", star_system=near.star_system)
    OrbitDistanceFactory(orbit_origin=near, orbit_destination=far, distance_gm="69.3")
    station = SpaceStationFactory(name="Dock", orbit=far, is_monitored=True, pad_types=["XL"])
    pair.seller = TerminalFactory(name="Farm", orbit=near)
    pair.buyer = TerminalFactory(name="Depot", orbit=far, space_station=station, is_auto_load=True)
    pair.good(1000, 500, name="Flour")
    return pair


def test_a_trade_is_timed_and_charged_part_by_part(run, plan):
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
def test_every_figure_has_an_option(run, plan, options, minutes, fees):
    [trade] = plan(*options)["trades"]
    assert (trade["minutes"], trade["fees"]) == (minutes, fees)


def test_by_the_hour_the_budget_covers_the_sellers_fee_and_otherwise_a_mark_says_so(pair, plan):
    pair.seller = TerminalFactory(is_auto_load=True)
    pair.good(1000, 500, supply={"container_sizes": [32]})
    [hourly] = plan("--budget", 640_000)["trades"]
    assert (hourly["cost"], hourly["loading"]["fee"]) == (608_000, 150 + 19 * 680)
    [whole] = plan("--budget", 640_000, "--rank", "profit")["trades"]
    assert whole["cost"] == 640_000
    assert ["fee over budget" in each["marks"] for each in (hourly, whole)] == [False, True]


def test_a_terminal_is_at_the_station_that_it_names_though_that_is_not_listed(pair, plan):
    pair.seller, pair.buyer = TerminalFactory.create_batch(2, location_type="space_station")
    pair.good()
    [trade] = plan("--stations-only")["trades"]
    assert trade["minutes_parts"]["stops"] == 4 + 4


def test_a_start_that_is_not_live_is_noted(run, plan):
    SpaceStationFactory(name="Old Ring", orbit=run.seller.orbit, is_available_live=False)
    answer = plan("--at", "old ring")
    assert (len(answer["trades"]), answer["note"]) == (1, "Old Ring is not in the live game.")


def test_a_ship_with_no_hold_is_told_so(run, ask):
    answer = ask("plan_trade", "--budget=1m", "--ship", VehicleFactory(name="Dart", scu=0).name)
    assert answer["note"] == "The Dart has no hold for cargo."


def test_a_ship_sets_the_speed_and_the_answer_says_so(run, plan):
    answer = plan("--ship", VehicleFactory(scu=640, pad_type="XL").name)
    assert answer["timing"]["speed"] == 0.344
    assert answer["trades"][0]["minutes_parts"]["flight"] == round(69.3 / 0.344 / 60, 2)


def test_a_trip_that_takes_no_time_still_has_a_rate(pair, plan):
    pair.good()
    [trade] = plan("--stop-minutes", 0, "--loading", "ignore")["trades"]
    assert (trade["minutes"], trade["net_per_hour"]) == (0, 6400 * 3600)


def test_by_the_hour_a_line_must_pay_for_its_loading(run, ask):
    run.good(10, 1, name="Chaff")
    question = "plan_trade", "--scu", 640, "--budget", "325,500"
    hourly, richest = ask(*question), ask(*question, "--rank", "profit")
    assert [line["name"] for line in hourly["trades"][0]["cargo"]] == ["Flour"]
    assert [line["name"] for line in richest["trades"][0]["cargo"]] == ["Flour", "Chaff"]


@pytest.mark.parametrize("rank", ["per-hour", "per-gm"])
def test_the_empty_flight_counts(run, plan, rank):
    run.seller, run.buyer = run.buyer, run.seller
    run.good(1000, 450, name="Bread")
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
def test_what_is_ruled_out_is_named(run, plan, options, cause):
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
def test_the_nearest_keeps_to_the_same_stops(run, ask, options, found):
    salt = run.good(name="Salt")
    CommodityPriceFactory(commodity=salt, terminal=TerminalFactory(name="Stall"), price_sell=120)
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
