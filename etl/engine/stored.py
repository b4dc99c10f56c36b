"""The rows that a step's table holds before the step writes."""

from functools import cached_property
from typing import Any

from etl.engine.step import Step
from etl.engine.table import Values, select


class Stored:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.names = ["id", "retired_at", *(column.name for column in step.columns)]

    @cached_property
    def rows(self) -> dict[tuple[Any, ...], tuple[Any, ...]]:
        """Each row as (id, retired_at, *columns), by identity. Synthetic rows have none."""
        identified = {f"{name}__isnull": False for name in self.step.identity}
        places = [self.names.index(name) for name in self.step.identity]
        rows = select(self.step.model.objects.filter(**identified), self.names)
        return {tuple([row[place] for place in places]): row for row in rows}

    def named(self, row: tuple[Any, ...]) -> Values:
        return dict(zip(self.names, row, strict=True))
