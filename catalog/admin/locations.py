from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from catalog import models
from catalog.admin.jump_map import jump_widgets
from catalog.admin.labels import located
from catalog.admin.offers import terminal_widgets
from catalog.admin.tables import CatalogAdmin
from catalog.queries.atlas import atlas
from catalog.queries.distances import nearest_orbits
from catalog.queries.facilities import facility_label
from catalog.queries.kinds import LOCATIONS
from toolkit.admin.display import list_url
from toolkit.admin.widgets import SideBySide, Table, Widget
from toolkit.permissions import may_view

MOST_CHILDREN = 200


class LocationAdmin(CatalogAdmin):
    menu = "Places"

    def page_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        context = super().page_context(request, row)
        if node := atlas().nodes.get(row.pk):
            # A planet's orbit bears its name, and once is enough.
            context["trail"] = [*{each.name: located(each) for each in node.ancestors()}.values()]
            context["facilities"] = sorted(map(facility_label, node.facilities))
            context["pads"] = node.pads
        return context

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        tables = [children_table(request, row)]
        node = atlas().nodes.get(row.pk)
        orbit_id = node.orbit.id if node and node.orbit else None
        if orbit_id and may_view(request, models.OrbitDistance):
            near = [(n.orbit, n.orbit.star_system, n.distance_gm) for n in nearest_orbits(orbit_id)]
            more = list_url(models.OrbitDistance, orbit_origin=orbit_id)
            tables.append(Table("Nearest orbits", ["Orbit", "System", ">Gm"], near, more))
        yield SideBySide(tables)


def children_table(request: HttpRequest, row: Any) -> Table:
    node = atlas().nodes.get(row.pk)
    visible = {kind for kind, model in LOCATIONS.items() if may_view(request, model)}
    children = [child for child in node.children if child.kind in visible] if node else []
    rows = [
        (located(child), LOCATIONS[child.kind]._meta.verbose_name)
        for child in children[:MOST_CHILDREN]
    ]
    cut = f" (the first {MOST_CHILDREN} of {len(children):,})" if len(rows) < len(children) else ""
    return Table(f"What is here{cut}", ["Name", "Kind"], rows)


@admin.register(models.StarSystem)
class StarSystemAdmin(LocationAdmin):
    columns = ("name", "code", "faction", "jurisdiction", "is_available_live", "uex_id")
    ordering = ("-is_available_live", "name", "uex_id")

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        if may_view(request, models.JumpPoint):
            yield from jump_widgets(row)
        yield from super().widgets(request, row)


@admin.register(models.Orbit)
class OrbitAdmin(LocationAdmin):
    columns = ("name", "code", "star_system", "is_available_live", "uex_id")


@admin.register(models.Planet)
class PlanetAdmin(LocationAdmin):
    columns = ("name", "star_system", "orbit", "is_available_live", "uex_id")


@admin.register(models.Moon)
class MoonAdmin(LocationAdmin):
    columns = ("name", "star_system", "parent_planet", "is_available_live", "uex_id")


@admin.register(models.City, models.SpaceStation, models.Outpost, models.Poi)
class PlaceAdmin(LocationAdmin):
    columns = ("name", "star_system", "orbit", "moon", "pad_types", "is_available_live", "uex_id")


@admin.register(models.Terminal)
class TerminalAdmin(LocationAdmin):
    columns = ("name", "terminal_type", "star_system", "orbit", "is_available_live", "uex_id")
    list_filter = ("terminal_type",)

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        yield from terminal_widgets(request, row)
        yield from super().widgets(request, row)


@admin.register(models.JumpPoint)
class JumpPointAdmin(CatalogAdmin):
    menu = "Places"
    columns = ("name", "entry_orbit", "exit_orbit", "size", "is_synthetic", "is_available_live")


@admin.register(models.OrbitDistance)
class OrbitDistanceAdmin(CatalogAdmin):
    menu = "Places"
    columns = ("orbit_origin", "orbit_destination", "distance_gm", "game_version", "date_modified")
    search_fields = ("orbit_origin", "orbit_destination")
    ordering = ("orbit_origin__name", "distance_gm")
