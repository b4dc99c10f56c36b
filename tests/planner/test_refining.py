"""The refining question, from the command to the page."""

from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import count, product
from random import Random

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog.models import RawCommodityPrice, RefineryMethod, RefineryYield
from planner.reservations import OfferKey, Reservation
from tests.support.factories import (
    CommodityFactory,
    CommodityPriceFactory,
    OrbitDistanceFactory,
    OrbitFactory,
    TerminalFactory,
    VehicleFactory,
)


class Belt:
    """A mine, two refineries at 10 and 50 Gm from it, and whatever a test adds."""

    def __init__(self, ask):
        self.ask, self.ids, self.orbit = ask, count(1), OrbitFactory()
        self.orbits = {self.orbit: 0}
        self.mine = TerminalFactory(name="Quarry", orbit=self.orbit)
        self.near, self.far = self.refinery("Kiln", 10), self.refinery("Forge", 50)
        for name, code, rating in [("Hot", "PYR", 3), ("Damp", "DIN", 3), ("Brisk", "COR", 1)]:
            RefineryMethod.objects.create(
                uex_id=next(self.ids), name=name, code=code, rating_yield=rating
            )

    def orbit_at(self, gm):
        """Return a new orbit, on a straight line from the mine through all the others."""
        orbit = OrbitFactory(star_system=self.orbit.star_system)
        for other, at in self.orbits.items():
            OrbitDistanceFactory(
                orbit_origin=other, orbit_destination=orbit, distance_gm=abs(gm - at)
            )
        self.orbits[orbit] = gm
        return orbit

    def refinery(self, name, gm):
        return TerminalFactory(name=name, orbit=self.orbit_at(gm), terminal_type="refinery")

    def ore(self, name, metal=None, raw=None, raw_buyer=None):
        metal = metal or CommodityFactory(name=name)
        ore = CommodityFactory(name=f"{name} (Ore)", parent=metal, is_raw=True)
        if raw:
            where = {
                "commodity": ore,
                "terminal": raw_buyer or self.mine,
                "reported_at": timezone.now(),
            }
            RawCommodityPrice.objects.create(uex_id=next(self.ids), price_sell=raw, **where)
        return ore

    def buyer(self, ore, price, room=1000, gm=0, **terminal):
        space = {"status_sell": 2, "scu_sell": room + 1, "scu_sell_stock": 1}
        buyer = TerminalFactory(orbit=self.orbit_at(gm) if gm else self.orbit, **terminal)
        CommodityPriceFactory(commodity=ore.parent, terminal=buyer, price_sell=price, **space)
        return buyer

    def bonus(self, refinery, ore, value, days_old=0):
        where = {"commodity": ore, "terminal": refinery}
        when = timezone.now() - timedelta(days=days_old)
        RefineryYield.objects.create(uex_id=next(self.ids), value=value, reported_at=when, **where)

    def plan(self, *arguments):
        return self.ask("plan_refine", "--at", "quarry", *arguments)


@pytest.fixture
def belt(ask):
    return Belt(ask)


def amounts(goods):
    return {each["name"]: each["scu"] for each in goods}


def test_the_metal_follows_the_method_and_the_newest_bonus(belt):
    belt.buyer(iron := belt.ore("Iron", raw=100), 1000)
    belt.bonus(belt.far, iron, 8)
    belt.bonus(belt.far, iron, -5, days_old=3)
    plan = belt.plan("iron=484cscu")
    far, near = plan["options"]
    assert (plan["best"], plan["raw"]["value"]) == ("refine", 484)
    assert (far["refinery"], far["method"], far["value"]) == (belt.far.uex_id, "Damp", 2350)
    assert far["refined"] == [{"commodity": iron.parent.uex_id, "name": "Iron", "scu": 2.35}]
    assert (near["value"], near["ores"][0]["bonus"]) == (2180, None)
    assert "Iron as Iron (Ore)" in plan["note"]
    assert [(m["code"], m["yield"], m["wait"], m["fee"], m["value"]) for m in plan["methods"]] == [
        ("DIN", 0.45, 12, 1, 2350),
        ("PYR", 0.45, 2, 6, 2350),
        ("COR", 0.315, 0.25, 2, 1650),
    ]
    assert belt.plan("iron=4.84", "--method", "cor")["options"][0]["value"] == 1650


