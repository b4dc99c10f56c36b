"""Current prices, and the history of commodities' prices."""

from functools import partial

from django.db import connection

from catalog.models import (
    CommodityPrice,
    FuelPrice,
    ItemPrice,
    RawCommodityPrice,
    VehiclePurchasePrice,
    VehicleRentalPrice,
)
from etl.engine.results import StepResult
from etl.engine.step import Step
from etl.steps.cache_times import EACH_TICK, HALF_DAY

FIGURES = "price_buy, price_sell, scu_buy, scu_sell, scu_sell_stock, status_buy, status_sell"
EXTEND_HISTORY = f"""
INSERT INTO station_commodity_price_history (commodity_id, terminal_id, reported_at, {FIGURES})
SELECT commodity_id, terminal_id, coalesce(reported_at, updated_at), {FIGURES}
FROM (SELECT *, ROW({FIGURES}) AS figures FROM station_commodity_prices) price
WHERE updated_at = %s AND retired_at IS NULL AND figures IS DISTINCT FROM (
    SELECT ROW({FIGURES}) FROM station_commodity_price_history
    WHERE terminal_id = price.terminal_id AND commodity_id = price.commodity_id
    ORDER BY id DESC LIMIT 1
)
ORDER BY reported_at
"""


def extend_history(result: StepResult) -> None:
    if result.created or result.updated:
        with connection.cursor() as cursor:
            cursor.execute(EXTEND_HISTORY, [result.now])


reports = partial(Step, keys={"reported_at": "date_modified"}, logs_changes=False)

STEPS = [
    reports(CommodityPrice, "commodities_prices_all", EACH_TICK, derive=extend_history),
    reports(RawCommodityPrice, "commodities_raw_prices_all", EACH_TICK),
    reports(FuelPrice, "fuel_prices_all", EACH_TICK),
    reports(ItemPrice, "items_prices_all", HALF_DAY),
    reports(VehiclePurchasePrice, "vehicles_purchases_prices_all", HALF_DAY),
    reports(VehicleRentalPrice, "vehicles_rentals_prices_all", HALF_DAY),
]
