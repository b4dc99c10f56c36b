"""From records to rows: read values, look up references, run the step's rules."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain
from typing import Any

from etl.engine.results import (
    Code,
    Finding,
    Severity,
    StepResult,
    ValueChange,
    quoted,
    storable,
)
from etl.engine.step import Column, Identity, Step
from etl.engine.tables import Lookup, StoredRows
from etl.engine.values import BadValueError, Values, read_id, reading
from etl.uex.privacy import is_private
from etl.uex.source import Query, Reply, SourceError

MOST_KEYS_NAMED = 20
MOST_WITHOUT_ID = 10_000


def answered(reply: Reply) -> list[Query]:
    """Return the calls that have records in the reply, going by the ids in those records."""
    keys = list(reply.queries[0]) if reply.queries else []
    if not keys:
        return []
    records = [record for record in reply.records if isinstance(record, dict)]
    found = set(
        zip(*([reading(read_id, r.get(key)) for r in records] for key in keys), strict=True)
    )
    return [query for query in reply.queries if tuple(query.values()) in found]


class Draft:
    """A draft is a record on its way into a table, as a step's rules see it."""

    __slots__ = ("findings", "is_skipped", "record", "sent", "step", "unknown", "values")

    def __init__(self, step: Step, record: dict[str, Any], values: Values) -> None:
        self.step = step
        self.record = record
        self.values = values
        self.sent: dict[str, int] = {}  # The UEX id given for each foreign key.
        self.unknown: dict[str, Column] = {}  # Those of them that the catalog does not have.
        self.findings: list[Finding] = []
        self.is_skipped = False

    def __getitem__(self, column: str) -> Any:
        return self.values[column]

    def __setitem__(self, column: str, value: Any) -> None:
        self.values[column] = value

    def warn(self, code: Code, problem: str, key: str = "", *, skip: bool = False) -> None:
        self._report(code, Severity.WARN, problem, key, skip)

    def error(self, code: Code, problem: str, key: str = "", *, skip: bool = False) -> None:
        self._report(code, Severity.ERROR, problem, key, skip)

    def warn_of_unknown(self, column: Column, *, skip: bool = False) -> None:
        key = column.key_in(self.record)
        target = column.target._meta.verbose_name
        problem = f"{key} {self.sent[column.name]} names no known {target}"
        self.warn(Code.UNKNOWN_REFERENCE, problem, key, skip=skip)

    def _report(self, code: Code, severity: Severity, problem: str, key: str, skip: bool) -> None:
        uex_id, name = self.values.get("uex_id"), self.values.get("name")
        subject = self.step.noun[0].upper() + self.step.noun[1:]
        subject += f' "{name}"' if name else ""
        subject += f" ({uex_id})" if uex_id else ""
        value = quoted(self.record.get(key)) if key else ""
        message = f"{subject}: {problem}."
        self.findings.append(
            Finding(code, severity, message, key, value, skip, uex_id, self.record)
        )
        self.is_skipped |= skip


RecordRule = Callable[[Draft, Lookup], None]


class KeyChanges:
    """Key changes are the keys that UEX's records have gained or lost since the step last ran."""

    def __init__(self, step: Step, records: list[Any], before: list[str]) -> None:
        self.before = set(before)
        keys = set(chain.from_iterable(record for record in records if isinstance(record, dict)))
        self.private = {key for key in keys if is_private(key)}
        self.sent = {storable(key) for key in keys - self.private} or self.before
        self.lost = [
            column
            for column in step.columns
            if self.sent.isdisjoint(column.keys) and not self.before.isdisjoint(column.keys)
        ]
        if any(column.name in step.identity for column in self.lost):
            raise SourceError(f"UEX changed shape: no record has {listed(self.lost_keys)}.")
        self.held = self.lost
        if any(column.is_reference for column in self.lost):
            # Rules fill the columns that UEX does not send from references, so hold those too.
            self.held = [column for column in step.columns if self.sent.isdisjoint(column.keys)]

    def give_up(self) -> list[Column]:
        """Accept that the lost keys have gone, and return the columns that now stay empty."""
        required = [column for column in self.lost if column.required]
        given_up = [column for column in self.held if column not in required]
        self.lost = self.held = required
        return given_up

    @property
    def lost_keys(self) -> set[str]:
        return {key for column in self.lost for key in column.keys} & self.before

    @property
    def known_keys(self) -> list[str]:
        """Return the keys for the next run to compare with. A lost one stays, to keep its hold."""
        return sorted(self.sent | self.lost_keys)

    def findings(self) -> list[Finding]:
        added, dropped = self.sent - self.before, self.before - self.sent
        if not self.before or not (added or dropped):
            return []
        changes = {"now sends": added, "no longer sends": dropped}
        parts = [f"{verb} {listed(keys)}" for verb, keys in changes.items() if keys]
        message = f"UEX changed shape: it {' and '.join(parts)}."
        if self.lost:
            message += f" The stored values of {listed(self.lost_keys)} are kept as they were."
        severity = Severity.WARN if self.lost else Severity.INFO
        record = {"added": sorted(added), "dropped": sorted(dropped)}
        return [Finding(Code.SHAPE_CHANGED, severity, message, value=message, record=record)]


