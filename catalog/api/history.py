"""What a commodity cost before."""

from datetime import date
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from catalog.api.lookup import find
from catalog.models import Commodity, CommodityPriceHistory, Terminal
from catalog.queries.history import daily_prices, price_history
from toolkit.api.paging import Paging, page
from toolkit.api.parameters import Key, Time
from toolkit.api.rows import schema_of
from toolkit.permissions import require_view

router = Router(tags=["prices"])
HISTORY = schema_of(CommodityPriceHistory, ())


class DayOfPrices(BaseModel, from_attributes=True):
    day: date
    buy: float | None
    sell: float | None


class Period(BaseModel):
    terminal: Key | None = None
    since: Time | None = Field(None, description="Reported at this time or later.")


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
    response=list[DayOfPrices],
    operation_id="daily_prices",
    summary="Daily prices",
)
def daily(request: HttpRequest, key: Path[Key], period: Query[Period]) -> Any:
    """The mean of the prices reported on each day, in UTC, that has a report."""
    return daily_prices(history_of(request, key, period))
