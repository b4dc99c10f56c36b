"""Writing the price history. A pair's reports are ordered by time, and then by id."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import connection
from django.utils import timezone

from catalog.models import CommodityPriceHistory
from etl.engine.results import StepResult
from etl.engine.tables import LEEWAY
from etl.sync.lock import NAMESPACE, PRICE_HISTORY

# A sync and a backfill take turns, so that they cannot both add the same report.
TAKE_TURN = f"SELECT pg_advisory_xact_lock({NAMESPACE}, {PRICE_HISTORY})"
FIGURES = "price_buy, price_sell, scu_buy, scu_sell, scu_sell_stock, status_buy, status_sell"
# A pair gains a report that is no older than its last, differs from it, and is not there already.
# But figures that return when a mapping is changed or deleted are added again, since a report's
# last row is the one that counts.
ADD_CURRENT = f"""
INSERT INTO station_commodity_price_history (commodity_id, terminal_id, reported_at, {FIGURES})
SELECT commodity_id, terminal_id, at, {FIGURES}
FROM (
    SELECT *, coalesce(reported_at, updated_at) AS at, ROW({FIGURES}) AS figures
    FROM station_commodity_prices WHERE {{which}} AND retired_at IS NULL
) price LEFT JOIN LATERAL (
    SELECT reported_at AS last_at, ROW({FIGURES}) AS last_figures
    FROM station_commodity_price_history
    WHERE terminal_id = price.terminal_id AND commodity_id = price.commodity_id
      AND reported_at <= %(credible)s
    ORDER BY reported_at DESC, id DESC LIMIT 1
) last ON true
WHERE CASE
    WHEN last_at IS NULL THEN true
    WHEN at < last_at OR figures IS NOT DISTINCT FROM last_figures THEN false
    WHEN at > last_at OR uex_id = ANY(%(mapped)s::integer[]) THEN true
    ELSE NOT EXISTS (
        SELECT FROM station_commodity_price_history
        WHERE terminal_id = price.terminal_id AND commodity_id = price.commodity_id
          AND reported_at = at AND ROW({FIGURES}) IS NOT DISTINCT FROM figures
    )
END
ORDER BY at
"""
JUST_WRITTEN = "updated_at = %(written)s"
OF_PAIRS = """
(terminal_id, commodity_id) IN (SELECT * FROM unnest(%(terminals)s::uuid[], %(goods)s::uuid[]))
"""


def extend_history(result: StepResult) -> None:
    """Add the prices that a sync has just written, inside its transaction."""
    if result.created or result.updated:
        times = {"written": result.updated_at, "credible": result.now + LEEWAY}
        mapped = list(result.mapped_ids)
        with connection.cursor() as cursor:
            cursor.execute(TAKE_TURN)
            cursor.execute(ADD_CURRENT.format(which=JUST_WRITTEN), times | {"mapped": mapped})


def add_earlier_reports(reports: list[CommodityPriceHistory]) -> int:
    """Store the reports that the history lacks, inside the caller's transaction, and return how
    many rows it gained. A report is known by its terminal, its commodity and its time."""
    from catalog.repricing import rebuild_from_history  # Slow to import, and few syncs need it.

    with connection.cursor() as cursor:
        cursor.execute(TAKE_TURN)
        stored = CommodityPriceHistory.objects.filter(
            commodity__in={report.commodity_id for report in reports},
            reported_at__in={report.reported_at for report in reports},
        )
        lacking = {identity_of(report): report for report in reports}
        for identity in stored.values_list("reported_at", "terminal_id", "commodity_id"):
            lacking.pop(identity, None)
        if not lacking:
            return 0
        CommodityPriceHistory.objects.bulk_create(lacking[key] for key in sorted(lacking))
        # A sync passes over a price that repeats the last row. It may now follow another.
        _, terminals, goods = map(list, zip(*lacking, strict=True))
        pairs: dict[str, Any] = {"terminals": terminals, "goods": goods, "mapped": []}
        cursor.execute(
            ADD_CURRENT.format(which=OF_PAIRS), pairs | {"credible": timezone.now() + LEEWAY}
        )
        rebuild_from_history(set(goods))
        return len(lacking) + int(cursor.rowcount)


def identity_of(report: CommodityPriceHistory) -> tuple[datetime, UUID, UUID]:
    return report.reported_at, report.terminal_id, report.commodity_id
