"""How each step stands, for the dashboard, `/health` and `/metrics`."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from django.db.models import Count, Q
from django.utils import timezone

from etl.engine.results import ROUTINE_HOLDS
from etl.engine.step import Step
from etl.models import DataWarning, Hold, RunState
from etl.steps import STEPS
from etl.sync.due import SyncHistory
from etl.sync.interruptions import close_dead_runs

# A due step waits up to an hour for the next tick, and one missed tick is no alarm.
GRACE = timedelta(hours=2, minutes=30)


class Standing(StrEnum):
    FRESH = "fresh"
    OVERDUE = "overdue"
    NO_DATA = "no data"
    # Its latest attempt ended so, however recent the success before it.
    HELD = "held"
    EMPTY = "empty"
    FAILED = "failed"
    BLOCKED = "blocked"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class StepStatus:
    step: Step
    last_success: RunState | None  # From any source.
    last_attempt: RunState | None  # Its latest, leaving out runs that skipped it.
    last_commit: RunState | None  # Its latest that was completed, held or empty.
    rows: int  # Current in its table, which a held or empty step may have changed too.
    due_at: datetime | None  # None means at the next sync.
    holds: list[Hold]
    open_warnings: int
    unacknowledged_warnings: int

    @property
    def is_overdue(self) -> bool:
        if self.step.is_optional and not self.last_attempt:
            return False
        keeps_syncing = self.holds and all(hold.reason in ROUTINE_HOLDS for hold in self.holds)
        last = self.last_commit if keeps_syncing else self.last_success
        synced_at = last and (last.completed_at or last.started_at)
        return not synced_at or timezone.now() > synced_at + self.step.fresh_for + GRACE

    @property
    def state(self) -> Standing:
        if self.last_attempt and self.last_attempt.status != RunState.Status.COMPLETED:
            return Standing(self.last_attempt.status)
        if not self.last_success:
            return Standing.NO_DATA
        return Standing.OVERDUE if self.is_overdue else Standing.FRESH


def step_statuses() -> list[StepStatus]:
    close_dead_runs()
    history = SyncHistory()
    holds = list(Hold.objects.defer("row_ids").order_by("id"))
    by_step = DataWarning.objects.open().values("step_name")
    counts = by_step.annotate(all=Count("*"), new=Count("id", filter=Q(acknowledged_at=None)))
    warnings = {row["step_name"]: (row["all"], row["new"]) for row in counts}
    return [
        StepStatus(
            step,
            history.successes.get(name),
            history.attempts.get(name),
            history.commits.get(name),
            history.commits[name].rows if name in history.commits else 0,
            history.due_at(step),
            [hold for hold in holds if hold.step_name == name],
            *warnings.get(name, (0, 0)),
        )
        for name, step in STEPS.items()
    ]
