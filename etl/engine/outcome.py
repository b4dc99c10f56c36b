"""What a step did."""

from dataclasses import dataclass, field
from datetime import datetime

from etl.engine.findings import Finding
from etl.engine.table import Values


@dataclass
class Outcome:
    now: datetime  # The `updated_at` of every row that it wrote.
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    retired: int = 0
    skipped: int = 0
    rows: int = 0  # Current in its table afterwards.
    known_keys: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    changes: list[Values] = field(default_factory=list)

    def add(self, rows: int, *, created: int, updated: int, retired: int) -> None:
        """Count derived rows, of which there are now `rows`."""
        self.rows += rows
        self.created += created
        self.updated += updated
        self.retired += retired
        self.unchanged += rows - created - updated
