"""The admin's tables of places, jumps and distances."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from catalog import models
from catalog.admin.labels import ADMIN, flags_of
from catalog.admin.tables import CatalogAdmin, size_rank
from catalog.pages.jump_map import jump_widgets
from catalog.pages.offers import terminal_widgets
from catalog.pages.places import Facilities, surroundings, trail_of
from catalog.pages.refineries import bonus_widgets
from catalog.queries.atlas import atlas
from catalog.queries.kinds import named
from toolkit.pages.widgets import Widget


class LocationAdmin(CatalogAdmin):
    menu = "Places"

    def page_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        context = super().page_context(request, row)
        if node := atlas().nodes.get(row.pk):
            context["trail"] = trail_of(node, ADMIN)
            context["headline"] = Facilities(node)
            context["flags"] = flags_of(row)
        return context

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        if node := atlas().nodes.get(row.pk):
            yield from bonus_widgets(request, node, ADMIN)
            yield surroundings(request, node, ADMIN)


@admin.register(models.StarSystem)
class StarSystemAdmin(LocationAdmin):
    columns = ("name", "code", "faction", "jurisdiction", "live", "uex_id")
    ordering = ("-is_available_live", "name", "uex_id")

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        yield from jump_widgets(request, row, ADMIN)
        yield from super().widgets(request, row)


@admin.register(models.Orbit)
class OrbitAdmin(LocationAdmin):
    columns = ("name", "code", "star_system", "live", "uex_id")


@admin.register(models.Planet)
class PlanetAdmin(LocationAdmin):
    columns = ("name", "star_system", "orbit", "live", "uex_id")


@admin.register(models.Moon)
class MoonAdmin(LocationAdmin):
    columns = ("name", "star_system", "parent_planet", "live", "uex_id")


@admin.register(models.City, models.SpaceStation, models.Outpost, models.Poi)
class PlaceAdmin(LocationAdmin):
    columns = ("name", "star_system", "orbit", "moon", "pad_types", "live", "uex_id")
    sort_keys = {"pad_types": size_rank("pad_types__contains")}


@admin.register(models.Terminal)
class TerminalAdmin(LocationAdmin):
    columns = ("name", "terminal_type", "star_system", "orbit", "live", "uex_id")
    list_filter = ("terminal_type",)

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        yield from terminal_widgets(request, named(row), ADMIN)
        yield from super().widgets(request, row)


@admin.register(models.JumpPoint)
class JumpPointAdmin(CatalogAdmin):
    menu = "Places"
    columns = ("name", "entry_orbit", "exit_orbit", "size", "is_synthetic", "live")
    sort_keys = {"size": size_rank("size")}


@admin.register(models.OrbitDistance)
class OrbitDistanceAdmin(CatalogAdmin):
    menu = "Places"
    columns = ("orbit_origin", "orbit_destination", "distance_gm", "game_version", "date_modified")
    search_fields = ("orbit_origin", "orbit_destination")
    ordering = ("orbit_origin__name", "distance_gm")
