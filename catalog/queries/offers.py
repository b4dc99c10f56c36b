"""Where things are bought, sold and rented, and what they cost before."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal

from django.db.models import Avg, F, QuerySet
from django.db.models.functions import TruncDate

from catalog import models
from catalog.models import Commodity, CommodityPriceHistory, Item, Terminal, Vehicle
from catalog.models.prices import Price
from catalog.queries.filters import ANYWHERE, Where

Deal = Literal["buy", "sell", "rent"]  # What the player does.
DEALS: tuple[Deal, ...] = ("buy", "sell", "rent")


@dataclass(frozen=True)
class Market:
    name: str
    model: type[Price]
    goods: str  # The foreign key to what is traded.

    @property
    def deals(self) -> list[Deal]:
        return [deal for deal in DEALS if hasattr(self.model, f"price_{deal}")]


MARKETS = (
    Market("commodity", models.CommodityPrice, "commodity"),
    Market("raw ore", models.RawCommodityPrice, "commodity"),
    Market("fuel", models.FuelPrice, "commodity"),
    Market("item", models.ItemPrice, "item"),
    Market("vehicle", models.VehiclePurchasePrice, "vehicle"),
    Market("rental", models.VehicleRentalPrice, "vehicle"),
)


@dataclass(frozen=True)
class Offer:
    market: str
    terminal: Terminal  # With its star system loaded.
    price: Decimal
    scu: Decimal | None  # Stock to buy, or estimated capacity to sell into. None is unknown.
    reported_at: datetime | None


@dataclass(frozen=True)
class DailyPrice:
    day: date
    buy: Decimal | None
    sell: Decimal | None


def best_prices(
    goods: Commodity | Item | Vehicle, where: Where = ANYWHERE, *, limit: int | None = None
) -> dict[Deal, list[Offer]]:
    """The current offers for each deal, best first, and of equal ones the latest first."""
    offers: dict[Deal, list[Offer]] = {deal: [] for deal in DEALS}
    for market in MARKETS:
        if market.goods != goods._meta.model_name:
            continue
        rows = where.narrow(market.model.objects.browsable().filter(**{market.goods: goods}))
        latest_first = rows.order_by(F("reported_at").desc(nulls_last=True), "uex_id")
        for row in latest_first.select_related("terminal__star_system"):
            for deal in market.deals:
                if price := getattr(row, f"price_{deal}"):
                    scu = getattr(row, f"scu_{deal}", None)
                    scu = scu if deal == "buy" else scu or None
                    offers[deal].append(
                        Offer(market.name, row.terminal, price, scu, row.reported_at)
                    )
    return {
        deal: sorted(found, key=lambda offer: offer.price, reverse=deal == "sell")[:limit]
        for deal, found in offers.items()
    }


def traded_at(terminal: Terminal) -> dict[Market, QuerySet[Any]]:
    """The terminal's current prices in each market, by the name of what is traded."""
    return {
        market: market.model.objects.browsable()
        .filter(terminal=terminal)
        .select_related(market.goods)
        .order_by(f"{market.goods}__name", "uex_id")
        for market in MARKETS
    }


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
