"""From records to rows: read each value, look up each reference, apply the step's rules."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from etl.engine.findings import Code, Finding, Severity, shown
from etl.engine.known import Known
from etl.engine.rows import Row
from etl.engine.shape import Shape
from etl.engine.step import Identity, Step
from etl.engine.table import Values
from etl.engine.values import BadValueError


@dataclass
class Parsed:
    rows: dict[Identity, Values] = field(default_factory=dict)
    # Records that arrived and were refused: for their values, or for what they refer to.
    malformed: set[Identity] = field(default_factory=set)
    unplaced: set[Identity] = field(default_factory=set)
    children: dict[int, dict[str, Any]] = field(default_factory=dict)  # Records with a parent.
    findings: list[Finding] = field(default_factory=list)
    skipped: int = 0


class Parser:
    def __init__(self, step: Step, known: Known, shape: Shape) -> None:
        self.step, self.known, self.shape = step, known, shape
        self.defaults = {column.name: column.default for column in step.columns}
        # Of a column's spellings, the first is read last, and so wins.
        self.readers = [
            (key, column.name, column.read)
            for column in step.columns
            for key in reversed(column.keys)
        ]
        self.required = [column for column in step.columns if column.required]
        self.targets = [(column, known.ids(column.target)) for column in step.references]

    def parse(self, records: Iterable[Any]) -> Parsed:
        parsed = Parsed()
        for record in records:
            if not isinstance(record, dict):
                message = f"{shown(record)} is not a record."
                bad = Finding(
                    Code.BAD_VALUE, Severity.ERROR, message, skipped=True, record=[record]
                )
                parsed.findings.append(bad)
                parsed.skipped += 1
                continue
            row = self.read(record)
            refused = parsed.malformed if row.is_skipped else parsed.unplaced
            self.resolve(row)
            if not row.is_skipped:
                self.apply_rules(row)
            if row.is_skipped:
                if all(row[name] for name in self.step.identity):
                    refused.add(self.step.identify(row.values))
                parsed.findings += [finding for finding in row.findings if finding.skipped]
                parsed.skipped += 1
            else:
                self.accept(row, parsed)
        return parsed

    def read(self, record: dict[str, Any]) -> Row:
        values, faults = self.defaults.copy(), {}
        for key, name, read in self.readers:
            if (raw := record.get(key)) is not None:
                try:
                    if (value := read(raw)) is not None:
                        values[name] = value
                except BadValueError as fault:
                    faults[key] = f"{key} {shown(raw)} {fault}"
        row = Row(self.step, record, values)
        for key, problem in faults.items():
            row.error(Code.BAD_VALUE, problem, key, skip=True)
        return row

    def resolve(self, row: Row) -> None:
        values = row.values
        for column, ids in self.targets:
            if uex_id := values[column.name]:
                row.sent[column.name] = uex_id
                values[column.name] = row_id = ids.get(uex_id)
                if row_id is None:
                    row.unknown[column.name] = column
        self.shape.hold_lost_values(row)
        for column in self.required:
            if values[column.name] is None:
                key = column.key_in(row.record)
                if column.name in row.unknown:
                    row.warn_of_unknown(column, skip=True)
                elif all(finding.key != key for finding in row.findings):
                    report = row.warn if column.is_reference else row.error
                    report(Code.MISSING_VALUE, f"{key} is missing", key, skip=True)

    def apply_rules(self, row: Row) -> None:
        for rule in self.step.rules:
            rule(row, self.known)
            if row.is_skipped:
                return
        self.shape.hold_lost_values(row)  # Again, in case a rule worked from the lack of one.
        for column in row.unknown.values():
            row.warn_of_unknown(column)

    def accept(self, row: Row, parsed: Parsed) -> None:
        values, identity = row.values, self.step.identify(row.values)
        earlier = parsed.rows.get(identity)
        if earlier is not None and earlier != values:
            row.warn(Code.DUPLICATE_RECORD, "it is listed twice, differently; the newer is used")
            parsed.skipped += 1
            if recency(earlier) > recency(values):
                parsed.findings.append(row.findings[-1])
                return
        parsed.rows[identity] = values
        parsed.findings += row.findings
        if values.get("parent_uex_id"):
            parsed.children[values["uex_id"]] = row.record


def recency(values: Values) -> float:
    when = values.get("reported_at") or values.get("date_modified")
    return when.timestamp() if when else 0
