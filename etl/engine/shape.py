"""Noticing that UEX's records have gained or lost keys, and losing no values to it."""

from itertools import chain
from typing import Any

from etl.engine.findings import Code, Finding, Severity, storable
from etl.engine.rows import Row
from etl.engine.step import Step
from etl.engine.stored import Stored
from etl.uex.privacy import is_private
from etl.uex.source import SourceError

MOST_KEYS_NAMED = 20


class Shape:
    def __init__(self, step: Step, stored: Stored, records: list[Any], before: list[str]) -> None:
        self.stored, self.before = stored, set(before)
        keys = set(chain.from_iterable(record for record in records if isinstance(record, dict)))
        self.sent = {storable(key) for key in keys if not is_private(key)} or self.before
        self.lost = [
            column
            for column in step.columns
            if self.sent.isdisjoint(column.keys) and not self.before.isdisjoint(column.keys)
        ]
        self.lost_keys = {key for column in self.lost for key in column.keys} & self.before
        if any(column.name in step.identity for column in self.lost):
            raise SourceError(f"UEX changed shape: no record has {listed(self.lost_keys)}.")
        self.held = self.lost
        if any(column.is_reference for column in self.lost):
            # Rules fill the columns that UEX does not send from references, so hold those too.
            self.held = [column for column in step.columns if self.sent.isdisjoint(column.keys)]

    @property
    def known_keys(self) -> list[str]:
        """What the next run compares with. A lost key stays known, so its values stay held."""
        return sorted(self.sent | self.lost_keys)

    def hold_lost_values(self, row: Row) -> None:
        if self.held and (before := self.stored.version_of(row.values)):
            for column in self.held:
                if row.record.keys().isdisjoint(column.keys):  # Else a mapping gives it.
                    row[column.name] = before[column.name]

    def findings(self) -> list[Finding]:
        added, dropped = self.sent - self.before, self.before - self.sent
        if not self.before or not (added or dropped):
            return []
        parts = [f"now sends {listed(added)}"] * bool(added)
        parts += [f"no longer sends {listed(dropped)}"] * bool(dropped)
        message = f"UEX changed shape: it {' and '.join(parts)}."
        if self.lost:
            message += f" The stored values of {listed(self.lost_keys)} are kept as they were."
        severity = Severity.WARN if self.lost else Severity.INFO
        record = {"added": sorted(added), "dropped": sorted(dropped)}
        return [Finding(Code.SHAPE_CHANGED, severity, message, value=message, record=record)]


def listed(keys: set[str]) -> str:
    names = [key[:100] for key in sorted(keys)]
    more = f" and {len(names) - MOST_KEYS_NAMED} more" * (len(names) > MOST_KEYS_NAMED)
    return ", ".join(names[:MOST_KEYS_NAMED]) + more
