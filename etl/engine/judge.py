"""Deciding which stored rows a reply retires."""

from datetime import datetime, timedelta

from etl.engine.parse import Parsed
from etl.engine.results import Code, Finding, Severity
from etl.engine.step import Step
from etl.engine.tables import RETIRED_AT, Lookup, StoredRows
from etl.engine.values import Values
from etl.uex.source import Query

LARGEST_SHARE = 1 / 5
ALWAYS_ALLOWED = 5
PATIENCE = timedelta(hours=24)
Clocks = dict[str, datetime]  # Since when each held row has been absent.


class Retirement:
    """`rows` are the ones to retire, and `findings` tell of those held back."""

    def __init__(self, step: Step, lookup: Lookup, now: datetime, since: Clocks) -> None:
        self.step, self.lookup, self.now = step, lookup, now
        self.absent_since = since
        self.rows: list[Values] = []
        self.findings: list[Finding] = []

    def decide(
        self, stored: StoredRows, parsed: Parsed, empty: list[Query], *, allow: bool
    ) -> None:
        absent, current = [], 0
        for identity, row in stored.rows.items():
            if row[RETIRED_AT]:
                continue
            current += 1
            if identity in parsed.rows or identity in parsed.malformed:
                continue
            values = stored.named(row)
            if identity not in parsed.unplaced:
                absent.append(values)
            elif self._is_orphan(values):
                self.rows.append(values)

        if not allow:
            if not (parsed.rows or parsed.malformed or parsed.unplaced):
                self._hold(absent, Severity.ERROR, "UEX's reply was empty", "empty")
                return
            absent = self._answered_for(absent, empty)

        waiting = self._waiting([] if allow else absent, current)
        self.rows += [row for row in absent if row["id"] not in waiting]

    def _is_orphan(self, row: Values) -> bool:
        """Whether the row belongs to one that is retired, and so follows it."""
        return any(
            self.lookup.rows(column.target)[row[column.name]]["retired_at"]
            for column in self.step.parents
            if row[column.name]
        )

    def _answered_for(self, absent: list[Values], empty: list[Query]) -> list[Values]:
        """Leave out the rows of a call that came back empty, such as one item category's."""
        unanswered = {
            (column.name, self.lookup.ids(column.target).get(uex_id))
            for query in empty
            for key, uex_id in query.items()
            if (column := self.step.columns_by_key.get(key)) and column.is_reference
        }
        held = [row for row in absent if any(row[name] == target for name, target in unanswered)]
        self._hold(held, Severity.WARN, "Part of UEX's reply was empty", "empty")
        held_ids = {row["id"] for row in held}
        return [row for row in absent if row["id"] not in held_ids]

    def _waiting(self, absent: list[Values], current: int) -> set[str]:
        """The ids of absent rows that are too many to retire yet. Keeps their clocks."""
        since = self.absent_since
        held = [
            row
            for row in absent
            if self.now - since.get(row["id"], self.now) < PATIENCE and not self._is_orphan(row)
        ]
        if len(held) <= max(ALWAYS_ALLOWED, current * LARGEST_SHARE):
            held = []
        self._hold(held, Severity.ERROR, "Over a fifth of the table is missing", "many")
        self.absent_since = {row["id"]: since.get(row["id"], self.now) for row in held}
        return set(self.absent_since)

    def _hold(self, rows: list[Values], severity: Severity, cause: str, key: str) -> None:
        if rows:
            message = f"{cause}, so the retirement of {len(rows)} stored rows is held. "
            message += "Run sync_uex --allow-retire to let it through"
            message += "." if key == "empty" else ", or wait until they have been absent 24 hours."
            record = {"uex_ids": sorted(row.get("uex_id") or 0 for row in rows)[:1000]}
            value = str(len(rows))
            self.findings.append(
                Finding(Code.RETIREMENT_HELD, severity, message, key, value, record=record)
            )
