"""Ways between locations, and how answers name their ends."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from itertools import product
from operator import attrgetter
from typing import cast

from django.db.models import BigIntegerField, F
from django.db.models.functions import Cast
from typing_extensions import TypedDict  # Pydantic cannot read typing's before Python 3.12.

from catalog.models import JumpPoint, Orbit, OrbitDistance, StarSystem
from catalog.queries.atlas import Atlas, LocationNode
from catalog.queries.cache import until_changed
from planner.solver.clock import Passage
from planner.solver.routes import STAYING, StarMap, Way
from planner.solver.units import PARTS, Number, from_parts
from planner.wording import placed

NO_SYSTEM = 1 << 32  # An orbit with no star system gets one of its own, numbered from here.


class Waypoint(TypedDict):
    kind: str
    uex_id: int
    name: str
    system: str | None
    is_live: bool


class Length(TypedDict):
    distance_gm: Number | None
    estimated_gm: Number | None  # Only where the distance is unknown.


def build_star_map() -> StarMap:
    orbits = Orbit.objects.browsable().order_by("uex_id")
    reports = OrbitDistance.objects.browsable().values_list(
        "orbit_origin__uex_id",
        "orbit_destination__uex_id",
        Cast(F("distance_gm") * PARTS, BigIntegerField()),
    )
    jumps = JumpPoint.objects.browsable().filter(is_available_live=True).order_by("id")
    return StarMap(
        {
            orbit: system or NO_SYSTEM + orbit
            for orbit, system in orbits.values_list("uex_id", "star_system__uex_id")
        },
        {(start, end): gm for start, end, gm in reports if gm >= 0},
        jumps.values_list("entry_orbit__uex_id", "exit_orbit__uex_id", "is_synthetic"),
    )


current_star_map = until_changed(build_star_map, StarSystem, Orbit, OrbitDistance, JumpPoint)


class Navigator:
    """A navigator finds ways between locations, keeping out of some star systems."""

    def __init__(self, avoid: Sequence[LocationNode] = ()) -> None:
        self.star_map, self.avoid = current_star_map(), avoid
        self._avoided = frozenset(system.uex_id for system in avoid)
        self._orbits_of = cache(self._find_orbits)

    def way(self, start: LocationNode, end: LocationNode) -> Way | None:
        """Return the shortest way between two locations, or None if none is known."""
        if self.is_avoided(start) or self.is_avoided(end):
            return None
        if start is end or (start.place and start.place is end.place):
            return STAYING
        ends = product(self._orbits_of(start), self._orbits_of(end))
        ways = [self.star_map.way(first, last, self._avoided) for first, last in ends]
        return min(filter(None, ways), key=attrgetter("estimate", "leg_count"), default=None)

    def passage(self, start: Hashable, end: Hashable) -> Passage | None:
        """Return the way between two locations as a clock takes it."""
        way = self.way(cast(LocationNode, start), cast(LocationNode, end))
        return way and Passage(way.estimate, way.jumps, way.distance is None)

    def is_avoided(self, node: LocationNode) -> bool:
        return node.system is not None and node.system.uex_id in self._avoided

    def why_no_way(self, *ends: LocationNode) -> str:
        """Return why there is no way between ends that are linked only through what is avoided."""
        for node, system in product(ends, self.avoid):
            if node.system and node.system.id == system.id:
                return f"{node.name} is in {system.name}, which is to be avoided."
        return f"No known way avoids {' and '.join(system.name for system in self.avoid)}."

    def _find_orbits(self, node: LocationNode) -> list[int]:
        """Return the orbits where a way may start or end. A system's are its jump points."""
        if node.kind == "star_system":
            return self.star_map.gates_of(node.uex_id)
        orbit = self.star_map.locate(
            node.orbit.uex_id if node.orbit else None, node.system.uex_id if node.system else None
        )
        return [] if orbit is None else [orbit]


@lru_cache(maxsize=1)
def shared_passages(
    star_map: StarMap, locations: Atlas, avoid: tuple[LocationNode, ...]
) -> Callable[[Hashable, Hashable], Passage | None]:
    """Return `Navigator.passage` with a cache that lasts as long as this map and this atlas.

    A plan needs one for each pair of its orbits, and nearly the same ones as the plan before.
    """
    return lru_cache(maxsize=200_000)(Navigator(avoid).passage)


def waypoint(node: LocationNode) -> Waypoint:
    return {
        "kind": node.kind,
        "uex_id": node.uex_id,
        "name": node.name,
        "system": node.system.name if node.system else None,
        "is_live": node.is_live,
    }


def waypoint_name(point: Waypoint) -> str:
    return placed(point["name"], point["system"]) + ("" if point["is_live"] else " (not live)")


def length_of(way: Way | None) -> Length:
    if way and way.distance is not None:
        return {"distance_gm": from_parts(way.distance), "estimated_gm": None}
    estimate = from_parts(way.estimate) if way and way.estimate else None
    return {"distance_gm": None, "estimated_gm": estimate}