def listed(keys: set[str]) -> str:
    names = [key[:100] for key in sorted(keys)]
    more = f" and {len(names) - MOST_KEYS_NAMED} more" if len(names) > MOST_KEYS_NAMED else ""
    return ", ".join(names[:MOST_KEYS_NAMED]) + more


@dataclass
class Parsed:
    """A parsed reply has the rows that its records gave, and what went wrong with the others."""

    rows: dict[Identity, Values] = field(default_factory=dict)
    # Records that arrived and were refused: for their values, or for what they refer to.
    malformed: set[Identity] = field(default_factory=set)
    unplaced: set[Identity] = field(default_factory=set)
    children: dict[int, dict[str, Any]] = field(default_factory=dict)  # Records with a parent.
    # By key and row id, the stored values that stand because those sent could not be read.
    unreadable: dict[str, dict[str, ValueChange]] = field(default_factory=lambda: defaultdict(dict))
    # By model, the UEX ids that records refer to and that no current row has.
    unknown: dict[Any, set[int]] = field(default_factory=lambda: defaultdict(set))
    # For each column where 0 differs from nothing, the rows whose record gave it no value at all.
    unsent: dict[str, set[Identity]] = field(default_factory=lambda: defaultdict(set))
    skipped: int = 0
    without_id: int = 0


