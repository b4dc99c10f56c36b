"""When each table of prices was last synced, in one query, since every members' page asks."""

from typing import Any

from django.db import connection
from django.utils import timezone

from catalog.queries.market_status import PriceSync
from etl.steps import STEP_OF_MODEL
from etl.sync.status import GRACE

# A `many` hold only keeps the rows that a reply lacks. The prices that it has are written.
LAST_WRITTEN = """
SELECT name, (
    SELECT coalesce(completed_at, started_at) FROM station_etl_run_state
    WHERE step_name = name AND (status = 'completed' OR created + updated + unchanged > 0)
    ORDER BY id DESC LIMIT 1
), EXISTS (SELECT FROM station_etl_holds WHERE step_name = name AND reason <> 'many')
FROM unnest(%s::text[]) AS name
"""


def price_syncs(models: list[Any]) -> dict[Any, PriceSync]:
    """Return how each of these tables stands, leaving out those that have never been synced."""
    steps = {STEP_OF_MODEL[model].name: STEP_OF_MODEL[model] for model in models}
    with connection.cursor() as cursor:
        cursor.execute(LAST_WRITTEN, [list(steps)])
        found = [(steps[name], at, is_held) for name, at, is_held in cursor.fetchall() if at]
    now = timezone.now()
    return {
        step.model: PriceSync(at, is_held, is_overdue=now > at + step.fresh_for + GRACE)
        for step, at, is_held in found
    }
