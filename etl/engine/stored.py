"""The rows that a step's table holds before the step writes."""

from functools import cached_property
from typing import Any

from etl.engine.step import Identity, Step, picker
from etl.engine.table import Values, select

ID, RETIRED_AT = 0, 1  # Their places in a stored row, which is a tuple to save memory.


class Stored:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.names = ["id", "retired_at", *(column.name for column in step.columns)]

    @cached_property
    def rows(self) -> dict[Identity, tuple[Any, ...]]:
        """By identity. Synthetic rows have none, and are left out."""
        identified = {f"{name}__isnull": False for name in self.step.identity}
        identify = picker([self.names.index(name) for name in self.step.identity])
        rows = select(self.step.model.objects.filter(**identified), self.names)
        return {identify(row): row for row in rows}

    def version_of(self, values: Values) -> Values | None:
        """The stored row with the same identity."""
        row = self.rows.get(self.step.identify(values))
        return self.named(row) if row else None

    def named(self, row: tuple[Any, ...]) -> Values:
        return dict(zip(self.names, row, strict=True))
