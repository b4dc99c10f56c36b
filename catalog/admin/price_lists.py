"""The lists of prices, which agree with the offers on a good's page."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from django.contrib import admin
from django.db.models import Case, F, QuerySet, TextField, When
from django.db.models.functions import Cast
from django.http import HttpRequest
from unfold.paginator import InfinitePaginator

from catalog import models
from catalog.admin.filters import row_meant
from catalog.admin.labels import ADMIN, liveness
from catalog.admin.tables import CatalogAdmin
from catalog.pages.history import history_widgets
from catalog.pages.offers import volume
from catalog.queries.kinds import GOODS
from catalog.queries.offers import MARKETS, Market, Side, best_prices
from catalog.queries.price_lists import is_offered, of_offer, verdicts_on
from toolkit.admin.filters import Choice, Choices
from toolkit.admin.pages import ListColumn, named_column
from toolkit.pages.display import NOTHING, badge, joined, shown
from toolkit.pages.widgets import Figures, Widget

MARKET_OF = {market.model: market for market in MARKETS}
COMMODITIES = MARKET_OF[models.CommodityPrice]
VOLUMES: dict[str, Side] = {"stock": "buy", "room": "sell"}


class OnSide(Choice):
    """This filter keeps the offers to buy or those to sell, and puts the best first."""

    title = parameter_name = "side"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        return [(side, f"Where to {side}") for side in model_admin.market.sides]

    def narrow(self, rows: QuerySet[Any], value: Side | None) -> QuerySet[Any]:
        if value is None:
            return rows
        market = MARKET_OF[rows.model]
        try:
            good = row_meant(GOODS[market.goods], self.request.GET.get(market.goods, ""))
        except ValueError:
            return rows  # The good's own filter says what is wrong.
        rows = rows.filter(is_offered(market, value, good.id if good else None))
        if good is None:
            return rows.order_by(f"-price_{value}" if value == "sell" else f"price_{value}")
        terminals = [offer.terminal.id for offer in best_prices(good)[value]]
        ranks = [When(terminal=terminal, then=rank) for rank, terminal in enumerate(terminals)]
        return rows.order_by(Case(*ranks)) if ranks else rows


def price_column(market: Market, side: Side) -> ListColumn:
    def cell(row: Any) -> str:
        verdict = row.verdicts.get((row.pk, side))
        reason = verdict and verdict.left_out
        caution = badge(reason, "warn") if reason not in (None, "not live") else ""
        return joined([shown(getattr(row, name)), caution])

    name = f"price_{side}"
    label = cast(Any, market.model._meta.get_field(name)).verbose_name
    return named_column(name, cell, label, name)


def volume_column(name: str) -> ListColumn:
    def cell(row: Any) -> str:
        verdict = row.verdicts.get((row.pk, side))
        return volume(verdict.scu, verdict.basis) if verdict else NOTHING

    side = VOLUMES[name]
    return named_column(name, cell, f"{name} (SCU)", of_offer(COMMODITIES, side, "scu"))


@admin.register(*(MARKET_OF.keys() - {models.CommodityPrice}))
class PriceAdmin(CatalogAdmin):
    menu = "Prices"
    ordering = ()  # `get_queryset` sets the order, so that a filter can change it.
    list_filter = (OnSide,)
    intro = (
        "Players pay the buy price and get the sell price. A badge beside a price says why plans "
        "leave it out, and the good's own page explains each badge."
    )

    def __init__(self, model: Any, admin_site: admin.AdminSite) -> None:
        super().__init__(model, admin_site)
        market = self.market = MARKET_OF[model]
        figures = [price_column(market, side) for side in market.sides]
        if market is COMMODITIES:
            figures += map(volume_column, VOLUMES)
        self.columns = (market.goods, "terminal", *figures, "live", "reported_at")
        self.search_fields = (market.goods, "terminal")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).order_by("-uex_id")

    def prepare(self, rows: Sequence[Any]) -> None:
        verdicts = verdicts_on(self.market, rows)
        for row in rows:
            row.verdicts = verdicts

    @admin.display(ordering="terminal__is_available_live")
    def live(self, row: models.Price) -> str:
        return liveness(row.terminal)

    def more_to_export(self) -> dict[str, Any]:
        return {"terminal.is_available_live": Cast(F("terminal__is_available_live"), TextField())}


@admin.register(models.CommodityPrice)
class CommodityPriceAdmin(PriceAdmin):
    def more_to_export(self) -> dict[str, Any]:
        volumes = {name: of_offer(COMMODITIES, side, "scu") for name, side in VOLUMES.items()}
        basis = {"room_basis": of_offer(COMMODITIES, "sell", "basis")}
        return super().more_to_export() | volumes | basis

    def page_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        self.prepare([row])
        figures = {}
        for name, side in VOLUMES.items():
            if (row.pk, side) in row.verdicts:
                figures[f"{side.title()} (aUEC)"] = price_column(COMMODITIES, side)(row)
                figures[f"{name.title()} (SCU)"] = volume_column(name)(row)
        return super().page_context(request, row) | {"headline": Figures(figures)}

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        return history_widgets(request, row.commodity, ADMIN, row.terminal)


@admin.register(models.CommodityPriceHistory)
class HistoryAdmin(CatalogAdmin):
    menu = "Prices"
    intro = (
        "Each line is one report of a price that Station has kept. The charts are drawn from these."
    )
    columns = ("commodity", "terminal", "price_buy", "price_sell", "scu_buy", "reported")
    search_fields = ("commodity", "terminal")
    list_filter = ("reported_at",)
    ordering = ("-reported_at", "-id")
    most_sorted = 250_000
    paginator = InfinitePaginator  # Counting millions of rows would take seconds.

    @admin.display(description="reported (UTC)", ordering="reported_at")
    def reported(self, row: models.CommodityPriceHistory) -> str:
        return f"{row.reported_at:%Y-%m-%d %H:%M}"
