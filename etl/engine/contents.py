"""Judging what a reply says: older dates, blanks, unreadable values and reused ids."""

from datetime import datetime
from typing import Any

from etl.engine.gate import LARGEST_SHARE, Gate, is_too_many
from etl.engine.parse import Parsed, listed
from etl.engine.results import Code, Finding, Reason, Severity, ValueChange, quoted
from etl.engine.step import Column
from etl.engine.values import Values

Update = tuple[Values, Values]  # A current row as it is stored, and as the reply has it.


class Contents:
    """A reply's contents are the changes that it would make to current rows.

    Each check returns whether it holds the reply.
    """

    def __init__(self, gate: Gate, parsed: Parsed, updates: list[Update]) -> None:
        self.gate, self.step, self.parsed, self.updates = gate, gate.step, parsed, updates
        # The columns of which a report must fill one to say anything.
        names = [column.name for column in self.step.columns] if self.step.has_reports else []
        self.prices = [name for name in names if name in self.step.prices]

    def check(self, absent: list[Values], given_up: list[Column]) -> None:
        """Reject the reply if any check holds it. `given_up` are columns whose keys have gone."""
        verdicts = [
            self.check_dates(absent),
            self.check_blanks(given_up),
            self.check_unreadable(),
            self.check_ids(),
        ]
        self.gate.result.is_rejected |= any(verdicts)

    def check_dates(self, absent: list[Values]) -> bool:
        gate, name = self.gate, self.step.time_column
        if not name:
            return False
        back = [(old, new) for old, new in self.updates if self.is_later(old[name], new[name])]
        row_ids, total = [old["id"] for old, _ in back], len(gate.current)
        # One row alone is a report that was withdrawn, unless the table has no other.
        if len(back) > max(1, total * LARGEST_SHARE) or len(back) == total:
            cause = "Over a fifth of the rows go back to an earlier date"
            return gate.holds(Reason.OLDER, cause, row_ids, values=self.differences(back))
        if not (back or absent):
            return False

        dates = (row[name] for row in self.parsed.rows.values())
        sent = max(filter(self.is_credible, dates), default=None)
        ours = max(filter(self.is_credible, self.stored_values(name)), default=None)
        if not self.is_later(ours, sent):
            return False
        if self.step.has_reports:
            newer = [row for row in absent if self.is_later(row[name], sent)]
            row_ids += [row["id"] for row in newer if not gate.is_orphan(row)]
        cause = (
            f"The reply's newest date, {sent:%Y-%m-%d %H:%M}, is before {ours:%Y-%m-%d %H:%M}, "
            "which is stored"
        )
        values = self.differences(back)
        return len(row_ids) > 1 and gate.holds(Reason.OLDER, cause, row_ids, values=values)

    def is_credible(self, when: datetime | None) -> bool:
        return when is not None and when <= self.gate.lookup.latest_credible

    def is_later(self, one: datetime | None, other: datetime | None) -> bool:
        """Return whether both dates are known, and the first is credible and after the second."""
        return bool(one and other and one > other and self.is_credible(one))

    def check_blanks(self, given_up: list[Column]) -> bool:
        has_no_price = not any(map(self.has_price, self.parsed.rows.values()))
        values: list[ValueChange] = []
        for column in self.step.columns:
            # UEX starts its averages again with each game version, with no new report.
            if not column.keys or column.is_average or column in given_up:
                continue
            name = column.name
            blanked = [(old, new) for old, new in self.updates if old[name] and not new[name]]
            if not (has_no_price and name in self.prices):
                blanked = self.unexplained(column, blanked)
                if not (blanked and is_too_many(len(blanked), self.count_filled(name))):
                    continue
            values += [self.gate.change(column, old, new) for old, new in blanked]
        cause = f"Over a fifth of the values of {listed({v.key for v in values})} would be blanked"
        row_ids = sorted({value.row_id for value in values})
        return self.gate.holds(Reason.BLANK, cause, row_ids, values=values)

    def unexplained(self, column: Column, blanked: list[Update]) -> list[Update]:
        """Return those of the updates that empty the column with nothing to account for it."""
        if not blanked:
            return []
        rows, unsent = self.parsed.rows, self.parsed.unsent[column.name]
        zero_is_a_value = column.keeps_zero and any(row[column.name] for row in rows.values())
        is_all_unsent = len(unsent) == len(rows)

        def is_explained(old: Values, new: Values) -> bool:
            is_sent = self.step.identify(new) not in unsent
            if is_sent and zero_is_a_value:
                return True
            if self.step.has_reports and self.is_later(new["reported_at"], old["reported_at"]):
                # A new report may say 0. It may also omit a figure, if it still gives a price
                # and other records have that figure.
                return is_sent or (self.has_price(new) and not is_all_unsent)
            # A retirement that has gone through takes the references to its row with it.
            return self.gate.points_at_retired(old, self.step.references)

        return [update for update in blanked if not is_explained(*update)]

    def has_price(self, row: Values) -> bool:
        return any(row[name] for name in self.prices)

    def check_unreadable(self) -> bool:
        """Hold reports with many bad values, since the stored ones would pass for new figures."""
        if not self.step.has_reports:
            return False
        unreadable = self.parsed.unreadable
        keys = {
            key
            for key, values in unreadable.items()
            if is_too_many(len(values), self.count_filled(self.step.columns_by_key[key].name))
        }
        memory = self.gate.result.memory  # Kept only if the reply is written.
        new_keys, memory.unreadable = keys - set(memory.unreadable), sorted(keys)
        values = [value for key in sorted(new_keys) for value in unreadable[key].values()]
        cause = f"Over a fifth of the values of {listed(new_keys)} cannot be read"
        row_ids = sorted({value.row_id for value in values})
        return self.gate.holds(Reason.UNREADABLE, cause, row_ids, values=values)

    def check_ids(self) -> bool:
        names = self.step.known_by
        replaced = [
            (old, new)
            for old, new in self.updates
            if names and all(old[name] and new[name] and old[name] != new[name] for name in names)
        ]
        self.gate.result.note([self.finding_of_reused_id(old, new) for old, new in replaced])
        if len(replaced) <= max(1, len(self.gate.current) * LARGEST_SHARE):
            return False
        cause = f"Over a fifth of the ids have another {' and '.join(names)}"
        row_ids = [old["id"] for old, _ in replaced]
        return self.gate.holds(Reason.REPLACED, cause, row_ids, values=self.differences(replaced))

    def finding_of_reused_id(self, old: Values, new: Values) -> Finding:
        names, noun = self.step.known_by, self.step.noun
        was, now = ({name: row[name] for name in names} for row in (old, new))
        message = (
            f"Id {old['uex_id']} may now be another {noun}: its {' and '.join(names)} changed "
            f"together, from {quoted(old[names[0]])} to {quoted(new[names[0]])}."
        )
        finding = Finding(Code.IDENTITY_CHANGED, Severity.WARN, message, value=quoted(now))
        finding.uex_id, finding.record = old["uex_id"], {"before": was, "after": now}
        return finding

    def differences(self, updates: list[Update]) -> list[ValueChange]:
        """Return each value from UEX that these updates would change."""
        return [
            self.gate.change(column, old, new)
            for old, new in updates
            for column in self.step.columns
            if column.keys and old[column.name] != new[column.name]
        ]

    def count_filled(self, name: str) -> int:
        return sum(map(bool, self.stored_values(name)))

    def stored_values(self, name: str) -> list[Any]:
        place = self.gate.stored.names.index(name)
        return [row[place] for row in self.gate.current.values()]
