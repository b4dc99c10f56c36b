"""Writing the price history. A pair's reports are ordered by time, and then by id."""

from django.db import connection

from etl.engine.results import StepResult
from etl.engine.tables import LEEWAY

FIGURES = "price_buy, price_sell, scu_buy, scu_sell, scu_sell_stock, status_buy, status_sell"
# A pair gains a report that is no older than its last, differs from it, and is not there already.
ADD_CURRENT = f"""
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
    ORDER BY reported_at DESC, id DESC LIMIT 1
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


def extend_history(result: StepResult) -> None:
    """Add the prices that a sync has just written, inside its transaction."""
    if result.created or result.updated:
        times = {"written": result.updated_at, "credible": result.now + LEEWAY}
        with connection.cursor() as cursor:
            cursor.execute(ADD_CURRENT, times)
