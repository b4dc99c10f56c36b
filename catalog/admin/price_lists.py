from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from unfold.paginator import InfinitePaginator

from catalog import models
from catalog.admin.labels import ADMIN
from catalog.admin.tables import CatalogAdmin
from catalog.pages.history import history_widgets
from catalog.queries.offers import MARKETS
from toolkit.pages.widgets import Widget

MARKET_OF = {market.model: market for market in MARKETS}


@admin.register(*(MARKET_OF.keys() - {models.CommodityPrice}))
class PriceAdmin(CatalogAdmin):
    menu = "Prices"
    ordering = ("-uex_id",)

    def __init__(self, model: Any, admin_site: admin.AdminSite) -> None:
        super().__init__(model, admin_site)
        market = MARKET_OF[model]
        prices = [f"price_{side}" for side in market.sides]
        self.columns = (market.goods, "terminal", *prices, "reported_at")
        self.search_fields = (market.goods, "terminal")


@admin.register(models.CommodityPrice)
class CommodityPriceAdmin(PriceAdmin):
    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        return history_widgets(request, row.commodity, ADMIN, row.terminal)


@admin.register(models.CommodityPriceHistory)
class HistoryAdmin(CatalogAdmin):
    menu = "Prices"
    columns = ("commodity", "terminal", "price_buy", "price_sell", "scu_buy", "reported")
    search_fields = ("commodity", "terminal")
    list_filter = ("reported_at",)
    ordering = ("-id",)
    # Counting millions of rows, or sorting them, would take seconds.
    paginator = InfinitePaginator
    sortable_by = ()

    @admin.display(description="reported (UTC)")
    def reported(self, row: models.CommodityPriceHistory) -> str:
        return f"{row.reported_at:%Y-%m-%d %H:%M}"
