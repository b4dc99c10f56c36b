"""Handing the prices that a sync has written to the catalog's rule for repriced goods."""

from typing import Any

from catalog.queries.offers import MARKETS, Market
from catalog.repricing import record_reports
from etl.engine.results import StepResult
from etl.engine.values import Values


def find_repricings(model: Any, result: StepResult) -> None:
    """Compare each written price with its predecessor, inside the step's transaction."""
    [market] = [market for market in MARKETS if market.model is model]
    goods = f"{market.goods}_id"
    same_offer = [
        (old, new)
        for old, new in result.updated_rows
        if (old[goods], old["terminal_id"]) == (new[goods], new["terminal_id"])
    ]
    record_reports(market, same_offer + with_predecessors(market, result.created_rows))


def with_predecessors(market: Market, created: list[Values]) -> list[tuple[Values, Values]]:
    """Pair each new row with the newest other row of its good and terminal, since UEX can list a
    price under a new id. A row that has none is paired with itself, and so has not moved."""
    goods = f"{market.goods}_id"
    others = market.model.objects.filter(
        **{f"{goods}__in": {row[goods] for row in created}},
        terminal_id__in={row["terminal_id"] for row in created},
        reported_at__isnull=False,
    ).exclude(pk__in=[row["id"] for row in created])
    newest: dict[tuple[str, str], Values] = {}
    for other in map(dict, others.order_by("reported_at").values()):
        newest[str(other[goods]), str(other["terminal_id"])] = other
    return [(newest.get((str(row[goods]), str(row["terminal_id"])), row), row) for row in created]
