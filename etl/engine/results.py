"""What a step did, and what it found wrong."""

import json
import math
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import models

from etl.engine.values import UNSTORABLE, Values
from etl.uex.privacy import public


class Severity(models.TextChoices):
    ERROR = "error"
    WARN = "warn"
    INFO = "info"


class Code(models.TextChoices):
    BAD_VALUE = "bad_value"
    MISSING_VALUE = "missing_value"
    DUPLICATE_RECORD = "duplicate_record"
    UNKNOWN_REFERENCE = "unknown_reference"
    NO_ORBIT = "no_orbit"
    NO_PARENT = "no_parent"
    PARENT_CYCLE = "parent_cycle"
    RETIREMENT_HELD = "retirement_held"
    SHAPE_CHANGED = "shape_changed"
    MAPPING_UNUSED = "mapping_unused"


@dataclass(slots=True)
class Finding:
    """Something wrong with a record or a reply, on its way to becoming a warning."""

    code: Code
    severity: Severity
    message: str
    key: str = ""
    value: str = ""
    skipped: bool = False
    uex_id: int | None = None
    record: Any = None


@dataclass
class StepResult:
    now: datetime  # The `updated_at` of every row that it wrote.
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    retired: int = 0
    skipped: int = 0
    rows: int = 0  # Current in its table afterwards.
    known_keys: list[str] = field(default_factory=list)
    absent_since: dict[str, datetime] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    changes: list[Values] = field(default_factory=list)

    def add(self, rows: int, *, created: int, updated: int, retired: int) -> None:
        """Count derived rows, of which there are now `rows`."""
        self.rows += rows
        self.created += created
        self.updated += updated
        self.retired += retired
        self.unchanged += rows - created - updated


def quoted(value: Any) -> str:
    """A sent value, short and safe enough to quote in a message."""
    text = storable(json.dumps(public(value), ensure_ascii=False))
    return text if len(text) <= 80 else f"{text[:77]}..."


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)


def payload(record: Any) -> str:
    """The record as JSON that PostgreSQL accepts, less what is private."""
    return json.dumps(as_jsonb(public(record)))


def as_jsonb(value: Any) -> Any:
    match value:
        case str():
            return storable(value)
        case float() if not math.isfinite(value):
            return str(value)
        case list():
            return [as_jsonb(each) for each in value]
        case dict():
            return {storable(key): as_jsonb(each) for key, each in value.items()}
    return value
