"""Judging a reply as a whole, against what is stored, before anything is written.

A reply can be wrong by what it lacks: then the rows that it lacks stay, and the rest is written.
Or it can be wrong by what it says: then none of it is written.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import reduce
from operator import or_
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count, Q

from etl.engine.parse import KeyChanges, Parsed, listed
from etl.engine.results import (
    PASSES_IN_A_DAY,
    Code,
    Doubt,
    Finding,
    Reason,
    Severity,
    StepResult,
    quoted,
)
from etl.engine.step import Column
from etl.engine.tables import RETIRED_AT, Lookup, StoredRows
from etl.engine.values import Values
from etl.uex.source import Query

LARGEST_SHARE = 1 / 5
ALWAYS_ALLOWED = 5
PATIENCE = timedelta(hours=24)
Update = tuple[Values, Values]  # A current row as it is stored, and as the reply has it.


@dataclass
class Precedent:
    """What the step's last run held, and what the operator lets through."""

    doubts: dict[str, Doubt] = field(default_factory=dict)  # By reason.
    absent_since: dict[str, datetime] = field(default_factory=dict)  # By row id.
    allows_anything: bool = False


def is_too_many(part: int, whole: int) -> bool:
    return part > max(ALWAYS_ALLOWED, whole * LARGEST_SHARE)


