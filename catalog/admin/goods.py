"""The admin's tables of commodities, ships and items."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models.functions import Lower
from django.http import HttpRequest

from catalog.admin.filters import InCategory
from catalog.admin.labels import ADMIN
from catalog.admin.tables import CatalogAdmin, size_rank
from catalog.models import Category, CategoryAttribute, Commodity, Item, ItemAttribute, Vehicle
from catalog.pages.goods import family_widgets, ship_figures
from catalog.pages.history import history_widgets
from catalog.pages.offers import offer_widgets
from catalog.pages.refineries import refinery_widgets
from catalog.queries.kinds import named
from catalog.queries.specs import crew_of
from toolkit.admin.sorting import first_number
from toolkit.pages.display import list_url, shown
from toolkit.pages.widgets import Table, Widget

MOST_VARIANTS = 50


class GoodsAdmin(CatalogAdmin):
    menu = "Goods"

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        yield from offer_widgets(request, named(row), ADMIN)
        variants = row.children.browsable().order_by(Lower("name"))
        rows = [[variant] for variant in variants[:MOST_VARIANTS]]
        total = variants.count() if len(rows) == MOST_VARIANTS else 0
        yield Table("Variants", ["Name"], rows, list_url(self.model, parent=row.pk), total=total)
        yield from super().widgets(request, row)


@admin.register(Commodity)
class CommodityAdmin(CatalogAdmin):
    menu = "Goods"
    columns = ("name", "kind", "category", "buy_price_avg", "sell_price_avg", "live")
    search_fields = ("name", "kind")
    list_filter = (InCategory, "kind")

    def facts(self, row: Any) -> Iterator[tuple[str, Any]]:
        # UEX makes some ores the child of their metal, so "parent" would mislead.
        return (fact for fact in super().facts(row) if fact[0] != "parent")

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        yield from history_widgets(request, row, ADMIN)
        refineries = refinery_widgets(request, row, ADMIN)
        yield from offer_widgets(request, named(row), ADMIN, below=refineries)
        yield from family_widgets(row, ADMIN)


@admin.register(Vehicle)
class VehicleAdmin(GoodsAdmin):
    columns = ("name", "company", "scu", "container_sizes", "pad_type", "crew_size", "uex_id")
    search_fields = ("name", "company")
    sort_keys = {"pad_type": size_rank("pad_type")}
    list_filter = ("pad_type",)
    related = ("items",)

    @admin.display(description="crew", ordering=first_number("crew"))
    def crew_size(self, ship: Vehicle) -> str:
        return shown(crew.text if (crew := crew_of(ship)) else None)

    def facts(self, row: Any) -> Iterator[tuple[str, Any]]:
        # The headline has the crew, in words.
        return (fact for fact in super().facts(row) if fact[0] != "crew")

    def page_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        return super().page_context(request, row) | {"headline": ship_figures(row)}


@admin.register(Item)
class ItemAdmin(GoodsAdmin):
    columns = ("name", "category", "company", "size", "uex_id")
    search_fields = ("name", "category", "company")
    sort_keys = {"size": first_number("size")}
    list_filter = ("category__section",)
    related = ("attributes",)


@admin.register(Category)
class CategoryAdmin(CatalogAdmin):
    menu = "Goods"
    columns = ("name", "section", "type", "uex_id")
    search_fields = ("name", "section")
    list_filter = ("type", "section")
    related = ("items", "commodities", "attributes")


@admin.register(CategoryAttribute)
class CategoryAttributeAdmin(CatalogAdmin):
    columns = ("name", "category", "is_lower_better", "uex_id")
    search_fields = ("name", "category")
    related = ("item_attributes",)


@admin.register(ItemAttribute)
class ItemAttributeAdmin(CatalogAdmin):
    menu = "Goods"
    columns = ("name", "item", "value", "unit", "uex_id")
    search_fields = ("name", "item")
    sort_keys = {"value": first_number("value")}