class Parser:
    """A parser turns one reply's records into rows, and notes its findings on `result`."""

    def __init__(
        self,
        stored: StoredRows,
        lookup: Lookup,
        keys: KeyChanges,
        unmapped: set[tuple[int, str]],
        result: StepResult,
    ) -> None:
        step = stored.step
        self.step, self.stored, self.lookup = step, stored, lookup
        self.held, self.unmapped, self.result = keys.held, unmapped, result
        self.defaults = {column.name: column.default for column in step.columns}
        # Of a column's spellings, the first is read last, and so wins.
        self.readers = [
            (key, column.name, column.read)
            for column in step.columns
            for key in reversed(column.keys)
        ]
        self.required = [column for column in step.columns if column.required]
        self.targets = [(column, lookup.ids(column.target)) for column in step.references]
        prices = {key for key, column in step.columns_by_key.items() if column.name in step.prices}
        self.price_keys = prices & keys.sent if step.has_reports else set()
        # With no stored row, nothing can be blanked.
        self.figures = {
            key: column.name
            for key, column in step.columns_by_key.items()
            if stored.rows and key in keys.sent and step.tells_zero_from_null(column)
        }

    def parse(self, records: Iterable[Any]) -> Parsed:
        parsed = Parsed()
        for record in records:
            if not isinstance(record, dict):
                bad = Finding(Code.BAD_VALUE, Severity.ERROR, f"{quoted(record)} is not a record.")
                self.refuse([replace(bad, skipped=True, record=[record])], parsed, has_id=False)
                continue
            row = self.read(record, parsed)
            refused = parsed.malformed if row.is_skipped else parsed.unplaced
            self.resolve(row, parsed)
            if not row.is_skipped:
                self.apply_rules(row)
            if row.is_skipped:
                if all(row[name] for name in self.step.identity):
                    refused.add(self.step.identify(row.values))
                causes = [finding for finding in row.findings if finding.skipped]
                self.refuse(causes, parsed, has_id=bool(row.values.get("uex_id") or row.sent))
            else:
                self.accept(row, parsed)
        return parsed

    def refuse(self, causes: list[Finding], parsed: Parsed, *, has_id: bool) -> None:
        self.result.note(causes)
        parsed.skipped += 1
        parsed.without_id += not has_id
        if parsed.without_id > MOST_WITHOUT_ID:
            raise SourceError(f"Over {MOST_WITHOUT_ID:,} records have no id, so none was used.")

    def read(self, record: dict[str, Any], parsed: Parsed) -> Draft:
        values, faults = self.defaults.copy(), {}
        for key, name, read in self.readers:
            if (raw := record.get(key)) is not None:
                try:
                    if (value := read(raw)) is not None:
                        values[name] = value
                except BadValueError as fault:
                    faults[key] = f"{key} {quoted(raw)} {fault}"
        row = Draft(self.step, record, values)
        for key, problem in faults.items():
            self.drop_bad_value(row, key, problem, parsed)
        # A price of 0 or null says "not traded". With no such key at all, the report says nothing.
        if self.price_keys and self.price_keys.isdisjoint(record):
            row.error(Code.MISSING_VALUE, f"it has none of {listed(self.price_keys)}", skip=True)
        return row

    def drop_bad_value(self, row: Draft, key: str, problem: str, parsed: Parsed) -> None:
        """Keep the stored value in place of a bad one, or skip a record that is useless without."""
        column = self.step.columns_by_key[key]
        if column.required or column.name in ("uex_id", "name", *self.step.prices):
            row.error(Code.BAD_VALUE, problem, key, skip=True)
            return
        row.warn(Code.BAD_VALUE, problem, key)
        resolved = {c.name: ids.get(row[c.name]) for c, ids in self.targets}
        before = self.stored.version_of(row.values | resolved)
        if before and row[column.name] == column.default and not self.was_mapped(row, column):
            value = before[column.name]
            if column.is_reference and value:  # References are still UEX's ids at this point.
                value = self.lookup.rows(column.target)[value]["uex_id"]
            row[column.name] = value
            if value and not before["retired_at"]:
                stored = self.lookup.readable(column, before[column.name])
                change = ValueChange(before["id"], key, stored, quoted(row.record[key]))
                parsed.unreadable[key][before["id"]] = change

    def keep_lost_values(self, row: Draft) -> None:
        before = self.stored.version_of(row.values)
        for column in self.held:
            is_given = not row.record.keys().isdisjoint(column.keys)  # By a mapping.
            if before and not is_given and not self.was_mapped(row, column):
                row[column.name] = before[column.name]

    def was_mapped(self, row: Draft, column: Column) -> bool:
        """Return whether the stored value came from a mapping that has since been deleted."""
        return any((row.values.get("uex_id"), key) in self.unmapped for key in column.keys)

    def resolve(self, row: Draft, parsed: Parsed) -> None:
        values = row.values
        for column, ids in self.targets:
            if uex_id := values[column.name]:
                row.sent[column.name] = uex_id
                values[column.name] = row_id = ids.get(uex_id)
                if row_id is None:
                    row.unknown[column.name] = column
                    parsed.unknown[column.target].add(uex_id)
        if self.held:
            self.keep_lost_values(row)
        for column in self.required:
            if values[column.name] is None:
                key = column.key_in(row.record)
                if column.name in row.unknown:
                    row.warn_of_unknown(column, skip=True)
                elif all(finding.key != key for finding in row.findings):
                    report = row.warn if column.is_reference else row.error
                    report(Code.MISSING_VALUE, f"{key} is missing", key, skip=True)

    def apply_rules(self, row: Draft) -> None:
        for rule in self.step.rules:
            rule(row, self.lookup)
            if row.is_skipped:
                return
        if self.held:  # Again, in case a rule worked from the lack of one.
            self.keep_lost_values(row)
        for column in row.unknown.values():
            row.warn_of_unknown(column)

    def accept(self, row: Draft, parsed: Parsed) -> None:
        values, identity = row.values, self.step.identify(row.values)
        earlier = parsed.rows.get(identity)
        if earlier is not None and earlier != values:
            problem = f"it is listed twice, with different {self.disagreement(earlier, values)}"
            row.warn(Code.DUPLICATE_RECORD, f"{problem}; the newer is used")
            parsed.skipped += 1
            if self.recency(earlier) > self.recency(values):
                self.result.note(row.findings[-1:])
                return
        parsed.rows[identity] = values
        for key, name in self.figures.items():
            if row.record.get(key) in (None, ""):
                parsed.unsent[name].add(identity)
        if row.findings:
            self.result.note(row.findings)
        if values.get("parent_uex_id"):
            parsed.children[values["uex_id"]] = row.record

    def disagreement(self, one: Values, other: Values) -> str:
        """Name the values in which two records of one row differ, whichever came first."""
        parts = []
        for column in self.step.columns:
            pair = [one[column.name], other[column.name]]
            if pair[0] != pair[1] and not any(isinstance(value, datetime) for value in pair):
                shown = (self.lookup.readable(column, value) for value in pair)
                texts = sorted("none" if value is None else str(value)[:80] for value in shown)
                parts.append(f"{column.field.name} ({' or '.join(texts)})")
        return ", ".join(parts) or "dates"

    def recency(self, values: Values) -> float:
        when = values.get(self.step.time_column or "")
        return when.timestamp() if when else 0
