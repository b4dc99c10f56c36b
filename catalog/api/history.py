"""One commodity's price history, report by report and day by day."""

from datetime import date
from typing import Any

from django.http import HttpRequest
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from catalog.api.lookup import find
from catalog.models import Commodity, CommodityPriceHistory, Terminal
from catalog.queries.history import price_history, price_levels
from toolkit.api.formats import ListQuery, listed
from toolkit.api.paging import Paging, page
from toolkit.api.parameters import Key, Time
from toolkit.api.rows import schema_of
from toolkit.permissions import require_view

router = Router(tags=["prices"])
HISTORY = schema_of(CommodityPriceHistory, ())


class DayOfPrices(BaseModel, from_attributes=True):
    day: date
    buy: float | None = Field(description="The median of what terminals ask.")
    sell: float | None = Field(description="The median of what terminals pay.")
    best_buy: float | None = Field(description="The least that a terminal asks.")
    best_sell: float | None = Field(description="The most that a terminal pays.")


class Period(BaseModel):
    terminal: Key | None = None
    since: Time | None = Field(None, description="Reported at this time or later.")


def history_filters(request: HttpRequest, key: str, period: Period) -> dict[str, Any]:
    require_view(request, CommodityPriceHistory)
    commodity = find(Commodity, key, "key", source="path")
    terminal = find(Terminal, period.terminal, "terminal") if period.terminal else None
    return {"commodity": commodity, "terminal": terminal, "since": period.since}


@router.get(
    "/commodities/{key}/history",
    response=HISTORY.page,
    operation_id="price_history",
    summary="Price history",
)
def history(
    request: HttpRequest, key: Path[Key], period: Query[Period], paging: Query[Paging]
) -> Any:
    """List each stored report of the commodity's prices, oldest first."""
    rows = price_history(**history_filters(request, key, period))
    return page(request, rows, ("reported_at", "id"), HISTORY, paging)


@router.get(
    "/commodities/{key}/daily-prices",
    response=list[DayOfPrices],
    operation_id="daily_prices",
    summary="Daily prices",
)
def daily(
    request: HttpRequest, key: Path[Key], period: Query[Period], query: Query[ListQuery]
) -> Any:
    """List the median and the best price at the end of each day, in UTC, that has a report.

    Each terminal counts at its last price, and corrected typing mistakes are left out. Without
    `terminal`, so are suspect prices and terminals that are not live, and before its first report
    a terminal counts at its first price.
    """
    days = price_levels(**history_filters(request, key, period), daily=True)
    return listed(query, "daily-prices", DayOfPrices, days)
