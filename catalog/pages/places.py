"""What a location's page shows: where it is, what it has, and what lies in it and near it."""

from dataclasses import dataclass, replace
from typing import ClassVar

from django.http import HttpRequest
from django.utils.safestring import SafeString

from catalog.models import OrbitDistance
from catalog.pages.links import Links
from catalog.queries.atlas import LocationNode
from catalog.queries.distances import nearest_orbits
from catalog.queries.facilities import facility_label
from catalog.queries.filters import Where
from catalog.queries.kinds import LOCATIONS, named
from toolkit.columns import Column
from toolkit.pages.widgets import SideBySide, Table
from toolkit.permissions import may_view

MOST_CHILDREN = 200
ORBITS = "An orbit is a planet with its moons, or a Lagrange point. A Gm is a million km."


@dataclass(frozen=True)
class Facilities:
    template: ClassVar[str] = "parts/facilities.html"

    node: LocationNode

    def labels(self) -> list[str]:
        return sorted(map(facility_label, self.node.facilities))


def trail_of(node: LocationNode, links: Links) -> list[SafeString]:
    """Return links to what the node lies in, from its system inwards, with no name repeated."""
    return [*{each.name: links.to(each) for each in node.ancestors()}.values()]


def surroundings(request: HttpRequest, node: LocationNode, links: Links) -> SideBySide:
    """Return the tables of what lies in the node and of the orbits nearest to it."""
    tables = [children_table(request, node, links)]
    if node.orbit and may_view(request, OrbitDistance):
        rows = [
            (
                links.to(named(near.orbit)),
                near.orbit.star_system and links.to(named(near.orbit.star_system)),
                near.distance_gm,
            )
            for near in nearest_orbits(node.orbit.id)
        ]
        more_url = links.table(OrbitDistance, orbit_origin=node.orbit.id)
        tables.append(
            Table(
                "Nearest orbits",
                ["Orbit", "System", Column("Gm", align="right")],
                rows,
                more_url,
                notes=[ORBITS],
            )
        )
    return SideBySide(tables)


def children_table(request: HttpRequest, node: LocationNode, links: Links) -> Table:
    visible = {kind for kind, model in LOCATIONS.items() if may_view(request, model)}
    children = [child for child in node.children if child.kind in visible]
    rows = [
        (links.to(child), LOCATIONS[child.kind]._meta.verbose_name)
        for child in children[:MOST_CHILDREN]
    ]
    return Table("What is here", ["Name", "Kind"], rows, total=len(children))


def lacks_only_pads(node: LocationNode, where: Where) -> bool:
    """Return whether a pad filter drops the node only because its pads are unknown."""
    if not where.pad or where.admits(node):
        return False
    return node.may_land(where.pad) and replace(where, pad=None).admits(node)


def unknown_pads_note(count: int, noun: str) -> list[str]:
    subject, whose = (f"1 {noun} is", "its") if count == 1 else (f"{count:,} {noun}s are", "their")
    return [f"{subject} left out because UEX does not give {whose} pads."] if count else []
