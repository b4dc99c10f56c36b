"""What a commodity cost before."""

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


def asked_for(request: HttpRequest, key: str, period: Period) -> dict[str, Any]:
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
    """Each stored report, in the order in which they were made."""
    rows = price_history(**asked_for(request, key, period))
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
    """At the end of each day, in UTC, that has a report, over each terminal's last price.
    Slipped digits that were corrected do not count. Without `terminal`, nor do suspect prices and
    terminals that are not live, and a terminal counts at its first price before its first report.
    """
    days = price_levels(**asked_for(request, key, period), daily=True)
    return listed(query, "daily-prices", DayOfPrices, days)
