"""Judging what a reply lacks: keys, rows, and records that can be stored."""

from functools import reduce
from operator import or_
from urllib.parse import urlencode

from django.db.models import Count, Q

from etl.engine.gate import ALWAYS_ALLOWED, PATIENCE, Gate, is_too_many
from etl.engine.parse import KeyChanges, Parsed, listed
from etl.engine.results import Reason
from etl.engine.step import Column
from etl.engine.values import Values
from etl.uex.source import Query


def check_keys(gate: Gate, keys: KeyChanges) -> list[Column]:
    """Keep stored values whose key UEX has dropped, until the operator accepts that it has gone.

    Return the columns that go without from now on.
    """
    if not keys.lost:
        return []
    # A required column cannot be erased, so its values stay whatever the operator decides.
    values = [
        gate.change(column, row, {column.name: None})._replace(is_erased=not column.required)
        for row in map(gate.stored.named, gate.current.values())
        for column in keys.lost
        if row[column.name]
    ]
    cause = f"UEX no longer sends {listed(keys.lost_keys)}"
    row_ids = list(dict.fromkeys(value.row_id for value in values))
    if not gate.holds(Reason.DROPPED_KEY, cause, row_ids, values=values):
        return keys.give_up()
    gate.result.is_rejected = gate.step.has_reports  # Old figures must not pass for a new report.
    return []


class MissingRows:
    """The missing rows are the current ones for which a reply has no usable record."""

    def __init__(self, gate: Gate, parsed: Parsed, unmapped: set[int]) -> None:
        self.gate, self.parsed = gate, parsed
        self.absent: list[Values] = []  # UEX does not list them.
        self.refused: list[Values] = []  # UEX lists them, in records that cannot be stored.
        # Refused too, and to be retired: they stood on a retired row or on a deleted mapping.
        self.unsupported: list[Values] = []
        for identity, stored in gate.current.items():
            if identity in parsed.rows:
                continue
            row = gate.stored.named(stored)
            is_unplaced = identity in parsed.unplaced
            if not is_unplaced and identity not in parsed.malformed:
                self.absent.append(row)
            elif row.get("uex_id") in unmapped or (is_unplaced and gate.is_orphan(row)):
                self.unsupported.append(row)
            else:
                self.refused.append(row)

    def check_nothing_usable(self) -> list[Values]:
        """Judge a reply that gave no row, and return the absent rows to retire."""
        gate, skipped = self.gate, self.parsed.skipped
        reason = Reason.REFUSED if skipped else Reason.EMPTY
        cause = "Every record was refused" if skipped else "UEX's reply was empty"
        if gate.holds(reason, cause, [row["id"] for row in self.absent + self.refused]):
            gate.result.absent_since = gate.precedent.absent_since
            return []
        return self.absent

    def check_refused(self) -> None:
        """Hold a reply with many refused records, since each leaves its row as it was."""
        gate = self.gate
        memory, row_ids = gate.result.memory, [row["id"] for row in self.refused]
        memory.refused = min(memory.refused, len(row_ids))
        if not is_too_many(len(row_ids) - memory.refused, len(gate.current)):
            return
        if not gate.holds(Reason.REFUSED, "Over a fifth of the records were refused", row_ids):
            memory.refused = len(row_ids)

    def check_absent(self, silent: list[Query]) -> list[Values]:
        """Return the absent rows to retire. `silent` are the calls that came back empty."""
        gate, now = self.gate, self.gate.result.now
        doubtful = [row for row in self.absent if not gate.is_orphan(row)]
        # Every clock is kept, in case the reply is rejected. A row's goes when the row is retired.
        clocks = {row["id"]: gate.precedent.absent_since.get(row["id"], now) for row in doubtful}
        gate.result.absent_since = clocks
        waiting = {row_id for row_id, since in clocks.items() if now - since < PATIENCE}
        held: set[str] = set()

        def hold(reason: Reason, cause: str, row_ids: set[str]) -> None:
            since = min((clocks[row_id] for row_id in row_ids), default=None)
            if cause and gate.holds(reason, cause, sorted(row_ids), since=since):
                held.update(row_ids)

        calls, unanswered = self.lost_with_calls(silent, doubtful)
        cause = f"UEX sent nothing for {listed(calls)}"
        if is_too_many(len(unanswered), len(gate.current)):
            hold(Reason.EMPTY, cause, unanswered)
        else:
            hold(Reason.PART_EMPTY, cause, unanswered & waiting)
        if others := waiting - unanswered:
            hold(Reason.MANY, self.why_too_many(others), others)
        return [row for row in self.absent if row["id"] not in held]

    def lost_with_calls(self, silent: list[Query], rows: list[Values]) -> tuple[set[str], set[str]]:
        """Return the silent calls that had more than a few rows, and the ids of those rows."""
        calls, row_ids = set(), set()
        for query in silent:
            lost = [row["id"] for row in rows if self.could_list(query, row)]
            if len(lost) > ALWAYS_ALLOWED:
                calls.add(urlencode(query))
                row_ids.update(lost)
        return calls, row_ids

    def could_list(self, query: Query, row: Values) -> bool:
        """Return whether that call could have listed the row, as far as its columns tell."""
        for key, uex_id in query.items():
            column = self.gate.step.columns_by_key.get(key)
            if column and row[column.name] != self.gate.lookup.ids(column.target).get(uex_id):
                return False
        return True

    def why_too_many(self, row_ids: set[str]) -> str:
        """Return why losing these rows is too much at once, or "" if it is not."""
        if is_too_many(len(row_ids), len(self.gate.current)):
            return "Over a fifth of the table is missing"
        for model, keys in self.gate.step.dependants.items():
            hanging = reduce(or_, (Q((f"{key}__in", row_ids)) for key in keys))
            counts = model.objects.current().aggregate(
                part=Count("id", filter=hanging), whole=Count("id")
            )
            if is_too_many(**counts):
                table = model._meta.verbose_name_plural
                return f"{counts['part']:,} of {counts['whole']:,} {table} refer to what is missing"
        return ""
