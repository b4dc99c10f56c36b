"""Current prices, and the history of commodities' prices."""

from datetime import timedelta
from typing import Any

from django.db import connection

from catalog.models import (
    CommodityPrice,
    FuelPrice,
    ItemPrice,
    RawCommodityPrice,
    VehiclePurchasePrice,
    VehicleRentalPrice,
)
from etl.engine.parse import Draft
from etl.engine.results import Code, StepResult
from etl.engine.step import Step
from etl.engine.tables import LEEWAY, Lookup
from etl.steps.cache_times import EACH_TICK, HALF_DAY

FIGURES = "price_buy, price_sell, scu_buy, scu_sell, scu_sell_stock, status_buy, status_sell"
# A pair gains a report that is no older than its last, differs from it, and is not there already.
EXTEND_HISTORY = f"""
INSERT INTO station_commodity_price_history (commodity_id, terminal_id, reported_at, {FIGURES})
SELECT commodity_id, terminal_id, at, {FIGURES}
FROM (
    SELECT *, coalesce(reported_at, updated_at) AS at, ROW({FIGURES}) AS figures
    FROM station_commodity_prices WHERE updated_at = %(written)s AND retired_at IS NULL
) price LEFT JOIN LATERAL (
    SELECT reported_at AS last_at, ROW({FIGURES}) AS last_figures
    FROM station_commodity_price_history
    WHERE terminal_id = price.terminal_id AND commodity_id = price.commodity_id
      AND reported_at <= %(credible)s
    ORDER BY id DESC LIMIT 1
) last ON true
WHERE CASE
    WHEN last_at IS NULL THEN true
    WHEN at < last_at OR figures IS NOT DISTINCT FROM last_figures THEN false
    WHEN at > last_at THEN true
    ELSE NOT EXISTS (
        SELECT FROM station_commodity_price_history
        WHERE terminal_id = price.terminal_id AND commodity_id = price.commodity_id
          AND reported_at = at AND ROW({FIGURES}) IS NOT DISTINCT FROM figures
    )
END
ORDER BY at
"""
DATE_KEYS = {"reported_at": "date_modified", "date_added": "date_added"}


def extend_history(result: StepResult) -> None:
    if result.created or result.updated:
        times = {"written": result.updated_at, "credible": result.now + LEEWAY}
        with connection.cursor() as cursor:
            cursor.execute(EXTEND_HISTORY, times)


def take_newest_credible_date(row: Draft, lookup: Lookup) -> None:
    values, newest = row.values, None
    for name, key in DATE_KEYS.items():
        when = values[name]
        if when and when > lookup.latest_credible:
            row.warn(Code.FUTURE_DATE, f"{key} is in the future, on {when:%Y-%m-%d}", key)
        elif when and (newest is None or when > newest):
            newest = when
    values["reported_at"] = newest


def reports(model: Any, endpoint: str, fresh_for: timedelta, **options: Any) -> Step:
    """A step whose rows are players' reports."""
    return Step(
        model,
        endpoint,
        fresh_for,
        keys=DATE_KEYS,
        rules=(take_newest_credible_date,),
        prices=("price_buy", "price_sell", "price_rent"),
        logs_changes=False,
        **options,
    )


STEPS = [
    reports(CommodityPrice, "commodities_prices_all", EACH_TICK, derive=extend_history),
    reports(RawCommodityPrice, "commodities_raw_prices_all", EACH_TICK),
    reports(FuelPrice, "fuel_prices_all", EACH_TICK),
    reports(ItemPrice, "items_prices_all", HALF_DAY),
    reports(VehiclePurchasePrice, "vehicles_purchases_prices_all", HALF_DAY),
    reports(VehicleRentalPrice, "vehicles_rentals_prices_all", HALF_DAY),
]
