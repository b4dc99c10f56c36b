"""What a step did, and what it found wrong."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from django.db import models

from etl.engine.values import UNSTORABLE, Values
from etl.uex.privacy import public
from etl.uex.source import Query

MOST_FINDINGS = 10_000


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
    OTHER_SYSTEM = "other_system"
    FUTURE_DATE = "future_date"
    IDENTITY_CHANGED = "identity_changed"
    REPLY_HELD = "reply_held"
    EMPTY_REPLY = "empty_reply"
    REPLY_CUT = "reply_cut"
    TOO_MANY_WARNINGS = "too_many_warnings"


class Reason(models.TextChoices):
    """A reason says why a reply, or part of what it would do, is held."""

    EMPTY = "empty", "Empty reply"
    REFUSED = "refused", "Records refused"
    PART_EMPTY = "part_empty", "Part of the reply empty"
    MANY = "many", "Many rows missing"
    DROPPED_KEY = "dropped_key", "Key dropped"
    OLDER = "older", "Older reply"
    BLANK = "blank", "Values blanked"
    UNREADABLE = "unreadable", "Values unreadable"
    REPLACED = "replaced", "Ids reused"


# These keep only the rows that a reply lacks, and pass by themselves. The rest is written.
ROUTINE_HOLDS = (Reason.PART_EMPTY, Reason.MANY)
# The others are mostly empty or blank, which no amount of repeating makes right.
PASSES_IN_A_DAY = (*ROUTINE_HOLDS, Reason.OLDER, Reason.UNREADABLE, Reason.REPLACED)


@dataclass(slots=True)
class Finding:
    """A finding is something wrong with a record or a reply, which will become a warning."""

    code: Code
    severity: Severity
    message: str
    key: str = ""
    value: str = ""
    skipped: bool = False
    uex_id: int | None = None
    record: Any = None


class ValueChange(NamedTuple):
    """A value change is a stored value and what a reply has in its place, both fit for JSON."""

    row_id: str
    key: str
    stored: Any
    sent: Any
    is_erased: bool = False


@dataclass
class Doubt:
    """A doubt is a check's objection to a reply. If it stands, it becomes a hold."""

    reason: Reason
    cause: str
    row_ids: list[str]  # The stored rows that it protects.
    since: datetime
    is_allowed: bool = False
    stands: bool = True  # False once the operator, or a day's wait, lets it through.
    values: Sequence[ValueChange] = ()
    erased_keys: set[str] = field(default_factory=set)  # If erasing values is the doubt.

    def covers(self, later: "Doubt") -> bool:
        """Return whether an operator who was shown this doubt has seen all of the later one."""
        return set(later.row_ids) <= set(self.row_ids) and later.erased_keys <= self.erased_keys


@dataclass
class Memory:
    """A step's memory is what its next run compares itself with. It is stored as JSON."""

    known_keys: list[str] = field(default_factory=list)
    answered: list[Query] = field(default_factory=list)  # The calls that gave records.
    # The UEX id and key of each mapping that may have left its mark on a row.
    mapped: list[tuple[int, str]] = field(default_factory=list)
    # The UEX id, the key and what UEX sent, which a row no longer shows, for each mapping.
    overridden: list[tuple[int, str, Any]] = field(default_factory=list)
    # How many rows have ever arrived that other steps were waiting for, retired ones included.
    returns: int = 0
    # By table, the UEX ids that records refer to and that it lacks, each with the Unix time when
    # it was first missed. That is 0 for a gap that was there at the first load.
    unknown: dict[str, list[tuple[int, float]]] = field(default_factory=dict)
    may_be_empty: bool = False  # The operator has accepted that the endpoint gives nothing.
    unreadable: list[str] = field(default_factory=list)  # Keys that were let through as such.
    refused: int = 0  # How many refused records were let through, and still come.


@dataclass
class StepResult:
    """A step's result is what it wrote, what it found wrong and what it held back."""

    now: datetime
    updated_at: datetime  # Of every row that it wrote.
    memory: Memory
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    retired: int = 0
    skipped: int = 0
    rows: int = 0  # Current in its table afterwards.
    changes: list[Values] = field(default_factory=list)
    # The rows that it wrote, for `Step.derive`: new ones, and changed ones before and after.
    created_rows: list[Values] = field(default_factory=list)
    updated_rows: list[tuple[Values, Values]] = field(default_factory=list)
    # The UEX ids of the records that have a mapping, or whose mapping has just been deleted.
    mapped_ids: set[int] = field(default_factory=set)

    findings: list[Finding] = field(default_factory=list)  # About records.
    notices: list[Finding] = field(default_factory=list)  # About the reply.
    findings_dropped: int = 0
    # The UEX ids whose earlier warnings this reply can resolve. None means all.
    vouched_for: set[int | None] | None = None

    doubts: list[Doubt] = field(default_factory=list)
    absent_since: dict[str, datetime] = field(default_factory=dict)
    # The stored rows that the reply lacks. None if it had no usable record, and so cannot tell.
    absent_ids: set[str] | None = None
    is_rejected: bool = False  # Nothing of the reply was written.
    is_empty: bool = False  # Neither the reply nor the table has a row.

    @property
    def holds(self) -> list[Doubt]:
        """Return the doubts that stand. If the reply is rejected, all are kept for its next try."""
        return [doubt for doubt in self.doubts if doubt.stands or self.is_rejected]

    def is_held_for(self, *reasons: Reason) -> bool:
        return any(hold.reason in reasons for hold in self.holds)

    def note(self, findings: list[Finding]) -> None:
        room = MOST_FINDINGS - len(self.findings)
        self.findings += findings[:room]
        self.findings_dropped += len(findings[room:])

    def add(self, rows: int, *, created: int, updated: int, retired: int) -> None:
        """Count derived rows, of which there are now `rows`."""
        self.rows += rows
        self.created += created
        self.updated += updated
        self.retired += retired
        self.unchanged += rows - created - updated


def quoted(value: Any) -> str:
    """Return a sent value as text that is short and safe enough to quote in a message."""
    text = storable(json.dumps(public(value), ensure_ascii=False))
    return text if len(text) <= 80 else f"{text[:77]}..."


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)


def payload(record: Any) -> str:
    """Return the record as JSON that PostgreSQL accepts, without its private keys."""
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
