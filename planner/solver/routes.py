"""The shortest way between orbits: one flight within each system, and jumps between them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from heapq import heappop, heappush
from statistics import median
from typing import NamedTuple

from planner.solver.legs import ROUNDING, Kind, Leg, all_flights

JUMPS: dict[bool, Kind] = {False: "jump", True: "synthetic_jump"}


class Way(NamedTuple):
    legs: tuple[Leg, ...]
    distance: int | None
    estimate: int  # The distance or, to rank and time by, the sum with a guess at unknown flights.

    @property
    def jumps(self) -> int:
        return sum(leg.kind in JUMPS.values() for leg in self.legs)


STAYING = Way((), 0, 0)


def somewhere_in(system: int) -> int:
    """Return a number that stands in for the orbit of a place that has none."""
    return -1 - system


def settle_rounding(legs: list[Leg], excess: int) -> list[Leg]:
    """Return the legs, with a derived flight shortened so that they add up to a whole report."""
    for position, leg in enumerate(legs):
        if leg.kind == "derived_flight" and (gm := (leg.distance or 0) - excess) > 0:
            return [*legs[:position], leg._replace(distance=gm), *legs[position + 1 :]]
    return legs


class StarMap:
    """The orbits, flights and jumps that are known, by UEX id."""

    def __init__(
        self,
        systems: Mapping[int, int],  # By orbit.
        reports: Mapping[tuple[int, int], int],
        jumps: Iterable[tuple[int, int, bool]],  # Entry, exit, and whether it is synthetic.
    ) -> None:
        self.systems = {somewhere_in(system): system for system in systems.values()} | {**systems}
        self._reports = {(end, start): gm for (start, end), gm in reports.items()} | {**reports}
        hops = [
            Leg(start, end, self._reports.get((start, end), 0), JUMPS[is_synthetic])
            for start, end, is_synthetic in jumps
        ]
        flights = all_flights(self.systems, self._reports, hops)
        self._flights = {(leg.start, leg.end): leg for leg in flights}
        within = [gm for (a, b), gm in reports.items() if a != b and systems[a] == systems[b]]
        self.usual_flight = int(median(within or [0]))  # What a flight with no report counts as.
        self._jumps: dict[int, list[Leg]] = defaultdict(list)  # By the system that they leave.
        for hop in hops:
            self._jumps[self.systems[hop.start]].append(hop)
        self._gates = sorted({orbit for hop in hops for orbit in (hop.start, hop.end)})
        self._ways = lru_cache(maxsize=20_000)(self._find_way)
        self._arrivals = lru_cache(maxsize=1024)(self._find_arrivals)

    def locate(self, orbit: int | None, system: int | None) -> int | None:
        """Return the point on the map of something with this orbit and system, if it has one."""
        if orbit in self.systems:
            return orbit
        stand_in = None if system is None else somewhere_in(system)
        return stand_in if stand_in in self.systems else None

    def gates_of(self, system: int) -> list[int]:
        """Return the orbits where a system's jumps leave and arrive."""
        return [orbit for orbit in self._gates if self.systems[orbit] == system]

    def way(self, start: int, end: int, avoid: frozenset[int] = frozenset()) -> Way | None:
        """Return the shortest way between two orbits, or None if nothing is known to link them."""
        return self._ways(start, end, avoid)

    def _find_way(self, start: int, end: int, avoid: frozenset[int]) -> Way | None:
        if self.systems[start] == self.systems[end]:
            return self.way_along(self._flight(start, end))
        reported = self._reports.get((start, end))
        arrivals = self._arrivals(start, avoid).get(self.systems[end], [])
        routes = [legs + self._flight(legs[-1].end, end) for legs in arrivals]
        if not routes:
            # A report from end to end does not say which systems it crosses.
            if reported is None or avoid:
                return None
            return self.way_along([Leg(start, end, reported, "unlisted")])

        best = min(routes, key=self._cost)
        if reported is None:
            return self.way_along(best)
        for legs in sorted(routes, key=self._cost):
            total = self.way_along(legs).distance
            if total is not None and abs(total - reported) <= ROUNDING:
                return Way(tuple(settle_rounding(legs, total - reported)), reported, reported)
        return self.way_along(best) if avoid else Way(tuple(best), reported, reported)

    def way_along(self, legs: list[Leg]) -> Way:
        total, unknown, _ = self._cost(legs)
        return Way(tuple(legs), None if unknown else total, total)

    def _cost(self, legs: list[Leg]) -> tuple[int, int, int]:
        """Return the estimated length, the number of unknown legs, and the number of all legs."""
        known = [leg.distance for leg in legs if leg.distance is not None]
        unknown = len(legs) - len(known)
        return sum(known) + unknown * self.usual_flight, unknown, len(legs)

    def _flight(self, start: int, end: int) -> list[Leg]:
        """Return the one straight leg, since a detour would only save what rounding took."""
        if start == end and start >= 0:
            return []
        return [self._flights.get((start, end), Leg(start, end, None))]

    def _find_arrivals(self, start: int, avoid: frozenset[int]) -> dict[int, list[list[Leg]]]:
        """Return, by system, the best legs to each orbit where a jump arrives (Dijkstra)."""
        arrivals: dict[int, list[list[Leg]]] = defaultdict(list)
        queue: list[tuple[tuple[int, int, int], int, int, list[Leg]]] = [((0, 0, 0), 0, start, [])]
        reached, pushed = set(), 0
        while queue:
            *_, orbit, legs = heappop(queue)
            if orbit in reached:
                continue
            reached.add(orbit)
            if legs:
                arrivals[self.systems[orbit]].append(legs)
            crossed = {self.systems[leg.start] for leg in legs}
            for jump in self._jumps.get(self.systems[orbit], ()):
                if self.systems[jump.end] not in avoid | crossed:
                    onward = [*legs, *self._flight(orbit, jump.start), jump]
                    pushed += 1
                    heappush(queue, (self._cost(onward), pushed, jump.end, onward))
        return arrivals
