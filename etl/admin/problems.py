"""What the dashboard says is wrong with the steps. Each cause is told once, with its steps."""

from collections import defaultdict
from dataclasses import dataclass

from django.template.defaultfilters import pluralize
from django_q.models import Failure

from etl import worker
from etl.models import Hold, Run, RunState
from etl.sync.failures import SharedFailure, group_failures
from etl.sync.status import Standing, StepStatus
from etl.tasks import SYNC_FAILED

MOST_CRASHES_READ = 20


@dataclass(frozen=True)
class Problems:
    """The problems are the steps, sorted by what is wrong with them, for the dashboard."""

    statuses: list[StepStatus]

    def _in(self, *states: Standing) -> list[StepStatus]:
        return [status for status in self.statuses if status.state in states]

    def _attempts_in(self, state: Standing) -> list[RunState]:
        return [status.last_attempt for status in self._in(state) if status.last_attempt]

    @property
    def headline(self) -> str:
        """Name the gravest problem, or return nothing if all the data is fresh."""
        if failed := len(self._in(Standing.FAILED)):
            return f"{failed} step{pluralize(failed)} failed"
        if held := sum(bool(status.holds) for status in self.statuses):
            return f"{held} {pluralize(held, 'step is,steps are')} held"
        if not any(status.last_success for status in self.statuses):
            return "There is no data yet"
        if empty := len(self.empty):
            return f"{empty} {pluralize(empty, 'step is,steps are')} empty"
        if self.was_cut_off:
            return "The last sync was cut off"
        if self.missing or self.overdue:
            return "Some data is missing or overdue"
        return ""

    @property
    def failures(self) -> list[SharedFailure]:
        return group_failures(self._attempts_in(Standing.FAILED))

    @property
    def holds_by_reason(self) -> list[list[Hold]]:
        groups = defaultdict(list)
        for status in self.statuses:
            for hold in status.holds:
                groups[hold.reason, bool(hold.allowed_at)].append(hold)
        return list(groups.values())

    @property
    def empty(self) -> list[RunState]:
        return self._attempts_in(Standing.EMPTY)

    @property
    def empty_replies(self) -> list[RunState]:
        return [state for state in self.empty if not state.skipped]

    @property
    def all_refused(self) -> list[RunState]:
        """Return the empty steps that got records and could store none of them."""
        return [state for state in self.empty if state.skipped]

    @property
    def missing(self) -> list[str]:
        """Name the steps with no data, unless a failure that has its own message blocks them."""
        states = [Standing.NO_DATA] if self.failures else [Standing.NO_DATA, Standing.BLOCKED]
        return [status.step.name for status in self._in(*states) if status.is_overdue]

    @property
    def overdue(self) -> list[str]:
        return [status.step.name for status in self._in(Standing.OVERDUE)]

    @property
    def was_cut_off(self) -> bool:
        return bool(self._in(Standing.INTERRUPTED))


def crash_since(run: Run | None) -> Failure | None:
    """Return the latest task that broke after the run began, unless a run tells of it already."""
    crashes = Failure.objects.filter(stopped__gte=run.started_at) if run else Failure.objects
    for crash in crashes.order_by("-stopped")[:MOST_CRASHES_READ]:
        had_run = run and crash.func == worker.SYNC_TASK and crash.started <= run.started_at
        is_told = str(crash.result).startswith(SYNC_FAILED)
        if not (is_told or (had_run and crash.result == worker.CUT_OFF)):
            return crash
    return None
