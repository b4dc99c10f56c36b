"""The shortest way between two locations."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from catalog.models import Orbit, StarSystem
from catalog.queries.kinds import LOCATIONS
from catalog.queries.locations import PLACES, Atlas, LocationNode, atlas
from planner.answers import RouteLeg, RoutePlan, Waypoint
from planner.charts import current_chart
from planner.solver.routes import StarMap, Way, somewhere_in
from planner.solver.units import from_parts

STAYING = Way((), 0)


class Spot(NamedTuple):
    id: UUID
    waypoint: Waypoint
    orbit: int | None  # On the chart. None for a whole system, or what is not even in one.
    systems: set[int]  # Its own and its orbit's, which UEX may give differently.


def spots_of(chart: StarMap, kind: str, rows: QuerySet[Any]) -> list[Spot]:
    system = "" if kind == "star_system" else "star_system__"
    orbit = "uex_id" if kind in ("orbit", "star_system") else "orbit__uex_id"
    spots = []
    for row in rows.values(*{"id", "uex_id", "name", orbit, f"{system}uex_id", f"{system}name"}):
        own = row[f"{system}uex_id"]
        position = chart.locate(row[orbit], own) if system else None
        systems = set(filter(None, [own, chart.systems.get(position or 0)]))
        named = Waypoint(
            kind=kind, uex_id=row["uex_id"], name=row["name"], system=row[f"{system}name"]
        )
        spots.append(Spot(row["id"], named, position, systems))
    return spots


def spot_of(chart: StarMap, location: LocationNode) -> Spot:
    rows = LOCATIONS[location.kind].objects.filter(pk=location.id)
    return spots_of(chart, location.kind, rows)[0]


def way_between(
    chart: StarMap, known: Atlas, start: Spot, end: Spot, avoid: frozenset[int]
) -> Way | None:
    if (start.systems | end.systems) & avoid:
        return None
    if place_of(known, start) == place_of(known, end):
        return STAYING
    ways = (chart.way(a, b, avoid) for a, b in product(doors(chart, start), doors(chart, end)))
    return min(
        filter(None, ways),
        key=lambda way: (way.distance is None, way.distance or 0, len(way.legs)),
        default=None,
    )


def place_of(known: Atlas, spot: Spot) -> UUID:
    """A terminal's place, and anything else itself."""
    return next((each.id for each in known.ancestors(spot.id) if each.kind in PLACES), spot.id)


def doors(chart: StarMap, spot: Spot) -> list[int]:
    """The orbits where a route may start or end. For a whole system, those of its jump points."""
    if spot.waypoint["kind"] == "star_system":
        return chart.gates_of(spot.waypoint["uex_id"])
    return [] if spot.orbit is None else [spot.orbit]


def plan_route(
    origin: LocationNode, destination: LocationNode, avoid: Sequence[LocationNode] = ()
) -> RoutePlan:
    chart, known = current_chart(), atlas()
    start, end = spot_of(chart, origin), spot_of(chart, destination)
    plan: RoutePlan = {
        "from": start.waypoint,
        "to": end.waypoint,
        "distance_gm": None,
        "legs": [],
        "note": None,
    }
    if "star_system" in (origin.kind, destination.kind) and start.systems & end.systems:
        plan["note"] = "One is a whole star system, and the other is in it. Name a place."
    elif way := way_between(chart, known, start, end, frozenset(each.uex_id for each in avoid)):
        plan["distance_gm"] = gigametres(way.distance)
        plan["legs"] = legs_of(chart, way)
        plan["note"] = remark_on(way)
    elif way_between(chart, known, start, end, frozenset()):
        plan["note"] = why_unavoidable([start, end], avoid)
    else:
        plan["note"] = f"No live jump point is known to link {origin.name} to {destination.name}."
        for spot in (end, start):
            if not spot.systems:
                plan["note"] = f"UEX does not say where {spot.waypoint['name']} is."
    return plan


def gigametres(distance: int | None) -> int | float | None:
    return None if distance is None else from_parts(distance)


def legs_of(chart: StarMap, way: Way) -> list[RouteLeg]:
    ids = {orbit for leg in way.legs for orbit in (leg.start, leg.end)}
    orbits = spots_of(chart, "orbit", Orbit.objects.filter(uex_id__in=ids))
    named = {spot.orbit: spot.waypoint for spot in orbits}
    unplaced = StarSystem.objects.filter(uex_id__in=[chart.systems[id] for id in ids if id < 0])
    for spot in spots_of(chart, "star_system", unplaced):
        named[somewhere_in(spot.waypoint["uex_id"])] = spot.waypoint | {"name": "an unknown orbit"}
    return [
        {"from": named[start], "to": named[end], "kind": kind, "distance_gm": gigametres(distance)}
        for start, end, distance, kind in way.legs
    ]


def remark_on(way: Way) -> str | None:
    if not way.legs:
        return "They share a place or an orbit, which UEX counts as 0 Gm."
    if way.distance is None:
        return "UEX has no distance for part of this way, so its length is unknown."
    if any(leg.distance is None or leg.kind == "unlisted" for leg in way.legs):
        return "The total was reported from end to end, without saying by which way."
    return None


def why_unavoidable(ends: list[Spot], avoid: Sequence[LocationNode]) -> str:
    for spot, system in product(ends, avoid):
        if system.uex_id in spot.systems:
            return f"{spot.waypoint['name']} is in {system.name}, which is to be avoided."
    return f"No known way avoids {' and '.join(system.name for system in avoid)}."
