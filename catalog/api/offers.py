"""Where to buy, sell and rent, and what a commodity cost before."""

from datetime import date, datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from catalog.api.filters import WHERE_FILTERS, parameters_for, querying, where_in
from catalog.api.lookup import find
from catalog.api.resources import path_of
from catalog.models import Commodity, CommodityPriceHistory, Terminal
from catalog.queries.kinds import GOODS
from catalog.queries.offers import MARKETS, best_prices, daily_prices, price_history
from toolkit.api.paging import Paging, page
from toolkit.api.parameters import DEFAULT_PAGE, Key, Limit, Time
from toolkit.api.rows import Reference, schema_of
from toolkit.permissions import require_view

router = Router(tags=["prices"])
HISTORY = schema_of(CommodityPriceHistory, ())


class Shop(Reference):
    star_system: Reference | None


class Offer(BaseModel, from_attributes=True):
    market: str
    terminal: Shop
    price: float
    scu: float | None = Field(
        description="Stock to buy, or the buyer's whole capacity. Null is unknown."
    )
    reported_at: datetime | None


class BestPrices(BaseModel):
    buy: list[Offer]
    sell: list[Offer]
    rent: list[Offer]


class DailyPrice(BaseModel, from_attributes=True):
    day: date
    buy: float | None
    sell: float | None


class Best(BaseModel):
    limit: Limit = Field(DEFAULT_PAGE, description="Offers for each deal.")


class Period(BaseModel):
    terminal: Key | None = None
    since: Time | None = Field(None, description="Reported at this time or later.")


def add_best_prices(kind: str, model: Any) -> None:
    @router.get(
        f"{path_of(model)}/{{key}}/best-prices",
        response=BestPrices,
        operation_id=f"best_{kind}_prices",
        url_name=f"best_{kind}_prices",
        summary=f"Best prices of one {kind}",
    )
    @querying(parameters_for("OfferFilters", WHERE_FILTERS, Best))
    def best(request: HttpRequest, key: Path[Key], parameters: Any) -> Any:
        """Best first, from the player's side: `buy` is what the player pays."""
        require_view(request, model, *(market.model for market in MARKETS if market.goods == kind))
        goods = find(model, key, "key", source="path")
        return best_prices(goods, where_in(parameters), limit=parameters.limit)


for goods_kind, goods_model in GOODS.items():
    add_best_prices(goods_kind, goods_model)


def history_of(request: HttpRequest, key: str, period: Period) -> QuerySet[CommodityPriceHistory]:
    require_view(request, CommodityPriceHistory)
    commodity = find(Commodity, key, "key", source="path")
    terminal = find(Terminal, period.terminal, "terminal") if period.terminal else None
    return price_history(commodity, terminal=terminal, since=period.since)


@router.get(
    "/commodities/{key}/history",
    response=HISTORY.page,
    operation_id="price_history",
    summary="Price history",
)
def history(
    request: HttpRequest, key: Path[Key], period: Query[Period], paging: Query[Paging]
) -> Any:
    """Each change of price or stock, oldest first."""
    return page(request, history_of(request, key, period), ("reported_at", "id"), HISTORY, paging)


@router.get(
    "/commodities/{key}/daily-prices",
    response=list[DailyPrice],
    operation_id="daily_prices",
    summary="Daily prices",
)
def daily(request: HttpRequest, key: Path[Key], period: Query[Period]) -> Any:
    """The mean of the prices reported on each day, in UTC, that has a report."""
    return daily_prices(history_of(request, key, period))
