"""Current prices."""

from datetime import timedelta
from typing import Any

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
from etl.engine.tables import Lookup
from etl.history.writer import extend_history
from etl.steps.cache_times import EACH_TICK, HALF_DAY

DATE_KEYS = {"reported_at": "date_modified", "date_added": "date_added"}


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
    """Return a step whose rows are players' reports."""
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


def prices(model: Any, endpoint: str, fresh_for: timedelta) -> Step:
    """Return a step whose rows are prices, from which the history and the repricings follow."""

    def derive(result: StepResult) -> None:
        if model is CommodityPrice:
            extend_history(result)
        is_first_load = result.created == result.rows and not result.retired
        if (result.created or result.updated) and not is_first_load:
            from etl.steps.repricing import find_repricings  # Slow to import.

            find_repricings(model, result)

    return reports(model, endpoint, fresh_for, derive=derive)


STEPS = [
    prices(CommodityPrice, "commodities_prices_all", EACH_TICK),
    prices(RawCommodityPrice, "commodities_raw_prices_all", EACH_TICK),
    prices(FuelPrice, "fuel_prices_all", EACH_TICK),
    prices(ItemPrice, "items_prices_all", HALF_DAY),
    prices(VehiclePurchasePrice, "vehicles_purchases_prices_all", HALF_DAY),
    prices(VehicleRentalPrice, "vehicles_rentals_prices_all", HALF_DAY),
]