def test_of_equal_refineries_the_quicker_is_first_and_its_time_adds_up(belt):
    belt.buyer(belt.ore("Iron"), 1000)
    near, far = belt.plan("iron=20", "--speed", "0.1", "--stop-minutes", "3")["options"]
    assert (near["name"], near["distance_gm"], far["flight_minutes"]) == ("Kiln", 10, 8.33)
    # There and back, two stops, and the 9 SCU in two boxes that go on and come off.
    assert near["minutes"] == pytest.approx(2 * 100 / 60 + 2 * 3 + 4 * 0.5, abs=0.01)
    parts = {"flight": 1.67, "stop": 3, "raw_sale": 0, "loading": 1, "sale": 5.67}
    assert near["minutes_parts"] == parts


def test_the_metal_is_auto_loaded_where_that_pays(belt, printed, admin_client):
    iron = belt.ore("Iron")
    for price in (1000, 999):
        belt.buyer(iron, price, room=45, is_auto_load=True)
    belt.near.is_auto_load = True
    belt.near.save()
    VehicleFactory(name="Cart", scu=90, container_sizes=[1])
    question = "iron=200", "--hauler", "cart", "--refinery", "kiln"
    [by_auto], [by_hand] = (
        belt.plan(*question, "--loading", loading)["options"] for loading in ("auto", "hand")
    )
    assert (by_auto["loading_minutes"], by_auto["loading_fee"]) == (5, 150 + 90 * 30)
    assert (by_hand["loading_minutes"], by_hand["loading_fee"]) == (45, 0)
    assert by_auto["sale"]["fees"] == 2 * (150 + 45 * 30)
    assert by_auto["value"] == by_hand["value"] - 2850 - 3000 == 45 * 1999 - 5850
    assert by_auto["minutes"] == pytest.approx(by_hand["minutes"] - 40 - 2 * 19, abs=0.01)
    page = admin_client.get("/plan/refine/?at=quarry&cargo=iron=200&hauler=cart").text
    for shown in (page, printed("plan_refine", "--at", "quarry", *question)):
        assert "5 min to auto-load the metal for a fee of 2,850" in shown
        assert "min for the stop at the refinery" in shown


def test_an_ore_that_is_worth_more_raw_is_sold_raw(belt):
    belt.buyer(belt.ore("Iron", raw=100), 1000)
    belt.buyer(belt.ore("Tin", raw=500), 1000)
    best = belt.plan("iron=10", "tin=10.5")["options"][0]
    assert (amounts(best["refined"]), amounts(best["unrefined"])) == (
        {"Iron": 4.5},
        {"Tin (Ore)": 10.5},
    )
    assert (best["value"], best["sale"]["takings"], best["raw_sale"]["takings"]) == (
        9750,
        4500,
        5250,
    )
    assert best["raw_sale"]["stops"][0]["unloading"]["boxes"] == 0
    assert best["is_raw_first"]  # Its buyer is at the mine.
    assert sum(best["minutes_parts"].values()) == pytest.approx(best["minutes"], abs=0.03)
    assert belt.plan("tin=10")["best"] == "raw"


@pytest.mark.parametrize(("far_price", "buyer"), [(1010, "Stall"), (1200, "Outpost")])
def test_a_far_buyer_must_pay_for_the_flight(belt, far_price, buyer):
    belt.buyer(iron := belt.ore("Iron"), 1000, name="Stall")
    belt.buyer(iron, far_price, gm=600, name="Outpost")
    [stop] = belt.plan("iron=20")["options"][0]["sale"]["stops"]
    assert stop["name"] == buyer


@pytest.mark.parametrize(("bonus", "first"), [(1, "Kiln"), (20, "Smelter")])
def test_a_far_refinery_must_pay_for_the_flight(belt, bonus, first):
    belt.buyer(iron := belt.ore("Iron"), 1000)
    belt.bonus(belt.refinery("Smelter", 600), iron, bonus)
    assert belt.plan("iron=20")["options"][0]["name"] == first


def test_a_scrap_of_metal_is_not_flown_to_a_far_buyer(belt):
    belt.buyer(belt.ore("Iron"), 1000)
    belt.buyer(belt.ore("Tin"), 100, gm=600)
    plan = belt.plan("iron=20", "tin=1")
    best = plan["options"][0]
    assert (best["value"], amounts(best["unsold"])) == (9000, {"Tin": 0.45})
    assert "0.45 SCU of Tin. It would fetch too little to be worth the trip" in plan["note"]


def test_an_ore_is_refined_if_its_slightly_better_raw_price_is_far_away(belt):
    belt.buyer(belt.ore("Iron"), 1000)
    belt.buyer(belt.ore("Tin", raw=460, raw_buyer=TerminalFactory(orbit=belt.orbit_at(600))), 1000)
    best = belt.plan("iron=20", "tin=10")["options"][0]
    assert (best["value"], best["unrefined"]) == (13_500, [])


