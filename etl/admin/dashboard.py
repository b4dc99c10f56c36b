"""Is the data fresh, and does anything need me? With "Sync now", and a sync's progress."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_q.models import Failure, Schedule

from catalog.models import GameVersion, TerminalDistance
from etl import worker
from etl.admin.display import status_badge
from etl.admin.runs import seconds_of, with_totals
from etl.admin.warnings import causes_of
from etl.models import DataWarning, Hold, Run, RunState
from etl.sync.lock import sync_holder
from etl.sync.status import Standing, StepStatus, step_statuses
from etl.tasks import SYNC_FAILED
from etl.worker import SYNC_TASK, WorkerState
from toolkit.admin.pages import page
from toolkit.admin.site import admin_page
from toolkit.pages.display import badge, joined, link, list_url, page_url, shown
from toolkit.pages.widgets import Chart, SideBySide, Table, Widget
from toolkit.permissions import may_view, require_view

CHARTED_RUNS, MOST_CAUSES = 48, 6


@dataclass(frozen=True)
class Progress:
    holder: str | None
    is_queued: bool
    steps: list[RunState]
    quota_wait: datetime | None
    worker: WorkerState
    next_sync_at: datetime | None  # None while the schedule is paused.
    latest_run: UUID | None

    @property
    def has_worker(self) -> bool:
        return self.worker == WorkerState.LIVE

    @property
    def is_active(self) -> bool:
        return bool(self.holder) or self.is_queued

    @property
    def stamp(self) -> str:
        """When this changes, the rest of an open dashboard is out of date."""
        activity = "active" if self.is_active else self.latest_run
        return f"{activity} {self.worker} {bool(self.next_sync_at)}"

    @property
    def done(self) -> int:
        return sum(state.status not in ("pending", "running") for state in self.steps)

    @property
    def current(self) -> RunState | None:
        return next((state for state in self.steps if state.status == "running"), None)


def progress_now() -> Progress:
    holder = sync_holder()
    # Without the lock, a run that says it is running has died.
    steps = list(RunState.objects.filter(run__status=Run.Status.RUNNING)) if holder else []
    return Progress(
        holder,
        worker.sync_is_queued(),
        steps,
        worker.quota_wait() if holder else None,
        worker.state(),
        worker.next_sync_at(),
        Run.objects.order_by("-started_at").values_list("pk", flat=True).first(),
    )


@admin_page("sync/", "sync-now")
@require_POST
@permission_required("etl.add_run", raise_exception=True)
def sync_now(request: HttpRequest) -> HttpResponse:
    if progress_now().is_active:
        messages.info(request, "A sync is already queued or running.")
    else:
        worker.queue_sync(force="force" in request.POST, started_by=request.user.get_username())
    return redirect("admin:index")


@admin_page("sync/progress/", "sync-progress")
def progress(request: HttpRequest) -> HttpResponse:
    require_view(request, Run)
    state = progress_now()
    if request.GET.get("stamp") != state.stamp:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "admin/etl/progress.html", {"progress": state})


@admin_page("", "index")
def dashboard(request: HttpRequest) -> HttpResponse:
    if not may_view(request, Run):
        return page(request, "etl/dashboard", "Dashboard")
    now, statuses = progress_now(), step_statuses()  # In this order, so that no change is missed.
    successes = [status.last_success for status in statuses if status.last_success]
    runs = list(
        with_totals(Run.objects.filter(dry_run=False)).order_by("-started_at")[:CHARTED_RUNS]
    )
    widgets: list[Widget] = []
    if successes and may_view(request, DataWarning):
        widgets.append(attention_table())
    if runs:
        widgets += [run_charts(runs[::-1]), steps_table(statuses)]
    return page(
        request,
        "etl/dashboard",
        "Dashboard",
        command=settings.STATION_COMMAND,
        progress=now,
        next_sync=next_sync(now),
        schedule=not now.next_sync_at and Schedule.objects.filter(func=SYNC_TASK).first(),
        last_run=runs[0] if runs else None,
        last_run_at=runs and shown(runs[0].started_at),
        has_data=bool(successes),
        failures=[status.last_attempt for status in statuses if status.state == Standing.FAILED],
        held=[status for status in statuses if status.holds],
        was_cut_off=any(status.state == Standing.INTERRUPTED for status in statuses),
        crash=may_view(request, Failure) and crash_since(runs[0] if runs else None),
        steps=len(statuses),
        fresh=sum(status.state == Standing.FRESH for status in statuses),
        rows=sum(state.rows for state in successes),
        needing_attention=sum(status.unacknowledged_warnings for status in statuses),
        version=GameVersion.objects.current().first(),
        widgets=widgets,
    )


def next_sync(now: Progress) -> str:
    if not now.next_sync_at:
        return "paused"
    return shown(now.next_sync_at) if now.has_worker else "no worker"


def crash_since(run: Run | None) -> Any:
    """The latest task that broke since then. One that breaks early leaves no run to show."""
    crashes = Failure.objects.filter(stopped__gte=run.started_at) if run else Failure.objects
    crash = crashes.order_by("stopped").last()
    # The steps of a sync that failed tell of it themselves.
    return None if crash and str(crash.result).startswith(SYNC_FAILED) else crash


def attention_table() -> Table:
    causes = causes_of(DataWarning.objects.needing_attention())
    rows = [
        (
            joined([c.badge, link(c.hold_url or c.url(state="new"), c.label)]),
            c.step_name,
            c.key,
            c.records,
        )
        for c in causes[:MOST_CAUSES]
    ]
    cut = f" ({len(rows)} of {len(causes)} causes)" if len(rows) < len(causes) else ""
    headers = ["Cause", "Step", "Key", ">Records"]
    more = list_url(DataWarning, state="new")
    return Table(f"Needs attention{cut}", headers, rows, more, empty="No warning needs you.")


def run_charts(runs: list[Any]) -> SideBySide:
    labels = [f"{run.started_at:%d %b %H:%M}" for run in runs]
    written = {
        name.title(): [getattr(run, f"total_{name}") for run in runs]
        for name in ("created", "updated", "retired")
    }
    seconds = {"Seconds": [seconds_of(run) for run in runs]}
    return SideBySide(
        [
            Chart("Rows written by recent runs", labels, written),
            Chart("Seconds taken by recent runs", labels, seconds, more_url=list_url(Run)),
        ]
    )


def steps_table(statuses: list[StepStatus]) -> Table:
    headers = ["Step", "State", ">Last success", ">Next due", ">Rows", ">Open warnings"]
    return Table("Steps", headers, [step_row(status) for status in statuses])


def step_row(status: StepStatus) -> list[Any]:
    step, success, attempt = status.step, status.last_success, status.last_attempt
    if status.state == Standing.HELD and status.holds:
        state = link(page_url(Hold, status.holds[0].pk), badge("Held", "warn"))
    elif attempt and attempt.status != RunState.Status.COMPLETED:
        state = link(page_url(Run, attempt.run_id), status_badge(attempt))
    elif success:
        state = badge("Overdue", "warn") if status.is_overdue else badge("Fresh", "good")
    else:
        state = badge("No data yet", "warn")
    warnings = status.open_warnings
    return [
        # The admin cannot list a table whose key has two columns.
        step.name if step.model is TerminalDistance else link(list_url(step.model), step.name),
        state,
        success and success.completed_at,
        status.due_at if status.due_at and status.due_at > timezone.now() else "next sync",
        success and success.rows,
        link(list_url(DataWarning, step_name=step.name), shown(warnings)) if warnings else None,
    ]
