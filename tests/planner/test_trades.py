"""The trade question: its loads, its rankings, and why it may find none."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError
from django.utils import timezone

from planner.questions import options
from planner.solver import ranking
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
    def run(*options, scu=10, budget=10**6, ship=None):
        hold = ["--ship", ship.name] if ship else ["--scu", scu]
        return ask("plan_trade", *hold, "--budget", budget, "--rank", "profit", *options)

    return run


def loads(plan):
    return [{line["name"]: line["scu"] for line in trade["cargo"]} for trade in plan["trades"]]


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_the_best_margin_is_not_the_best_load(pair, plan):
    pair.good(500, 100, name="A")
    b = pair.good(100, 50, name="B")
    [trade] = plan(budget=1000)["trades"]
    assert (trade["from"], trade["to"]) == (pair.seller.uex_id, pair.buyer.uex_id)
    assert (trade["cost"], trade["profit"], trade["distance_gm"]) == (1000, 500, None)
    assert [(line["commodity"], line["scu"]) for line in trade["cargo"]] == [(b.uex_id, 10)]


def test_a_mixed_load_beats_either_good(pair, plan):
    pair.good(100, 30, name="A")
    pair.good(20, 10, name="B")
    answer = plan(budget=600)
    assert (answer["trades"][0]["profit"], loads(answer)) == (200, [{"A": 5, "B": 5}])


def test_boxes_of_16_and_24_fill_40_of_46(pair, plan):
    pair.good(supply={"container_sizes": [8, 16, 24]}, demand={"container_sizes": [16, 24, 32]})
    [line] = plan(scu=46)["trades"][0]["cargo"]
    assert (line["scu"], line["boxes"]) == (40, {"24": 1, "16": 1})


def test_a_ship_that_takes_no_box_on_offer_has_no_trade(pair, plan):
    pair.good(supply={"container_sizes": [8]})
    answer = plan(ship=VehicleFactory(scu=46, container_sizes=[1, 2]))
    assert answer["trades"] == []
    assert "box size" in answer["note"]


@pytest.mark.parametrize(
    ("demand", "scu", "room"),
    [
        ({"status_sell": 5, "scu_sell": 30, "scu_sell_stock": Decimal("23.5")}, 6, 6),
        ({"scu_sell_stock": 2}, 10, None),
        ({"scu_sell_stock": 1_248_160_000}, 10, None),
    ],
)
def test_room_is_capacity_less_what_the_buyer_holds(pair, plan, demand, scu, room):
    pair.good(demand=demand)
    [line] = plan()["trades"][0]["cargo"]
    assert (line["scu"], line["demand"], line["demand_known"]) == (scu, room, room is not None)


@pytest.mark.parametrize(
    ("good", "options", "cause"),
    [
        ({"margin": 0}, [], "more than it costs"),
        ({"supply": {"scu_buy": 0}}, [], "out of stock"),
        ({"demand": {"status_sell": 7}}, [], "no room"),
        ({"demand": {"status_sell": 7, "scu_sell": 500}}, [], "no room"),
        (
            {"demand": {"status_sell": 2, "scu_sell": 5, "scu_sell_stock": 1_248_160_000}},
            [],
            "no room",
        ),
        ({"supply": {"retired_at": days_ago(0)}}, [], "more than it costs"),
        ({"is_illegal": True}, [], "illegal"),
        ({"supply": {"reported_at": days_ago(16)}}, [], "a price that is too old"),
        ({"margin": 900, "demand": {"price_sell_avg": 140}}, [], "suspect price"),
        ({"demand": {"scu_sell": 70}}, ["--known-demand"], "known demand"),
        ({}, ["--from", "bakery"], "on sale in Bakery"),
        ({}, ["--to", "mill"], "for more in Mill"),
        ({"supply": {"container_sizes": [8], "scu_buy": 7}}, [], "to fill one box"),
        ({"supply": {"container_sizes": [16]}}, [], "hold is too small: the smallest"),
        ({"price": 1_000_001}, [], "budget is too small: the cheapest profitable box"),
    ],
)
def test_an_empty_answer_names_its_cause(pair, plan, good, options, cause):
    pair.good(**good)
    answer = plan(*options)
    assert answer["trades"] == []
    assert cause in answer["note"]


def test_options_let_in_illegal_goods_and_old_prices(pair, plan):
    pair.good(is_illegal=True, supply={"reported_at": days_ago(16)})
    [trade] = plan("--illegal", "--max-age", 17)["trades"]
    assert (trade["price_age_days"], trade["cargo"][0]["illegal"]) == (16, True)


def test_age_counts_from_the_newest_price_and_no_date_is_unknown(pair, plan):
    pair.good(name="Old", supply={"reported_at": days_ago(99)}, demand={"reported_at": None})
    [trade] = plan()["trades"]
    assert trade["price_age_days"] is None


def test_the_newest_of_two_rows_decides(pair, plan):
    good = pair.good(100, 10)
    for price, at in ((999, days_ago(1)), (998, None)):
        CommodityPriceFactory(commodity=good, terminal=pair.buyer, price_sell=price, reported_at=at)
    assert plan()["trades"][0]["profit"] == 100


def test_fractions_of_a_credit_count_and_a_fraction_of_a_hold_does_not(pair, plan):
    pair.good(Decimal("0.1001"), Decimal("0.2"))
    assert plan(budget="0.3003")["trades"][0]["profit"] == 0.6
    assert plan(budget="0.3002")["trades"][0]["profit"] == 0.4
    assert plan(ship=VehicleFactory(scu=Decimal("1.9")))["trades"][0]["scu"] == 1


@pytest.mark.parametrize("change", [{"is_available_live": False}, {"retired_at": days_ago(0)}])
def test_a_change_to_a_terminal_shows_at_once(pair, plan, change):
    pair.good()
    assert plan()["trades"]
    vars(pair.buyer).update(change)
    pair.buyer.save()
    assert plan()["trades"] == []


@pytest.mark.parametrize(
    ("ship", "station", "terminal_has_dock", "cause"),
    [
        ({"pad_type": "L"}, {"pad_types": ["S", "M"]}, False, "no pad takes"),
        ({"pad_type": "L"}, {"pad_types": ["XL"]}, False, None),
        ({"pad_type": "L"}, {"pad_types": []}, False, None),
        ({}, {"pad_types": ["XS"]}, False, None),
        ({"is_loading_dock": True}, {}, False, "without a loading dock"),
        ({"is_loading_dock": True}, {}, True, None),
        ({"is_loading_dock": True}, {"has_loading_dock": True}, False, None),
    ],
)
def test_a_ship_goes_wherever_it_may_fit(pair, plan, ship, station, terminal_has_dock, cause):
    pair.seller = pair.terminal(has_loading_dock=True)
    pair.buyer = pair.terminal(
        space_station=SpaceStationFactory(**station), has_loading_dock=terminal_has_dock
    )
    pair.good()
    answer = plan(ship=VehicleFactory(scu=10, **ship))
    assert cause in answer["note"] if cause else answer["trades"], answer["note"]


def test_per_gm_prefers_the_near_trade_and_counts_an_unknown_distance_as_the_median(pair, plan):
    home = OrbitFactory()
    pair.seller = TerminalFactory(orbit=home)
    for name, gm, margin in (("Near", 10, 10), ("Far", 90, 20), ("Uncharted", None, 25)):
        pair.buyer = TerminalFactory(orbit=OrbitFactory(star_system=home.star_system))
        pair.good(100, margin, name=name)
        if gm:
            OrbitDistanceFactory(
                orbit_origin=pair.buyer.orbit, orbit_destination=home, distance_gm=gm
            )
    assert loads(plan()) == [{"Uncharted": 10}, {"Far": 10}, {"Near": 10}]
    ranked = plan("--rank", "per-gm")["trades"]
    assert [trade["profit_per_gm"] for trade in ranked] == [5, None, 2]
    assert (ranked[1]["distance_gm"], ranked[1]["estimated_gm"]) == (None, 50)
    assert loads(plan("--rank", "per-gm", "--stop-gm", 100, "--top", 1)) == [{"Uncharted": 10}]


def test_from_and_to_take_anything_above_a_terminal(sample, plan):
    found = plan("--from", "halcion", "--to", "Candlewick", "--top", 100)["trades"]
    assert {(trade["from_system"], trade["to"]) for trade in found} == {("Halcyon", 6)}
    assert len(found) > 1


def test_a_market_past_the_limit_is_refused_until_it_is_narrowed(pair, plan, monkeypatch):
    monkeypatch.setattr(options, "MOST_MATCHES", 1)
    good = pair.good()
    CommodityPriceFactory(commodity=good, terminal=pair.terminal(), price_sell=100)
    assert len(plan()["trades"]) == 1
    CommodityPriceFactory(commodity=good, terminal=pair.terminal(), price_sell=101)
    with pytest.raises(CommandError, match="--from: This market has over 1 profitable"):
        plan()
    assert len(plan("--to", "Bakery")["trades"]) == 1


def test_an_unproven_load_says_so(pair, printed, monkeypatch):
    for price in (100_003, 170_141, 310_019, 770_017):
        pair.good(price, price)
    monkeypatch.setattr(ranking, "WORK", 10)
    text = printed("plan_trade", "--scu", 1000, "--budget", "100m", "--rank", "profit")
    assert "unproven: at most" in text
    assert "limit of work" in text


@pytest.mark.parametrize(
    ("ship", "scu", "cause"),
    [
        (None, None, "Give a ship, or a hold"),
        ({"is_ground_vehicle": True}, 2, "ground vehicle"),
        ({"is_mining": True}, None, "ore hold"),
    ],
)
def test_what_cannot_haul_is_told_why(pair, printed, ship, scu, cause):
    options = [] if ship is None else ["--ship", VehicleFactory(scu=64, **ship).name]
    options += ["--scu", scu] if scu else []
    with pytest.raises(CommandError, match=cause):
        printed("plan_trade", "--budget", 100, *options)


@pytest.mark.parametrize("kind", [{}, {"is_mining": True}])
def test_a_ship_with_a_hold_is_part_filled_and_keeps_its_box_sizes(pair, plan, kind):
    pair.good()
    ship = VehicleFactory(scu=64, container_sizes=[1, 2, 4], **kind)
    assert plan("--scu", 40, ship=ship)["trades"][0]["cargo"][0]["boxes"] == {"4": 10}
