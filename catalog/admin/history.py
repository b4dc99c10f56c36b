"""The chart of a commodity's past prices."""

from collections.abc import Iterator
from datetime import timedelta

from django.http import HttpRequest

from catalog.models import Commodity, CommodityPriceHistory, Terminal
from catalog.queries.history import daily_prices, price_history
from toolkit.admin.display import list_url
from toolkit.admin.widgets import Chart, Widget
from toolkit.permissions import may_view

CHARTED = timedelta(days=365)


def history_widgets(
    request: HttpRequest, commodity: Commodity, terminal: Terminal | None = None
) -> Iterator[Widget]:
    latest = (
        may_view(request, CommodityPriceHistory)
        and price_history(commodity, terminal=terminal).last()
    )
    if not latest:
        return
    history = price_history(commodity, terminal=terminal, since=latest.reported_at - CHARTED)
    reported = {price.day: price for price in daily_prices(history)}
    first, last = min(reported), max(reported)
    days = [first + timedelta(days=passed) for passed in range((last - first).days + 1)]
    series = {
        deal.title(): [getattr(reported.get(day), deal, None) for day in days]
        for deal in ("buy", "sell")
    }
    at_terminal = {"terminal": terminal.pk} if terminal else {}
    yield Chart(
        "Price history",
        "line",
        [day.isoformat() for day in days],
        {name: prices for name, prices in series.items() if any(prices)},
        "The mean of the prices reported each day, in aUEC, for up to a year.",
        list_url(CommodityPriceHistory, commodity=commodity.pk, **at_terminal),
    )
