"""The shortest way between orbits. Every leg is a flight within one system, or a jump."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from planner.solver.legs import ROUNDING, Kind, Leg, all_flights

JUMPS: dict[bool, Kind] = {False: "jump", True: "synthetic_jump"}
# A way's cost is one number that orders by unknown legs, then distance, then legs.
PER_PART, UNKNOWN = 1 << 16, 1 << 96


class Way(NamedTuple):
    legs: tuple[Leg, ...]
    distance: int | None


Tree = dict[int, tuple[int, Leg | None]]  # By orbit, the cost of getting there and the last leg.


def somewhere_in(system: int) -> int:
    """Stands in for the orbit of a place that has none."""
    return -1 - system


def settle_rounding(legs: list[Leg], total: int, reported: int | None) -> Way:
    """A derived flight takes up any rounding between the sum and a report of the whole way."""
    if reported is not None and abs(reported - total) <= ROUNDING:
        for position, leg in enumerate(legs):
            if leg.kind == "derived_flight" and (gm := (leg.distance or 0) + reported - total) > 0:
                legs[position] = leg._replace(distance=gm)
                return Way(tuple(legs), reported)
    return Way(tuple(legs), total)


class StarMap:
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
        hops = [
            Leg(start, end, self._reports.get((start, end), 0), JUMPS[is_synthetic])
            for start, end, is_synthetic in jumps
        ]
        legs = [*all_flights(self.systems, self._reports, hops), *hops]
        self._gates = {orbit for hop in hops for orbit in (hop.start, hop.end)}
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
            return settle_rounding(legs, tree[end][0] // PER_PART, self._reports.get((start, end)))
        # A report from end to end does not say which systems it crosses.
        reported = None if avoid else self._reports.get((start, end))
        if legs:
            return Way(tuple(legs), reported)
        return None if reported is None else Way((Leg(start, end, reported, "unlisted"),), reported)

    def gates_of(self, system: int) -> list[int]:
        """The orbits where its jumps leave and arrive."""
        return [orbit for orbit in self.orbits[system] if orbit in self._gates]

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
