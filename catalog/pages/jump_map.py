"""A star system's jump connections, drawn around it."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import cos, sin, tau
from typing import ClassVar

from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpRequest

from catalog.models import JumpPoint, StarSystem
from catalog.pages.links import Links
from catalog.queries.kinds import named
from toolkit.pages.display import badge, link
from toolkit.pages.widgets import Table, Widget
from toolkit.permissions import may_view

Point = tuple[int, int]
REACH_X, REACH_Y = 220, 100  # The radii of the ellipse that the neighbours sit on.
CLEARANCE, OFFSET = 24, 5  # How far an arrow keeps from a star, and from the line between two.


@dataclass(frozen=True)
class Star:
    system: StarSystem
    at: Point
    url: str


@dataclass(frozen=True)
class Arrow:
    jump: JumpPoint
    start: Point
    end: Point


@dataclass(frozen=True)
class JumpMap:
    template: ClassVar[str] = "parts/jump_map.html"

    stars: list[Star]  # The system itself comes first.
    arrows: list[Arrow]

    @property
    def view_box(self) -> str:
        heights = [star.at[1] for star in self.stars]
        return f"-300 {min(heights) - 44} 600 {max(heights) - min(heights) + 88}"


def jump_widgets(request: HttpRequest, system: StarSystem, links: Links) -> Iterator[Widget]:
    if not may_view(request, JumpPoint):
        return
    touching = Q(star_system_origin=system) | Q(star_system_destination=system)
    ends = ["star_system_origin", "star_system_destination", "entry_orbit", "exit_orbit"]
    jumps = list(
        JumpPoint.objects.browsable().filter(touching).select_related(*ends).order_by(Lower("name"))
    )
    if jumps:
        yield jump_map(system, jumps, links)
    rows = [
        (
            link(links.record(JumpPoint, j.pk), j),
            links.to(named(j.entry_orbit)),
            links.to(named(j.exit_orbit)),
            j.size,
            badge("synthetic", "warn") if j.is_synthetic else "UEX",
        )
        for j in jumps
    ]
    columns = ["Jump", "Entry", "Exit", "Size", "Source"]
    yield Table("Jumps", columns, rows, empty="No jump to or from this system is known.")


def jump_map(system: StarSystem, jumps: list[JumpPoint], links: Links) -> JumpMap:
    ways = [
        (jump, origin, destination)
        for jump in jumps
        if (origin := jump.star_system_origin)
        and (destination := jump.star_system_destination)
        and origin != destination
    ]
    neighbours = dict.fromkeys(end for _, *ends in ways for end in ends if end != system)
    places = {system: (0, 0)}
    for position, neighbour in enumerate(neighbours):
        angle = tau * position / len(neighbours)
        places[neighbour] = round(REACH_X * cos(angle)), round(REACH_Y * sin(angle))
    arrows = [Arrow(jump, *arrow_ends(places[origin], places[to])) for jump, origin, to in ways]
    stars = [Star(star, at, links.page(named(star))) for star, at in places.items()]
    return JumpMap(stars, arrows)


def arrow_ends(start: Point, end: Point) -> tuple[Point, Point]:
    """Return an arrow's ends: clear of both stars, and to one side so that the way back fits."""
    first, last = complex(*start), complex(*end)
    step = (last - first) / abs(last - first)
    first += step * complex(CLEARANCE, OFFSET)
    last += step * complex(-CLEARANCE, OFFSET)
    return (round(first.real), round(first.imag)), (round(last.real), round(last.imag))
