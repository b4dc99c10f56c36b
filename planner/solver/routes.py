"""The shortest way between orbits: one flight within each system, and jumps between them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from operator import add, itemgetter
from statistics import median
from typing import NamedTuple

from planner.solver.legs import ROUNDING, Kind, Leg, all_flights

JUMPS: dict[bool, Kind] = {False: "jump", True: "synthetic_jump"}


class Way(NamedTuple):
    """A way is the legs from one orbit to another. Its first three figures say which is best."""

    estimate: int  # The distance or, to rank and time by, the sum with a guess at unknown flights.
    unknown: int  # How many of those flights there are.
    leg_count: int
    jumps: int
    legs: tuple[Leg, ...]

    @property
    def distance(self) -> int | None:
        return None if self.unknown else self.estimate

    def then(self, more: "Way") -> "Way":
        """Return this way followed by another."""
        return Way(*map(add, self, more))


STAYING = Way(0, 0, 0, 0, ())
cost_of = itemgetter(0, 1, 2)
Arrival = tuple[int, Way]  # An orbit where a jump arrives, and the way there.


def somewhere_in(system: int) -> int:
    """Return a number that stands in for the orbit of a place that has none."""
    return -1 - system


def as_reported(way: Way, reported: int) -> Way:
    """Return a way whose length is the one that was reported from end to end."""
    return way._replace(estimate=reported, unknown=0)


def settle_rounding(way: Way, reported: int) -> Way:
    """Return a way with a derived flight shortened, so that its legs add up to a whole report."""
    legs, excess = way.legs, way.estimate - reported
    for place, leg in enumerate(legs):
        if leg.kind == "derived_flight" and (gm := (leg.distance or 0) - excess) > 0:
            return way._replace(legs=(*legs[:place], leg._replace(distance=gm), *legs[place + 1 :]))
    return way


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
        self._flight = lru_cache(maxsize=20_000)(self._find_flight)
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
        if self.systems[start] == (system := self.systems[end]):
            return self._flight(start, end)
        reported = self._reports.get((start, end))
        arrivals = self._arrivals(start, avoid).get(system, ())
        ways = [way.then(self._flight(gate, end)) for gate, way in arrivals]
        if not ways:
            # A report from end to end does not say which systems it crosses.
            if reported is None or avoid:
                return None
            return self.way_along(Leg(start, end, reported, "unlisted"))

        ways.sort(key=cost_of)
        if reported is None:
            return ways[0]
        for way in ways:
            if not way.unknown and abs(way.estimate - reported) <= ROUNDING:
                return as_reported(settle_rounding(way, reported), reported)
        return ways[0] if avoid else as_reported(ways[0], reported)

    def way_along(self, leg: Leg) -> Way:
        """Return the way that is only this leg."""
        estimate = self.usual_flight if leg.distance is None else leg.distance
        return Way(estimate, int(leg.distance is None), 1, int(leg.kind in JUMPS.values()), (leg,))

    def _find_flight(self, start: int, end: int) -> Way:
        """Return the one straight leg, since a detour would only save what rounding took."""
        if start == end and start >= 0:
            return STAYING
        return self.way_along(self._flights.get((start, end), Leg(start, end, None)))

    def _find_arrivals(self, start: int, avoid: frozenset[int]) -> dict[int, list[Arrival]]:
        """Return, by system, the best way to each orbit where a jump arrives (Dijkstra)."""
        arrivals: dict[int, list[Arrival]] = defaultdict(list)
        queue, reached, serial = [(cost_of(STAYING), 0, start, STAYING, avoid)], set(), count(1)
        while queue:
            *_, orbit, way, closed = heappop(queue)
            if orbit in reached:
                continue
            reached.add(orbit)
            system = self.systems[orbit]
            if way.legs:
                arrivals[system].append((orbit, way))
            left_behind = closed | {system}
            for jump in self._jumps.get(system, ()):
                if jump.end not in reached and self.systems[jump.end] not in closed:
                    onward = way.then(self._flight(orbit, jump.start)).then(self.way_along(jump))
                    heappush(queue, (cost_of(onward), next(serial), jump.end, onward, left_behind))
        return arrivals
