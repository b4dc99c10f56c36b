"""A record on its way into a table, as a step's rules see it."""

from collections.abc import Callable
from typing import Any

from etl.engine.columns import Column
from etl.engine.findings import Code, Finding, Severity, shown
from etl.engine.known import Known
from etl.engine.step import Step
from etl.engine.table import Values


class Row:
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
        noun = self.step.noun[0].upper() + self.step.noun[1:]
        subject = " ".join(filter(None, [noun, name and f'"{name}"', uex_id and f"({uex_id})"]))
        value = shown(self.record.get(key)) if key else ""
        message = f"{subject}: {problem}."
        self.findings.append(
            Finding(code, severity, message, key, value, skip, uex_id, self.record)
        )
        self.is_skipped |= skip


Rule = Callable[[Row, Known], None]