def test_a_trifle_more_is_not_worth_refining_for(belt, printed):
    belt.buyer(belt.ore("Iron", raw=449), 1000)
    advice = "Sell it raw for 8,980. Refining would add 20, too little for the extra time."
    assert advice in printed("plan_refine", "--at", "quarry", "iron=20")


def test_the_page_puts_only_warnings_before_the_answer(belt, admin_client):
    belt.buyer(belt.ore("Iron"), 1000)
    VehicleFactory(name="Badger", scu=32, is_mining=True)
    page = admin_client.get("/plan/refine/?at=quarry&ship=badger&cargo=iron=1250")
    plan = page.context["plan"]
    assert " ".join(plan["warnings"] + plan["notes"]) == plan["note"]
    before, after = page.text.split("Refine at <a")
    assert "If your figures are in cSCU" in before
    assert ("cannot carry metal" in before, "cannot carry metal" in after) == (False, True)


def test_missing_prices_are_said_and_are_not_zero(belt):
    belt.buyer(belt.ore("Iron"), 1000)
    belt.ore("Tin")
    plan = belt.plan("iron=10", "tin=10")
    assert plan["raw"]["value"] is None
    assert "No raw ore prices are loaded." in plan["note"]
    assert "No refinery bonuses are loaded" in plan["note"]
    assert "The refined value leaves out 4.5 SCU of Tin." in plan["note"]
    plan = belt.plan("tin=10")
    assert (plan["best"], plan["options"][0]["value"]) == (None, None)
    belt.ore("Zinc", raw=5)
    assert "Zinc has no price to compare" in belt.plan("zinc=10")["note"]
    RefineryMethod.objects.all().delete()
    plan = belt.plan("iron=10")
    assert (plan["options"][0]["method"], plan["options"][0]["value"]) == (None, 4500)
    assert "No refining methods are loaded" in plan["note"]


def test_claims_and_marks_change_the_room_and_the_price(belt, reserved):
    iron = belt.ore("Iron")
    keys = [
        OfferKey(belt.buyer(iron, price, room=10).uex_id, iron.parent.uex_id, "sell")
        for price in (1000, 900)
    ]
    now = timezone.now()
    reserved.append(Reservation(keys[0], 6, "al", now))
    reserved.append(Reservation(keys[1], None, "bo", now, "mark", now, Decimal(800)))
    plan = belt.plan("iron=20")
    assert (plan["options"][0]["value"], len(plan["claimed"])) == (4 * 1000 + 5 * 800, 2)


def test_the_options_for_where_to_stop_bind_refineries_and_buyers(belt):
    iron = belt.ore("Iron")
    belt.buyer(iron, 1000, name="Bazaar")
    belt.buyer(iron, 900)
    plan = belt.plan("iron=20", "--avoid", "kiln,bazaar")
    assert [(each["name"], each["value"]) for each in plan["options"]] == [("Forge", 8100)]
    assert "1 avoided" in plan["note"]
    assert [each["name"] for each in belt.plan("iron=1", "--refinery", "forge")["options"]] == [
        "Forge"
    ]
    assert "2 not at a space station" in belt.plan("iron=1", "--stations-only")["note"]
    assert "No refinery is known in Quarry" in belt.plan("iron=1", "--refinery", "quarry")["note"]


def test_the_metal_goes_in_a_hauler_and_not_in_the_mining_ship(belt):
    belt.buyer(belt.ore("Iron"), 1000)
    VehicleFactory(name="Badger", scu=32, is_mining=True)
    VehicleFactory(name="Cart", scu=4, container_sizes=[1])
    plan = belt.plan("iron=20", "--ship", "badger")
    assert "The Badger cannot carry metal" in plan["note"]
    assert "Iron as Iron (Ore)" in plan["note"]
    plan = belt.plan("iron=20", "--ship", "badger", "--hauler", "cart")
    assert plan["options"][0]["sale"]["stops"][0]["sell"][0]["boxes"] == {"1": 9}
    assert "The Cart holds 4 SCU and the metal takes 9" in plan["note"]
    with pytest.raises(CommandError, match="--hauler: The Badger has an ore hold"):
        belt.plan("iron=20", "--hauler", "badger")


def test_a_name_with_several_matches_means_the_one_that_is_mined(belt):
    CommodityFactory(name="Frost (Raw)", is_raw=True), CommodityFactory(name="Packed Frost")
    assert amounts(belt.plan("frost=3")["cargo"]) == {"Frost (Raw)": 3}
    belt.ore("Red Salt"), belt.ore("Grey Salt")
    with pytest.raises(CommandError, match="“salt” has"):
        belt.plan("salt=3")


