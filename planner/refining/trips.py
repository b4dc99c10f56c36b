"""What a load of ore comes to, sold raw or taken to each refinery."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, cached_property
from itertools import chain
from math import inf
from typing import NamedTuple

from catalog.models import RefineryYield, Vehicle
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import Named, named
from catalog.queries.refineries import TOP_YIELD, metal_from, metal_of, refineries
from planner.hauling import Cargo, Haul
from planner.market import Market
from planner.refining.sales import Sale, SalePlanner
from planner.reservations import Reservations
from planner.solver.clock import LEAST_GAIN, Handling, Timing
from planner.solver.model import START
from planner.solver.refining import ores_to_refine
from planner.stops import ONLY, ship_rules

MOST_ORES_OF_A_METAL = 6  # Every choice among them is tried. The game has at most three.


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


class Trip(NamedTuple):
    """An order as it is flown. The wait, and the way back to collect the metal, are not timed."""

    order: Order
    raw_sale: Sale
    is_raw_first: bool  # The raw ore is sold on the way to the refinery, and not after it.
    loading: Handling
    sale: Sale
    seconds: float

    @property
    def value(self) -> int:
        """Return what the metal and the raw ore fetch together, less auto-load's fees."""
        return self.raw_sale.itinerary.net + self.sale.itinerary.net - int(self.loading.fee)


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
        self.miner = SalePlanner(Market(haul, reserved), self.known)
        metals = [Cargo(metal, 0) for metal in self.ores]
        haulers_haul = replace(haul, cargo=metals, vehicle=hauler, timing=haulers_timing)
        self.hauler = SalePlanner(Market(haulers_haul, reserved), self.known)
        self.trip_to = cache(self._best_trip)

    @cached_property
    def left_out(self) -> dict[LocationNode, str]:
        """Return the refineries that cannot be used, each with the reason."""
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

    @cached_property
    def time_value(self) -> float:
        """Return what a second must add to the takings, whatever the refinery and method."""
        metals = [
            Cargo(metal, sum(metal_from(each.scu, TOP_YIELD, 0) for each in ores))
            for metal, ores in self.ores.items()
        ]
        raw = self.miner.worth(self.haul.cargo)
        return LEAST_GAIN * max(raw, self.hauler.worth(metals))

    @cached_property
    def raw_sale(self) -> Sale:
        """Return the sale of the whole load unrefined."""
        cargo = tuple(self.haul.cargo)
        return self.miner.sale(None, cargo, LEAST_GAIN * self.miner.worth(cargo))

    def score(self, value: int, seconds: float) -> float:
        """Return some takings, less what the time that they take is worth."""
        return value - self.time_value * seconds

    def beats_raw(self, trip: Trip) -> bool:
        """Return whether a trip fetches enough more than the raw sale to pay for its time."""
        raw = self.raw_sale.itinerary
        is_better = self.score(trip.value, trip.seconds) > self.score(raw.net, raw.seconds)
        return bool(trip.order.metals) and trip.value > raw.net and is_better

    def trips(self, metal_per_scu: Decimal, most: int) -> list[Trip]:
        """Return the trips to the best refineries, by their value less the worth of their time."""
        usable = self.known - self.left_out.keys() if self.ores else ()
        trips = [self.trip_to(each, metal_per_scu) for each in usable]
        trips.sort(
            key=lambda t: (-self.score(t.value, t.seconds), t.seconds, t.order.refinery.uex_id)
        )
        return trips[:most]

    def _best_trip(self, refinery: LocationNode, metal_per_scu: Decimal) -> Trip:
        """Choose the ores to refine by price, and then again by the stops that each would add."""
        first = self._trip(self._order(refinery, metal_per_scu, None))
        order = self._order(refinery, metal_per_scu, first)
        if order.raw == first.order.raw:
            return first
        return max(first, self._trip(order), key=lambda each: self.score(each.value, each.seconds))

    def _order(self, refinery: LocationNode, metal_per_scu: Decimal, draft: Trip | None) -> Order:
        def batch(ore: Cargo, metal: Named) -> Batch:
            report = self.bonuses[refinery.id].get(ore.good.id)
            scu = metal_from(ore.scu, metal_per_scu, report.value if report else 0)
            return Batch(ore, report, Cargo(metal, scu))

        groups = [[batch(ore, metal) for ore in ores] for metal, ores in self.ores.items()]
        refined = [b for group in groups for b in self._worth_refining(group, draft)]
        used = {each.ore.good for each in refined}
        raw = [each for each in self.haul.cargo if each.good not in used]
        return Order(refinery, list(chain(*groups)), metals_from(refined), raw)

    def _worth_refining(self, batches: list[Batch], draft: Trip | None) -> list[Batch]:
        """Return those of one metal's batches that are best refined.

        With a draft of the trip, any stop that a choice would add to it counts against the choice.
        """
        goods = {each.good.uex_id for batch in batches for each in (batch.ore, batch.metal)}

        def chosen(choice: Sequence[bool], is_refined: bool) -> list[Batch]:
            return [each for each, said in zip(batches, choice, strict=True) if said is is_refined]

        def worth(choice: Sequence[bool]) -> float:
            ores = [each.ore for each in chosen(choice, False)]
            metals = metals_from(chosen(choice, True))
            if not draft:
                return self.miner.worth(ores) + self.hauler.worth(metals)
            raw = self.miner.gain(draft.raw_sale, goods, ores, self.time_value)
            return raw + self.hauler.gain(draft.sale, goods, metals, self.time_value)

        return chosen(ores_to_refine(len(batches), worth), True)

    def _trip(self, order: Order) -> Trip:
        refinery, hop = order.refinery, self.miner.clock.hop
        before, after = (
            self.miner.sale(start, tuple(order.raw), self.time_value) for start in (None, refinery)
        )
        if_before = before.itinerary.seconds + hop(before.itinerary.tour[-1], refinery.uex_id)
        if_after = hop(START, refinery.uex_id) + after.itinerary.seconds
        gain = before.itinerary.net - after.itinerary.net
        is_raw_first = self.score(gain, if_before - if_after) > 0
        raw_sale, seconds = (before, if_before) if is_raw_first else (after, if_after)
        sale = self.hauler.sale(refinery, tuple(order.metals), self.time_value)
        loading = self.hauler.loading_for(sale, self.time_value)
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
