"""What a commodity cost before."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from django.db.models import Avg, QuerySet
from django.db.models.functions import TruncDate

from catalog.models import Commodity, CommodityPriceHistory, Terminal


@dataclass(frozen=True)
class DailyPrice:
    day: date
    buy: Decimal | None
    sell: Decimal | None


def price_history(
    commodity: Commodity, *, terminal: Terminal | None = None, since: datetime | None = None
) -> QuerySet[CommodityPriceHistory]:
    """Each change of price or stock, oldest first."""
    rows = commodity.price_history.order_by("reported_at", "id")
    rows = rows.filter(terminal=terminal) if terminal else rows
    return rows.filter(reported_at__gte=since) if since else rows


def daily_prices(history: QuerySet[CommodityPriceHistory]) -> list[DailyPrice]:
    """The mean of the prices reported on each day that has a report."""
    days = history.values_list(TruncDate("reported_at")).order_by(TruncDate("reported_at"))
    return [DailyPrice(*row) for row in days.annotate(Avg("price_buy"), Avg("price_sell"))]
