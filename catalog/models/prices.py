"""What terminals charge and pay, seen from the player's side. NULL means not traded."""

from typing import Any

from django.db import models
from django.db.models import Q

from catalog.models.base import CatalogRow, amount, number, numbers, published
from catalog.models.goods import Commodity, Item, Vehicle
from catalog.models.terminals import Terminal


def volume(label: str) -> "models.DecimalField[Any, Any]":
    return models.DecimalField(label, max_digits=20, decimal_places=2, default=0)


class Price(CatalogRow):
    uex_id = models.PositiveIntegerField("UEX id", unique=True)
    terminal = models.ForeignKey(Terminal, models.PROTECT)
    date_added = models.DateTimeField("added to UEX", null=True, blank=True)
    reported_at = models.DateTimeField("reported", null=True, blank=True)

    class Meta:
        abstract = True


class PriceOfCommodity(Price):
    BROWSABLE = Q(terminal__retired_at=None, commodity__retired_at=None)

    commodity = models.ForeignKey(Commodity, models.PROTECT)
    price_buy = amount("buy price")
    price_buy_avg = amount("average buy price")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.commodity} at {self.terminal}"


class StockFigures(models.Model):
    """The history keeps each change of these figures, and of the buy price."""

    price_sell = amount("sell price")
    scu_buy = volume("stock on offer (SCU)")
    scu_sell = volume("estimated capacity (SCU)")  # 0 is unknown, not "no demand".
    scu_sell_stock = volume("stock already held (SCU)")
    status_buy = number("stock level")  # From 1, out of stock, to 7.
    status_sell = number("fill level")  # From 1 to 7, full: no demand.

    class Meta:
        abstract = True


@published
class CommodityPrice(PriceOfCommodity, StockFigures):
    price_sell_avg = amount("average sell price")
    scu_buy_avg = volume("average stock on offer (SCU)")
    scu_sell_avg = volume("average capacity (SCU)")
    scu_sell_stock_avg = volume("average stock held (SCU)")
    container_sizes = numbers("box sizes")
    quality = number()

    class Meta:
        db_table = "station_commodity_prices"
        default_related_name = "prices"


@published
class CommodityPriceHistory(StockFigures):
    """Each row is one report of a price. Ids are not in time order, so go by `reported_at`."""

    commodity = models.ForeignKey(Commodity, models.PROTECT, db_index=False)
    terminal = models.ForeignKey(Terminal, models.PROTECT, db_index=False)
    price_buy = amount("buy price")
    reported_at = models.DateTimeField(
        "reported", help_text="When it was reported to UEX or, failing that, first seen here."
    )

    class Meta:
        db_table = "station_commodity_price_history"
        default_related_name = "price_history"
        verbose_name_plural = "commodity price history"
        indexes = [
            models.Index(
                name="history_of_pair", fields=["terminal", "commodity", "reported_at", "id"]
            ),
            models.Index(name="history_of_commodity", fields=["commodity", "reported_at"]),
            models.Index(name="history_by_time", fields=["reported_at", "id"]),
        ]

    def __str__(self) -> str:
        return f"{self.commodity} at {self.terminal}, {self.reported_at:%Y-%m-%d %H:%M}"


@published
class RawCommodityPrice(PriceOfCommodity):
    price_sell = amount("sell price")
    price_sell_avg = amount("average sell price")

    class Meta:
        db_table = "station_commodity_raw_prices"
        default_related_name = "raw_prices"
        verbose_name = "raw ore price"


@published
class FuelPrice(PriceOfCommodity):
    class Meta:
        db_table = "station_fuel_prices"
        default_related_name = "fuel_prices"


@published
class ItemPrice(Price):
    BROWSABLE = Q(terminal__retired_at=None, item__retired_at=None)

    item = models.ForeignKey(Item, models.PROTECT)
    price_buy = amount("buy price")
    price_sell = amount("sell price")

    class Meta:
        db_table = "station_item_prices"
        default_related_name = "item_prices"
        # By far the largest table, so the one where paging through recent changes needs help.
        indexes = [models.Index(name="item_prices_by_change", fields=["updated_at", "uex_id"])]

    def __str__(self) -> str:
        return f"{self.item} at {self.terminal}"


class PriceOfVehicle(Price):
    BROWSABLE = Q(terminal__retired_at=None, vehicle__retired_at=None)

    vehicle = models.ForeignKey(Vehicle, models.PROTECT)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.vehicle} at {self.terminal}"


@published
class VehiclePurchasePrice(PriceOfVehicle):
    price_buy = amount("buy price")

    class Meta:
        db_table = "station_vehicle_purchase_prices"
        default_related_name = "purchase_prices"


@published
class VehicleRentalPrice(PriceOfVehicle):
    price_rent = amount("rent")

    class Meta:
        db_table = "station_vehicle_rental_prices"
        default_related_name = "rental_prices"
