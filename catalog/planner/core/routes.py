"""The shortest way between orbits. Every leg is a flight within one system, or a jump."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from catalog.planner.core.units import PARTS

Kind = Literal["flight", "derived_flight", "jump", "synthetic_jump", "unlisted"]

# A way's cost is one number that orders by unknown legs, then distance, then legs.
PER_PART, UNKNOWN = 1 << 16, 1 << 96
ROUNDING = 2 * PARTS  # Reports are in whole Gm, so a sum of them can be this far out.


class Leg(NamedTuple):
    start: int
    end: int
    distance: int | None
    kind: Kind = "flight"


class Way(NamedTuple):
    legs: tuple[Leg, ...]
    distance: int | None


Tree = dict[int, tuple[int, Leg | None]]  # By orbit, the cost of getting there and the last leg.


def somewhere_in(system: int) -> int:
    """Stands in for the orbit of a place that has none."""
    return -1 - system


def trued(legs: list[Leg], total: int, reported: int | None) -> Way:
    """A derived flight takes up any rounding between the sum and a report of the whole way."""
    if reported is not None and abs(reported - total) <= ROUNDING:
        for position, leg in enumerate(legs):
            if leg.kind == "derived_flight" and (gm := (leg.distance or 0) + reported - total) > 0:
                legs[position] = leg._replace(distance=gm)
                return Way(tuple(legs), reported)
    return Way(tuple(legs), total)


class Chart:
    def __init__(
        self,
        systems: Mapping[int, int],  # By orbit.
        reports: Mapping[tuple[int, int], int],
        jumps: Iterable[tuple[int, int, bool]],  # Entry, exit, and whether it is synthetic.
    ) -> None:
        self.systems = {somewhere_in(system): system for system in systems.values()} | {**systems}
        self.orbits: dict[int, list[int]] = defaultdict(list)
        for orbit, system in self.systems.items():
            self.orbits[system].append(orbit)
        self._reports = {(end, start): gm for (start, end), gm in reports.items()} | {**reports}
        self._jumps: dict[int, list[Leg]] = defaultdict(list)  # By the system that they leave.
        for start, end, is_synthetic in jumps:
            kind: Kind = "synthetic_jump" if is_synthetic else "jump"
            jump = Leg(start, end, self._reports.get((start, end), 0), kind)
            self._jumps[systems[start]].append(jump)

        legs = [Leg(a, b, gm) for (a, b), gm in self._reports.items() if systems[a] == systems[b]]
        for jump in (jump for each in list(self._jumps.values()) for jump in each):
            legs += [jump, *self._flights_beyond(jump)]
        self._legs: dict[int, list[tuple[int, int, Leg]]] = defaultdict(list)
        for leg in legs:
            self._legs[leg.start].append((leg.end, (leg.distance or 0) * PER_PART + 1, leg))
        self._tree = lru_cache(maxsize=1024)(self._grow_tree)

    def locate(self, orbit: int | None, system: int | None) -> int | None:
        """Where on the chart something with this orbit and system is, if anywhere."""
        if orbit in self.systems:
            return orbit
        return somewhere_in(system) if system is not None and system in self.orbits else None

    def way(self, start: int, end: int, avoid: frozenset[int] = frozenset()) -> Way | None:
        """None if nothing is known to link the two."""
        tree, legs = self._tree(start, avoid), []
        leg = tree[end][1] if end in tree else None
        while leg:
            legs.append(leg)
            leg = tree[leg.start][1]
        legs.reverse()

        # Out to a jump point and back is no way to cross a system: the straight line is unknown.
        is_detour = len(legs) > 1 and any(leg.kind == "derived_flight" for leg in legs)
        if self.systems[start] == self.systems[end] and (is_detour or start < 0):
            return Way((Leg(start, end, None),), None)
        if end in tree and tree[end][0] < UNKNOWN:
            return trued(legs, tree[end][0] // PER_PART, self._reports.get((start, end)))
        # A report from end to end does not say which systems it crosses.
        reported = None if avoid else self._reports.get((start, end))
        if legs:
            return Way(tuple(legs), reported)
        return None if reported is None else Way((Leg(start, end, reported, "unlisted"),), reported)

    def gates_of(self, system: int) -> list[int]:
        """The orbits where its jumps leave and arrive."""
        ends = {end for jumps in self._jumps.values() for jump in jumps for end in jump[:2]}
        return [orbit for orbit in self.orbits[system] if orbit in ends]

    def _grow_tree(self, start: int, avoid: frozenset[int]) -> Tree:
        """Dijkstra's search, in which any two orbits of a system are also an unknown leg apart."""
        tree: Tree = {start: (0, None)}
        queue, entered = [(0, start)], set()
        while queue:
            cost, orbit = heappop(queue)
            if cost > tree[orbit][0]:
                continue
            legs, system = self._legs.get(orbit, []), self.systems[orbit]
            if system not in entered:
                entered.add(system)
                legs = legs + [(to, UNKNOWN, Leg(orbit, to, None)) for to in self.orbits[system]]
            for end, length, leg in legs:
                is_better = end not in tree or cost + length < tree[end][0]
                if is_better and self.systems[end] not in avoid:
                    tree[end] = cost + length, leg
                    heappush(queue, (cost + length, end))
        return tree

    def _flights_beyond(self, jump: Leg) -> list[Leg]:
        """Flights from its exit that nobody reported, from reports that span the jump.

        Such a report names no path, so it is used only if any other way would be longer.
        """
        beyond = self.systems[jump.end]
        starts = sorted(
            (gm + (jump.distance or 0), orbit)
            for orbit in self.orbits[self.systems[jump.start]]
            if (gm := self._direct(orbit, jump.start)) is not None
        )
        flights = []
        for end in self.orbits[beyond]:
            for so_far, start in starts if self._direct(jump.end, end) is None else ():
                total = self._reports.get((start, end), 0)
                if total > so_far and not self._may_reach(beyond, start, total + ROUNDING, jump):
                    flights.append(Leg(jump.end, end, total - so_far, "derived_flight"))
                    flights.append(Leg(end, jump.end, total - so_far, "derived_flight"))
                    break
        return flights

    def _direct(self, start: int, end: int) -> int | None:
        return 0 if start == end else self._reports.get((start, end))

    def _may_reach(self, system: int, start: int, within: int, without: Leg) -> bool:
        """Whether it could be that near by other jumps, however short the unknown flights are."""
        queue, seen = [(0, start)], set()
        while queue and queue[0][0] <= within:
            gm, orbit = heappop(queue)
            if self.systems[orbit] == system:
                return True
            for jump in self._jumps[self.systems[orbit]] if orbit not in seen else ():
                if jump[:2] != without[:2]:
                    heappush(queue, (gm + (self._direct(orbit, jump.start) or 0), jump.end))
            seen.add(orbit)
        return False
