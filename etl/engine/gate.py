"""What the checks of a reply share: raising a doubt, and deciding whether it holds.

A reply is judged as a whole, against what is stored, before anything is written. It can be wrong
by what it lacks (`absences.py`): then the rows that it lacks stay, and the rest is written. Or it
can be wrong by what it says (`contents.py`): then none of it is written.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from etl.engine.results import PASSES_IN_A_DAY, Doubt, Reason, StepResult, ValueChange
from etl.engine.step import Column, Identity
from etl.engine.tables import RETIRED_AT, Lookup, StoredRows
from etl.engine.values import Values

LARGEST_SHARE = 1 / 5
ALWAYS_ALLOWED = 5
PATIENCE = timedelta(hours=24)


@dataclass
class Precedent:
    """The precedent is what the step's last run held, and what the operator lets through."""

    doubts: dict[str, Doubt] = field(default_factory=dict)  # By reason.
    absent_since: dict[str, datetime] = field(default_factory=dict)  # By row id.
    allows_anything: bool = False


def is_too_many(part: int, whole: int) -> bool:
    return part > max(ALWAYS_ALLOWED, whole * LARGEST_SHARE)


class Gate:
    """A gate has the stored rows that a reply is judged against, and leaves doubts on `result`."""

    def __init__(
        self, stored: StoredRows, lookup: Lookup, precedent: Precedent, result: StepResult
    ) -> None:
        self.step, self.stored, self.lookup = stored.step, stored, lookup
        self.precedent, self.result = precedent, result

    @cached_property
    def current(self) -> dict[Identity, tuple[Any, ...]]:
        """Return the stored rows that are not retired.

        They are read on first use, by when the memory for a large reply's JSON is free again.
        """
        return {key: row for key, row in self.stored.rows.items() if not row[RETIRED_AT]}

    def holds(
        self,
        reason: Reason,
        cause: str,
        row_ids: list[str],
        *,
        since: datetime | None = None,
        values: Sequence[ValueChange] = (),
    ) -> bool:
        """Raise a doubt about these rows, if there are any, and return whether it stands."""
        if not row_ids:
            return False
        now, earlier = self.result.now, self.precedent.doubts.get(reason)
        since = since or (earlier.since if earlier else now)
        doubt = Doubt(reason, cause, row_ids, since, values=values)
        if reason in (Reason.DROPPED_KEY, Reason.BLANK):
            doubt.erased_keys = {value.key for value in values if value.is_erased}
        is_permitted = earlier is not None and earlier.is_allowed and earlier.covers(doubt)
        doubt.is_allowed = self.precedent.allows_anything or is_permitted
        has_lasted = reason in PASSES_IN_A_DAY and now - since >= PATIENCE
        doubt.stands = not (doubt.is_allowed or has_lasted)
        self.result.doubts.append(doubt)
        return doubt.stands

    def change(self, column: Column, old: Values, new: Values) -> ValueChange:
        """Return one column of a stored row and of its new version, as an operator reads them."""
        before, after = old[column.name], new[column.name]
        stored, sent = (self.lookup.readable(column, value) for value in (before, after))
        return ValueChange(old["id"], column.keys[0], stored, sent, bool(before and not after))

    def is_orphan(self, row: Values) -> bool:
        """Return whether the row belongs to one that is retired, and so follows it."""
        return self.points_at_retired(row, self.step.parents)

    def points_at_retired(self, row: Values, references: list[Column]) -> bool:
        return any(
            self.lookup.rows(column.target)[row[column.name]]["retired_at"]
            for column in references
            if row[column.name]
        )
