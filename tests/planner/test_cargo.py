"""Cargo that is already aboard: fractions, ore in pods, and what was paid for it."""

from decimal import Decimal

import pytest
from django.core.management import CommandError

from catalog.queries.kinds import named
from planner.hauling import Cargo
from tests.support.factories import CommodityFactory, VehicleFactory

SELL = "plan_sell", "--at", "Mill"


def sold(plan):
    lines = (line for stop in plan["stops"] for line in stop["sell"])
    return {line["name"]: (line["scu"], line["boxes"], line["total"]) for line in lines}


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("Flour=10.6", (10.6, {"8": 1, "2": 1, "1": 1}, 1166)),
        ("Flour=0.8", (0.8, {"1": 1}, 88)),
        ("7 cSCU of flour", (0.07, {"1": 1}, 7.7)),
    ],
)
def test_a_fraction_is_sold_in_a_box_of_its_own(pair, ask, typed, line):
    pair.good(name="Flour")
    sale = ask(*SELL, typed)["single"]
    assert sold(sale) == {"Flour": line}
    assert (sale["profit"], sale["stops"][0]["aboard"], sale["unsold"]) == (line[2], 0, [])


def test_a_session_sells_a_fraction_or_says_that_it_cannot(pair, ask):
    pair.good(name="Flour", supply={"scu_buy": 0})
    pair.good(name="Salt", supply={"scu_buy": 0}, demand={"container_sizes": [2]})
    answer = ask(
        "plan_session", "--at", "Mill", "--scu", 8, "--budget", 0, "--cargo", "Flour=1.5, Salt=2.25"
    )
    assert sold(answer["sessions"][0]) == {
        "Flour": (1.5, {"1": 2}, 165),
        "Salt": (2, {"2": 1}, 220),
    }
    assert "0.25 SCU of Salt cannot be sold. No buyer with room takes boxes" in answer["note"]


def test_known_boxes_hold_the_fraction_too(db):
    cargo = Cargo(named(CommodityFactory()), Decimal("9.25"), {8: 1, 1: 2})
    stocks = [(each.scu, each.sizes, each.cscu) for each in cargo.stocks()]
    assert stocks == [(8, (8,), 100), (1, (1,), 100), (1, (1,), 25)]


def test_ore_sells_from_its_pods_whatever_boxes_the_buyer_takes(pair, ask):
    pair.good(name="Slag", is_raw=True, demand={"container_sizes": [32]})
    sale = ask(*SELL, "Slag=90.6", "--minutes", 15)["single"]
    assert sold(sale) == {"Slag": (90.6, {}, 9966)}
    assert sale["stops"][0]["unloading"] == {"by": None, "boxes": 0, "minutes": 0, "fee": 0}


@pytest.mark.parametrize("is_linked", [True, False])
def test_a_miner_means_the_ore_by_a_metals_name(pair, ask, is_linked):
    metal = pair.good(name="Tin", price=900)
    name = "Tinstone" if is_linked else "Tin (Ore)"
    pair.good(name=name, is_raw=True, parent=metal if is_linked else None)
    miner = VehicleFactory(scu=32, is_mining=True, is_cargo=False)

    answer = ask(*SELL, "--ship", miner.name, "Tin=3", f"{name}=1")
    assert sold(answer["single"]) == {name: (4, {}, 440)}
    assert f"Tin as {name}." in answer["note"]
    assert list(sold(ask(*SELL, "Tin=3")["single"])) == ["Tin"]


def test_a_miner_is_asked_which_of_several_ores(pair, ask):
    metal = pair.good(name="Tin")
    for name in ("Grit", "Shale"):
        CommodityFactory(name=name, is_raw=True, parent=metal)
    miner = VehicleFactory(scu=32, is_mining=True, is_cargo=False)
    with pytest.raises(CommandError, match="Tin is refined from Grit or Shale"):
        ask(*SELL, "--ship", miner.name, "Tin=3")


def test_what_was_paid_comes_off_for_as_much_as_is_sold(pair, ask, printed):
    pair.good(name="Flour", demand={"status_sell": 2, "scu_sell": 10, "scu_sell_stock": 4})
    pair.good(name="Salt")
    answer = ask(*SELL, "Flour=10@150", "Salt=1")
    sale = answer["single"]
    assert (sale["takings"], sale["cargo_cost"], sale["net_profit"]) == (770, 900, -130)
    assert (sale["unpriced"], sale["stops"][0]["cash"]) == (["Salt"], 770)
    assert [each["paid"] for each in answer["cargo"]] == [150, None]
