"""What a load of ore comes to, sold raw or taken to each refinery."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from decimal import Decimal
from functools import cache, cached_property
from math import inf
from typing import NamedTuple

from catalog.models import RefineryYield, Vehicle
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import Named, named
from catalog.queries.refineries import metal_from, metal_of, refineries
from planner.hauling import Cargo, Haul, is_ore, space_for
from planner.market import Market
from planner.reservations import Reservations
from planner.solver.clock import Handling, Timing, total_of
from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Quote
from planner.solver.refining import Buyers, Shares, ores_to_refine, worth_of
from planner.stops import ONLY, ship_rules

MOST_ORES_OF_A_METAL = 6  # Every choice among them is tried. The game has at most three.


class Sale(NamedTuple):
    """Some cargo on its way to its best buyers."""

    market: Market  # Its haul has the cargo, and starts where the sale does.
    itinerary: Itinerary


class Seller:
    """One ship that sells to the best buyers, from the pilot's place or from any refinery."""

    def __init__(self, market: Market, starts: Iterable[LocationNode]) -> None:
        self.market, self.clock = market, market.clock(starts)
        self.buyers = Buyers(market.book, self.clock, market.ship.sizes)
        self._is_ore = cache(is_ore)  # It asks the database, and every refinery would ask again.
        self._stocks, self._shares = cache(self._make_stocks), cache(self._find_shares)
        self.sale = cache(self._plan_sale)

    def _make_stocks(self, cargo: Cargo) -> tuple[Quote, ...]:
        return tuple(cargo.stocks(self._is_ore))

    def _find_shares(self, start: LocationNode | None, cargo: Cargo) -> Shares:
        return self.buyers.shares(start.uex_id if start else START, self._stocks(cargo))

    def worth(self, start: LocationNode | None, cargo: Iterable[Cargo]) -> int:
        return sum(worth_of(self._shares(start, each)) for each in cargo)

    def _plan_sale(self, start: LocationNode | None, cargo: tuple[Cargo, ...]) -> Sale:
        """Return the sale of this cargo from a refinery or, with none, from the pilot's place."""
        market, hold = copy(self.market), space_for(cargo)  # The copy shares the offers.
        market.haul = replace(market.haul, at=start or market.haul.at, cargo=cargo, hold=hold)
        stocks = tuple(stock for each in cargo for stock in self._stocks(each))
        market.ship = market.ship._replace(hold=hold, cargo=stocks)
        shares = [share for each in cargo for share in self._shares(start, each)]
        terminals = (spread.demand.terminal for spread, _ in shares)
        tour = (START, *self.buyers.in_order(start.uex_id if start else START, terminals))
        itinerary = Itinerary(market.clock() if start and cargo else self.clock, market.ship, tour)
        for spread, scu in shares:
            itinerary.add(spread, 0, tour.index(spread.demand.terminal), scu)
        return Sale(market, itinerary)


class Batch(NamedTuple):
    """One ore at one refinery."""

    ore: Cargo
    report: RefineryYield | None  # Of the refinery's bonus.
    metal: Cargo  # What comes out, or would.


class Order(NamedTuple):
    """The best use of one refinery: what it refines, and what is sold raw instead."""

    refinery: LocationNode
    batches: list[Batch]  # For every ore that it could refine.
    metals: list[Cargo]
    raw: list[Cargo]
    worth: int


class Trip(NamedTuple):
    """An order as it is flown. The wait, and the way back to collect the metal, are not timed."""

    order: Order
    raw_sale: Sale
    is_raw_first: bool  # The raw ore is sold on the way to the refinery, and not after it.
    loading: Handling
    sale: Sale
    seconds: float


