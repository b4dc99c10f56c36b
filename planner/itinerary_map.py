"""An itinerary's small map. UEX gives no coordinates, so orbits stand in a ring, by system."""

from itertools import pairwise
from math import cos, hypot, pi, sin
from typing import NamedTuple

from planner.itinerary import PlannedItinerary

CENTRE, RADII = (180, 100), (118, 58)  # In the template's viewBox.
CLEARANCE = 11  # Between an arrow and the middle of a dot.
MOST_NAMED = 10  # More dots than this leave no room for names.


class MapDot(NamedTuple):
    x: int
    y: int
    label_x: int
    label_y: int
    name: str
    system: str
    stops: str  # Their numbers.
    is_start: bool


class MapArrow(NamedTuple):
    path: str
    is_jump: bool


class ItineraryMap(NamedTuple):
    dots: list[MapDot]
    arrows: list[MapArrow]


def itinerary_map(plan: PlannedItinerary) -> ItineraryMap | None:
    """Return the map of a plan, unless it has only two stops or never leaves one orbit."""
    start = plan["start"]
    points = [start, *plan["stops"]] if start else plan["stops"]
    places = [(each["system"] or "", each["orbit"] or each["name"]) for each in points]
    systems = [system for system, _ in places]
    ring = sorted(dict.fromkeys(places), key=lambda place: systems.index(place[0]))
    if len(ring) == 1 or len(plan["stops"]) <= 2:
        return None
    dots = {}
    for turn, (system, name) in enumerate(ring):
        angle = pi + 2 * pi * (turn + (0.5 if len(ring) > 2 else 0)) / len(ring)
        x, y = round(CENTRE[0] + RADII[0] * cos(angle)), round(CENTRE[1] + RADII[1] * sin(angle))
        numbers = [
            str(n or "start")
            for n, place in enumerate(places, 0 if start else 1)
            if place == (system, name)
        ]
        stops = ", ".join(numbers) if len(numbers) <= 4 else f"{', '.join(numbers[:3])}…"
        label = name.partition(" (")[0].replace(" Lagrange Point ", " L")
        shown = (label, system) if len(ring) <= MOST_NAMED else ("", "")
        label_at = round(x + 16 * cos(angle)), y - 25 if y < CENTRE[1] else y + 20
        dots[system, name] = MapDot(x, y, *label_at, *shown, stops, numbers[0] == "start")
    hops = dict.fromkeys((here, there) for here, there in pairwise(places) if here != there)
    arrows = [MapArrow(arc(dots[here], dots[there]), here[0] != there[0]) for here, there in hops]
    return ItineraryMap(list(dots.values()), arrows)


def arc(start: MapDot, end: MapDot) -> str:
    """Return a path that bows to its right, so that the way back does not lie on the way out."""
    length = hypot(end.x - start.x, end.y - start.y)
    dx, dy = (CLEARANCE * (b - a) / length for a, b in zip(start[:2], end[:2], strict=True))
    bend = (start.x + end.x) / 2 - dy, (start.y + end.y) / 2 + dx
    points = (start.x + dx, start.y + dy), bend, (end.x - dx, end.y - dy)
    return "M{} Q{} {}".format(*(f"{x:.0f},{y:.0f}" for x, y in points))
