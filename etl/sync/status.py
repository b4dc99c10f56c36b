"""How each step stands, for the dashboard, `/health` and `/metrics`."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Q
from django.utils import timezone

from etl.engine.step import Step
from etl.models import DataWarning, RunState
from etl.steps import STEPS
from etl.sync.due import SyncHistory, latest_of_each_step

# A due step waits up to an hour for the next tick, and one missed tick is no alarm.
GRACE = timedelta(hours=2, minutes=30)


@dataclass(frozen=True)
class StepStatus:
    step: Step
    last_success: RunState | None  # From any source.
    last_attempt: RunState | None  # The latest that completed, failed, was blocked or was cut off.
    due_at: datetime | None  # None means at the next sync.
    open_warnings: int
    unacknowledged_warnings: int

    @property
    def is_overdue(self) -> bool:
        succeeded_at = self.last_success and self.last_success.completed_at
        return not succeeded_at or timezone.now() > succeeded_at + self.step.fresh_for + GRACE


def step_statuses() -> list[StepStatus]:
    history = SyncHistory()
    ends = ["completed", "failed", "blocked", "interrupted"]
    attempts = latest_of_each_step(RunState.objects.filter(status__in=ends))
    by_step = DataWarning.objects.open().values("step_name")
    counts = by_step.annotate(all=Count("*"), new=Count("id", filter=Q(acknowledged_at=None)))
    warnings = {row["step_name"]: (row["all"], row["new"]) for row in counts}
    return [
        StepStatus(
            step,
            history.successes.get(name),
            attempts.get(name),
            history.due_at(step),
            *warnings.get(name, (0, 0)),
        )
        for name, step in STEPS.items()
    ]
