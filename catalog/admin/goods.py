from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from catalog.admin.history import history_widgets
from catalog.admin.offers import offer_widgets
from catalog.admin.tables import CatalogAdmin
from catalog.models import Category, Commodity, Item, Vehicle
from toolkit.admin.display import list_url
from toolkit.admin.widgets import Table, Widget

MOST_CHILDREN = 50


class GoodsAdmin(CatalogAdmin):
    menu = "Goods"
    children_title = "Variants"

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        yield from offer_widgets(request, row)
        children = [[child] for child in row.children.browsable().order_by("name")[:MOST_CHILDREN]]
        yield Table(self.children_title, ["Name"], children, list_url(self.model, parent=row.pk))
        yield from super().widgets(request, row)


@admin.register(Commodity)
class CommodityAdmin(GoodsAdmin):
    columns = ("name", "kind", "category", "buy_price_avg", "sell_price_avg", "is_available_live")
    search_fields = ("name", "kind")
    list_filter = (("category", admin.RelatedOnlyFieldListFilter), "kind")
    children_title = "Refined or made into"

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        yield from history_widgets(request, row)
        yield from super().widgets(request, row)


@admin.register(Vehicle)
class VehicleAdmin(GoodsAdmin):
    columns = ("name", "company", "scu", "container_sizes", "pad_type", "crew", "uex_id")
    search_fields = ("name", "company")
    list_filter = ("pad_type",)
    related = ("items",)


@admin.register(Item)
class ItemAdmin(GoodsAdmin):
    columns = ("name", "category", "company", "size", "uex_id")
    search_fields = ("name", "category", "company")
    list_filter = ("category__section",)


@admin.register(Category)
class CategoryAdmin(CatalogAdmin):
    menu = "Goods"
    columns = ("name", "section", "type", "uex_id")
    search_fields = ("name", "section")
    list_filter = ("type", "section")
    related = ("items", "commodities")