@pytest.mark.parametrize("command", ["plan_refine", "plan_sell"])
def test_more_ore_than_the_ship_holds_may_be_in_cscu(belt, command):
    belt.buyer(belt.ore("Iron", raw=100), 1000)
    VehicleFactory(name="Badger", scu=32, is_mining=True)

    def note(cargo):
        return belt.ask(command, "--at", "quarry", "--ship", "badger", cargo)["note"]

    assert "32 SCU for the Badger, but this load is 1,250. If" in note("iron=1250")
    assert "cSCU" not in note("iron=3200cscu")


def test_more_refineries_take_no_more_queries(belt):
    belt.buyer(iron := belt.ore("Iron"), 1000)

    def queries():
        belt.plan("iron=20")  # This reads the catalog.
        with CaptureQueriesContext(connection) as captured:
            belt.plan("iron=20")
        return len(captured)

    with_two = queries()
    for bonus in range(1, 6):
        belt.bonus(belt.refinery(f"Smelter {bonus}", 20), iron, bonus)
    assert queries() == with_two


def fetched(scu, buyers):
    """Return the takings if whole SCU go to the dearest buyers, and any fraction to the next."""
    prices = sorted((price for price, room in buyers for _ in range(room)), reverse=True)
    parts = [1] * int(scu) + [scu % 1]
    return sum(part * price for part, price in zip(parts, prices, strict=False))


@pytest.mark.parametrize("seed", range(8))
def test_no_choice_of_ores_to_refine_is_worth_more(belt, seed):
    chance = Random(seed)
    tin = belt.ore("Tin", raw=(raw := {"Tin": chance.randint(200, 500)})["Tin"])
    ores = {"Tin": tin}
    for name, metal in [("Grit", tin.parent), ("Shale", tin.parent), ("Iron", None)]:
        raw[name] = chance.choice([0, chance.randint(200, 500)])
        ores[name] = belt.ore(name, metal, raw[name])
    buyers = {ore.parent: [] for ore in ores.values()}
    for ore in (tin, tin, ores["Iron"], ores["Iron"]):
        buyers[ore.parent].append((chance.randint(700, 1100), chance.randint(1, 8)))
        belt.buyer(ore, *buyers[ore.parent][-1])
    bonuses = {pair: chance.randint(-9, 9) for pair in product([belt.near, belt.far], ores)}
    for (refinery, name), bonus in bonuses.items():
        belt.bonus(refinery, ores[name], bonus)
    load = {name: Decimal(chance.randint(50, 2000)) / 100 for name in ores}

    def worth(refinery, choice):
        metal, value = dict.fromkeys(buyers, 0), 0
        for name, is_refined in zip(ores, choice, strict=True):
            out = load[name] * Decimal("0.45") * (100 + bonuses[refinery, name]) / 100
            metal[ores[name].parent] += is_refined * out.quantize(Decimal("0.01"), ROUND_HALF_UP)
            value += (not is_refined) * load[name] * raw[name]
        return float(value + sum(fetched(scu, buyers[good]) for good, scu in metal.items()))

    no_time = "--speed", 1000, "--stop-minutes", 0, "--loading", "ignore"
    plan = belt.plan(*(f"{ores[name].name}={scu}" for name, scu in load.items()), *no_time)
    expected = {
        each.uex_id: max(worth(each, choice) for choice in product([False, True], repeat=4))
        for each in (belt.near, belt.far)
    }
    assert {each["refinery"]: each["value"] for each in plan["options"]} == expected
    assert plan["options"][0]["value"] == max(expected.values())
    assert plan["raw"]["value"] == worth(belt.near, [False] * 4)
    for option in plan["options"]:
        takings = sum(sale["takings"] for sale in (option["sale"], option["raw_sale"]) if sale)
        assert takings == pytest.approx(option["value"])


def test_the_command_the_endpoint_and_the_page_agree(
    sample, ask, printed, admin_client, time_machine
):
    time_machine.move_to(timezone.now(), tick=False)
    cargo = ["moonglass=18.4", "embercopper=9", "wickstone=80cscu"]
    arguments = ["plan_refine", "--at", "thimble", "--ship", "wombat", *cargo]
    query = {"at": "thimble", "ship": "wombat", "cargo": cargo}
    plan = ask(*arguments)
    assert admin_client.get("/api/plan/refine", query).json() == plan
    assert (plan["best"], len(plan["options"])) == ("refine", 3)
    for shown in (printed(*arguments), admin_client.get("/plan/refine/", query).text):
        assert (
            f"{plan['options'][0]['value'] - plan['raw']['value']:,.0f} more than selling it raw"
            in shown
        )
        assert all(each["name"] in shown for each in plan["options"] + plan["methods"])
