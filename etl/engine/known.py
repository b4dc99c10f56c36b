"""What the catalog holds when a step starts. Each table is read once, when first asked for."""

from collections.abc import Callable
from typing import Any, TypeVar

from etl.engine.columns import Model
from etl.engine.table import Values, select

Result = TypeVar("Result")


class Known:
    def __init__(self) -> None:
        self._results: dict[tuple[Any, ...], Any] = {}

    def once(self, query: Callable[..., Result], *arguments: Any) -> Result:
        if (query, *arguments) not in self._results:
            self._results[query, *arguments] = query(*arguments)
        result: Result = self._results[query, *arguments]
        return result

    def ids(self, model: Model) -> dict[int, str]:
        """The UUID of each current row, by UEX id."""
        return self.once(current_ids, model)

    def rows(self, model: Model) -> dict[str, Values]:
        """Each row's name and references, by UUID, retired rows included."""
        return self.once(summaries, model)

    def label(self, model: Model, row_id: str) -> str:
        row = self.rows(model)[row_id]
        return f"{row['name']} ({row['uex_id']})"


def current_ids(model: Model) -> dict[int, str]:
    return dict(select(model.objects.current(), ["uex_id", "id"]))


def summaries(model: Model) -> dict[str, Values]:
    wanted = ("id", "uex_id", "name", "retired_at", "is_available_live")
    names = [f.attname for f in model._meta.fields if f.name in wanted or f.is_relation]
    rows = (dict(zip(names, row, strict=True)) for row in select(model.objects.all(), names))
    return {row["id"]: row for row in rows}