class Refining:
    """A load of ore, the refineries that it can be taken to, and the buyers of ore and metal."""

    def __init__(
        self,
        haul: Haul,
        reserved: Reservations,
        hauler: Vehicle | None,  # The ship that collects the metal. None is any ship.
        haulers_timing: Timing,
        within: LocationNode | None = None,  # Where the refinery must be.
    ) -> None:
        self.haul, self.within, self.ores = haul, within, ores_by_metal(haul.cargo)
        self.bonuses, nodes = refineries(), atlas().nodes
        self.known = {nodes[pk] for pk in self.bonuses if pk in nodes}
        if within:
            self.known &= atlas().terminals_in(within.place or within)
        self.miner = Seller(Market(haul, reserved), self.known)
        metals = [Cargo(metal, 0) for metal in self.ores]
        haulers_haul = replace(haul, cargo=metals, vehicle=hauler, timing=haulers_timing)
        self.hauler = Seller(Market(haulers_haul, reserved), self.known)

    @cached_property
    def left_out(self) -> dict[LocationNode, str]:
        """The refineries that cannot be used, each with what it is that rules it out."""
        ships = self.haul.vehicle, self.hauler.market.haul.vehicle
        rules = [*(rule for ship in ships for rule in ship_rules(ship)), *self.haul.stops.rules]

        def why_not(refinery: LocationNode) -> str | None:
            if not refinery.is_live:
                return "not live"
            for rule in rules:
                # Auto-load is offered by a place's cargo terminal, not by its refinery's desk.
                is_of_place = rule is ONLY["auto-load"] and refinery.place
                if not rule.allows(is_of_place or refinery):
                    return rule.short_reason
            if not refinery.is_reachable or self.miner.clock.hop(START, refinery.uex_id) == inf:
                return "on no known way"
            return None

        in_order = sorted(self.known, key=lambda each: each.uex_id)
        return {each: reason for each in in_order if (reason := why_not(each))}

    def trips(self, metal_per_scu: Decimal, most: int) -> list[Trip]:
        """Return the trips to the best refineries, by their worth and then by their time."""
        usable = self.known - self.left_out.keys() if self.ores else ()
        orders = sorted(
            (self.order(each, metal_per_scu) for each in usable), key=lambda o: -o.worth
        )
        trips = [self.trip(each) for each in orders if each.worth >= orders[:most][-1].worth]
        trips.sort(key=lambda each: (-each.order.worth, each.seconds, each.order.refinery.uex_id))
        return trips[:most]

    def order(self, refinery: LocationNode, metal_per_scu: Decimal) -> Order:
        def batch(ore: Cargo, metal: Named) -> Batch:
            report = self.bonuses[refinery.id].get(ore.good.id)
            scu = metal_from(ore.scu, metal_per_scu, report.value if report else 0)
            return Batch(ore, report, Cargo(metal, scu))

        groups = [[batch(ore, metal) for ore in ores] for metal, ores in self.ores.items()]
        refined = [each for group in groups for each in self._worth_refining(refinery, group)]
        raw = [each for each in self.haul.cargo if each not in [b.ore for b in refined]]
        metals = metals_from(refined)
        worth = self.miner.worth(refinery, raw) + self.hauler.worth(refinery, metals)
        return Order(refinery, [each for group in groups for each in group], metals, raw, worth)

    def _worth_refining(self, refinery: LocationNode, batches: list[Batch]) -> list[Batch]:
        """Return those of one metal's batches that are best refined."""

        def chosen(choice: Sequence[bool], is_refined: bool) -> list[Batch]:
            return [each for each, said in zip(batches, choice, strict=True) if said is is_refined]

        def worth(choice: Sequence[bool]) -> int:
            raw = self.miner.worth(refinery, (each.ore for each in chosen(choice, False)))
            return raw + self.hauler.worth(refinery, metals_from(chosen(choice, True)))

        return chosen(ores_to_refine(len(batches), worth), True)

    def trip(self, order: Order) -> Trip:
        refinery = order.refinery
        hop, raw = self.miner.clock.hop, tuple(order.raw)
        before, after = self.miner.sale(None, raw), self.miner.sale(refinery, raw)
        if_before = before.itinerary.seconds + hop(before.itinerary.tour[-1], refinery.uex_id)
        if_after = hop(START, refinery.uex_id) + after.itinerary.seconds
        is_raw_first = if_before < if_after and before.itinerary.net == after.itinerary.net
        raw_sale, seconds = (before, if_before) if is_raw_first else (after, if_after)
        sale = self.hauler.sale(refinery, tuple(order.metals))
        boxes = total_of(each.pile for each in sale.itinerary.unloading)
        loading = self.hauler.clock.best_handling(refinery.uex_id, boxes, time_value=0)
        seconds += loading.seconds + sale.itinerary.seconds
        return Trip(order, raw_sale, is_raw_first, loading, sale, seconds)


def ores_by_metal(cargo: Iterable[Cargo]) -> Mapping[Named, list[Cargo]]:
    """Return the cargo that can be refined, by the metal that it becomes."""
    by_row = defaultdict(list)
    for each in cargo:
        if metal := metal_of(each.good.id):
            by_row[metal].append(each)
    return {named(metal): ores for metal, ores in by_row.items()}


def metals_from(batches: Iterable[Batch]) -> list[Cargo]:
    scu: dict[Named, Decimal] = defaultdict(Decimal)
    for each in batches:
        scu[each.metal.good] += each.metal.scu
    return [Cargo(metal, amount) for metal, amount in scu.items() if amount]
