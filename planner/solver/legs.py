"""The flights within systems: those reported, and those that reports across a jump imply."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from planner.solver.units import PARTS

Kind = Literal["flight", "derived_flight", "jump", "synthetic_jump", "unlisted"]
Reports = Mapping[tuple[int, int], int]  # Distances, by the orbits at their ends.

ROUNDING = 2 * PARTS  # Reports are in whole Gm, so a sum of them can be this far out.


class Leg(NamedTuple):
    start: int
    end: int
    distance: int | None
    kind: Kind = "flight"


def all_flights(systems: Mapping[int, int], reports: Reports, jumps: list[Leg]) -> list[Leg]:
    table = FlightTable(systems, reports, jumps)
    known = None
    while known != (known := len(table.flights)):  # Each one found can rule out another way.
        for jump in jumps:
            for end, gm in table.implied_beyond(jump):
                for ends in ((jump.end, end), (end, jump.end)):
                    table.flights[ends] = Leg(*ends, gm, "derived_flight")
    return list(table.flights.values())


class FlightTable:
    """The known flights within each system, to which derived ones can be added."""

    def __init__(self, systems: Mapping[int, int], reports: Reports, jumps: list[Leg]) -> None:
        self.systems, self.reports = systems, reports
        self.flights = {
            (a, b): Leg(a, b, gm) for (a, b), gm in reports.items() if systems[a] == systems[b]
        }
        self.orbits: dict[int, list[int]] = defaultdict(list)
        for orbit, system in systems.items():
            self.orbits[system].append(orbit)
        self.jumps: dict[int, list[Leg]] = defaultdict(list)  # By the system that they leave.
        for jump in jumps:
            self.jumps[systems[jump.start]].append(jump)

    def flight(self, start: int, end: int) -> int | None:
        leg = self.flights.get((start, end))
        return 0 if start == end else leg.distance if leg else None

    def implied_beyond(self, jump: Leg) -> Iterator[tuple[int, int]]:
        """Yield orbits beyond a jump whose distance follows from a report that spans the jump.

        A report names no path, so it is used only if any other way would be longer.
        """
        starts = sorted(
            (gm + (jump.distance or 0), orbit)
            for orbit in self.orbits[self.systems[jump.start]]
            if (gm := self.flight(orbit, jump.start)) is not None
        )
        for end in self.orbits[self.systems[jump.end]]:
            for so_far, start in starts if self.flight(jump.end, end) is None else ():
                total = self.reports.get((start, end), 0)
                if total > so_far and not self.may_reach(start, end, total + ROUNDING, jump):
                    yield end, total - so_far
                    break

    def may_reach(self, start: int, end: int, within: int, without: Leg) -> bool:
        """Return whether other jumps could link the orbits within this distance, at best."""
        queue, seen = [(0, start)], set()
        while queue and queue[0][0] <= within:
            gm, orbit = heappop(queue)
            system = self.systems[orbit]
            if system == self.systems[end] and gm + (self.flight(orbit, end) or 0) <= within:
                return True
            for jump in self.jumps[system] if orbit not in seen else ():
                if {jump.start, jump.end} != {without.start, without.end}:
                    heappush(queue, (gm + (self.flight(orbit, jump.start) or 0), jump.end))
            seen.add(orbit)
        return False