class Gate:
    """Each check leaves its doubts on `result`."""

    def __init__(
        self, stored: StoredRows, lookup: Lookup, precedent: Precedent, result: StepResult
    ) -> None:
        self.step, self.stored, self.lookup = stored.step, stored, lookup
        self.precedent, self.result = precedent, result
        self.current = {key: row for key, row in stored.rows.items() if not row[RETIRED_AT]}
        self.absent: list[Values] = []
        self.refused: list[Values] = []  # Rows that UEX lists, in records that cannot be stored.
        self.given_up: list[Column] = []  # Columns whose keys are accepted as gone.

    def holds(
        self, reason: Reason, cause: str, row_ids: list[str], since: datetime | None = None
    ) -> bool:
        """Raise a doubt about these rows, and say whether it stands."""
        if not row_ids:
            return False
        now, earlier = self.result.now, self.precedent.doubts.get(reason)
        doubt = Doubt(reason, cause, row_ids, since=since or (earlier.since if earlier else now))
        # Leave to let a hold through covers the rows that the operator was shown, and no more.
        has_leave = earlier and earlier.is_allowed and set(row_ids) <= set(earlier.row_ids)
        doubt.is_allowed = self.precedent.allows_anything or bool(has_leave)
        has_lasted = reason in PASSES_IN_A_DAY and now - doubt.since >= PATIENCE
        doubt.stands = not (doubt.is_allowed or has_lasted)
        self.result.doubts.append(doubt)
        return doubt.stands

    # What the reply lacks

    def check_keys(self, keys: KeyChanges) -> None:
        """Stored values outlast their key until the operator accepts that it has gone."""
        if not keys.lost:
            return
        rows = map(self.stored.named, self.current.values())
        filled = [row["id"] for row in rows if any(row[column.name] for column in keys.lost)]
        if self.holds(Reason.DROPPED_KEY, f"UEX no longer sends {listed(keys.lost_keys)}", filled):
            # Old figures must not pass for a new report.
            self.result.is_rejected = self.step.has_reports
        else:
            self.given_up = keys.give_up()

    def sort_out_unlisted(self, parsed: Parsed, unmapped: set[int]) -> list[Values]:
        """Note the rows that UEX does not list. Give those that go though it does list them:
        their record is refused, and they stood on a retired row or on a deleted mapping."""
        going = []
        for identity, stored in self.current.items():
            if identity in parsed.rows:
                continue
            row = self.stored.named(stored)
            is_unplaced = identity in parsed.unplaced
            if not is_unplaced and identity not in parsed.malformed:
                self.absent.append(row)
            elif row.get("uex_id") in unmapped or (is_unplaced and self.is_orphan(row)):
                going.append(row)
            else:
                self.refused.append(row)
        return going

    def check_nothing_usable(self, parsed: Parsed) -> list[Values]:
        """For a reply that gave no row. Gives the absent rows to retire."""
        at_stake = self.absent + self.refused
        reason = Reason.REFUSED if parsed.skipped else Reason.EMPTY
        cause = "Every record was refused" if parsed.skipped else "UEX's reply was empty"
        if self.holds(reason, cause, [row["id"] for row in at_stake]):
            self.result.absent_since = self.precedent.absent_since
            return []
        return self.absent

    def check_refused(self) -> None:
        """A refused record leaves its row as it was, so many of them freeze the table."""
        memory, row_ids = self.result.memory, [row["id"] for row in self.refused]
        memory.refused = min(memory.refused, len(row_ids))
        if not is_too_many(len(row_ids) - memory.refused, len(self.current)):
            return
        if not self.holds(Reason.REFUSED, "Over a fifth of the records were refused", row_ids):
            memory.refused = len(row_ids)

    def check_absent(self, silent: list[Query]) -> list[Values]:
        """Gives the absent rows to retire. `silent` are the calls that came back empty."""
        doubtful = [row for row in self.absent if not self.is_orphan(row)]
        unheard = [row["id"] for row in doubtful if any(self.is_of(row, q) for q in silent)]
        calls = {urlencode(q) for q in silent if any(self.is_of(row, q) for row in doubtful)}
        is_held = self.holds(Reason.PART_EMPTY, f"UEX sent nothing for {listed(calls)}", unheard)
        excused = set(unheard)
        held = set(unheard) if is_held else set()

        now, earlier = self.result.now, self.precedent.absent_since
        since = {r["id"]: earlier.get(r["id"], now) for r in doubtful if r["id"] not in excused}
        waiting = [row_id for row_id, at in since.items() if now - at < PATIENCE]
        cause = self.why_too_many(waiting) if waiting else ""
        if cause and self.holds(Reason.MANY, cause, waiting, min(since[pk] for pk in waiting)):
            held |= set(waiting)
        # Every clock, in case the reply is rejected. Those of the rows that go are dropped later.
        self.result.absent_since = since
        return [row for row in self.absent if row["id"] not in held]

    def is_of(self, row: Values, query: Query) -> bool:
        """Whether that call could have listed the row, as far as its columns tell."""
        for key, uex_id in query.items():
            column = self.step.columns_by_key.get(key)
            if column and row[column.name] != self.lookup.ids(column.target).get(uex_id):
                return False
        return True

    def why_too_many(self, row_ids: list[str]) -> str:
        if is_too_many(len(row_ids), len(self.current)):
            return "Over a fifth of the table is missing"
        for model, keys in self.step.dependants.items():
            hanging = reduce(or_, (Q((f"{key}__in", row_ids)) for key in keys))
            counts = model.objects.current().aggregate(
                part=Count("id", filter=hanging), whole=Count("id")
            )
            if is_too_many(**counts):
                table = model._meta.verbose_name_plural
                return f"{counts['part']:,} of {counts['whole']:,} {table} hang on what is missing"
        return ""

    def is_orphan(self, row: Values) -> bool:
        """Whether the row belongs to one that is retired, and so follows it."""
        return self.points_at_retired(row, self.step.parents)

    def points_at_retired(self, row: Values, references: list[Column]) -> bool:
        return any(
            self.lookup.rows(column.target)[row[column.name]]["retired_at"]
            for column in references
            if row[column.name]
        )

    # What the reply says

    def check_values(self, parsed: Parsed, updates: list[Update]) -> None:
        verdicts = [
            self.holds(Reason.OLDER, *self.going_back(parsed, updates)),
            self.holds(Reason.BLANK, *self.going_blank(parsed, updates)),
            self.holds(Reason.UNREADABLE, *self.going_unread(parsed)),
            self.holds(Reason.REPLACED, *self.replaced(updates)),
        ]
        self.result.is_rejected |= any(verdicts)

    def going_back(self, parsed: Parsed, updates: list[Update]) -> tuple[str, list[str]]:
        name, latest = self.step.time_column, self.lookup.latest_credible
        if not name:
            return "", []

        def is_credible(when: datetime | None) -> bool:
            return when is not None and when <= latest

        back = [
            old["id"]
            for old, new in updates
            if is_credible(old[name]) and new[name] and new[name] < old[name]
        ]
        # One row alone is a report that was withdrawn, unless the table has no other.
        if len(back) > max(1, len(self.current) * LARGEST_SHARE) or len(back) == len(self.current):
            return "Over a fifth of the rows go back to an earlier date", back
        if not (back or self.absent):
            return "", []

        sent = max(filter(is_credible, (row[name] for row in parsed.rows.values())), default=None)
        ours = max(filter(is_credible, self.stored_values(name)), default=None)
        if not (sent and ours and sent < ours):
            return "", []
        if self.step.has_reports:
            newer = [row for row in self.absent if is_credible(row[name]) and row[name] > sent]
            back += [row["id"] for row in newer if not self.is_orphan(row)]
        cause = f"The reply's newest date, {sent:%Y-%m-%d %H:%M}, is before {ours:%Y-%m-%d %H:%M}"
        return f"{cause}, which is stored", back if len(back) > 1 else []

    def going_blank(self, parsed: Parsed, updates: list[Update]) -> tuple[str, list[str]]:
        columns = [c for c in self.step.columns if c.keys and c not in self.given_up]
        prices = [c.name for c in columns if c.name in self.step.prices and self.step.has_reports]
        has_no_price = not any(row[name] for name in prices for row in parsed.rows.values())

        keys: set[str] = set()
        row_ids: set[str] = set()
        for column in columns:
            name = column.name
            blanked = [old for old, new in updates if old[name] and not new[name]]
            if not blanked:
                continue
            # A 0 or "no" that UEX sent is a value like any other, unless nothing else is left.
            if column.keeps_zero and any(row[name] for row in parsed.rows.values()):
                unsent = parsed.unsent[name]
                blanked = [old for old in blanked if self.step.identify(old) in unsent]
            # A retirement that has gone through takes the references to its row with it.
            blanked = [r for r in blanked if not self.points_at_retired(r, self.step.references)]
            if is_too_many(len(blanked), self.count_filled(name)) or (
                name in prices and has_no_price
            ):
                keys.add(column.keys[0])
                row_ids.update(row["id"] for row in blanked)
        return f"Over a fifth of the values of {listed(keys)} would be blanked", sorted(row_ids)

    def going_unread(self, parsed: Parsed) -> tuple[str, list[str]]:
        """A stored value stands in for a bad one, which parts a report's figures from its date."""
        if not self.step.has_reports:
            return "", []
        keys = {
            key
            for key, row_ids in parsed.unreadable.items()
            if is_too_many(len(row_ids), self.count_filled(self.step.columns_by_key[key].name))
        }
        memory = self.result.memory  # Kept only if the reply is written.
        new_keys, memory.unreadable = keys - set(memory.unreadable), sorted(keys)
        row_ids = {row_id for key in new_keys for row_id in parsed.unreadable[key]}
        cause = f"Over a fifth of the values of {listed(new_keys)} cannot be read"
        return cause, sorted(row_ids)

    def replaced(self, updates: list[Update]) -> tuple[str, list[str]]:
        names, row_ids = self.step.known_by, []
        for old, new in updates:
            if names and all(old[name] and new[name] and old[name] != new[name] for name in names):
                row_ids.append(old["id"])
                self.result.note([self.tell_of_replacement(old, new)])
        is_widespread = len(row_ids) > max(1, len(self.current) * LARGEST_SHARE)
        cause = f"Over a fifth of the ids have another {' and '.join(names)}"
        return cause, row_ids if is_widespread else []

    def tell_of_replacement(self, old: Values, new: Values) -> Finding:
        names, noun = self.step.known_by, self.step.noun
        was, now = ({name: row[name] for name in names} for row in (old, new))
        message = (
            f"Id {old['uex_id']} may now be another {noun}: its {' and '.join(names)} changed "
            f"together, from {quoted(old[names[0]])} to {quoted(new[names[0]])}."
        )
        finding = Finding(Code.IDENTITY_CHANGED, Severity.WARN, message, value=quoted(now))
        finding.uex_id, finding.record = old["uex_id"], {"before": was, "after": now}
        return finding

    def count_filled(self, name: str) -> int:
        return sum(map(bool, self.stored_values(name)))

    def stored_values(self, name: str) -> list[Any]:
        place = self.stored.names.index(name)
        return [row[place] for row in self.current.values()]
