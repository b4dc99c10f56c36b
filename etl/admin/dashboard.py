"""The dashboard, which says whether the data is fresh and whether anything needs an operator."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django_q.models import Failure, Schedule

from catalog.models import GameVersion, TerminalDistance
from etl.admin.display import status_badge
from etl.admin.problems import Problems, crash_since
from etl.admin.progress import Progress, progress_now
from etl.admin.runs import seconds_of, with_totals
from etl.admin.warnings import causes_of
from etl.models import DataWarning, Hold, Run, RunState
from etl.sample import holds_sample
from etl.sync.status import Standing, StepStatus, step_statuses
from etl.worker import SYNC_TASK
from toolkit.admin.pages import page
from toolkit.admin.site import admin_page
from toolkit.columns import Column
from toolkit.pages.display import badge, joined, link, list_url, page_url, shown
from toolkit.pages.widgets import Chart, SideBySide, Table
from toolkit.permissions import may_view, require_view

CHARTED_RUNS, MOST_CAUSES = 48, 6
KEY_NOTE = "The key is the part of UEX's records that is at fault."
STEPS_NOTE = (
    "A step fills one table from UEX. It is fresh until its next sync is due. It is held when "
    "UEX's reply looks damaged, and Station then keeps the stored rows."
)


@admin_page("", "index")
def dashboard(request: HttpRequest) -> HttpResponse:
    if not may_view(request, Run):
        return page(request, "etl/dashboard", "Dashboard")
    context = standing(request)
    runs = with_totals(Run.objects.filter(dry_run=False)).order_by("-started_at")[:CHARTED_RUNS]
    charts = context["last_run"] and run_charts(list(runs)[::-1])
    return page(request, "etl/dashboard", "Dashboard", charts=charts, **context)


@admin_page("sync/standing/", "sync-standing")
def refresh(request: HttpRequest) -> HttpResponse:
    """Serve the parts of an open dashboard that go out of date between syncs."""
    require_view(request, Run)
    return render(request, "admin/etl/dashboard/refresh.html", standing(request))


def standing(request: HttpRequest) -> dict[str, Any]:
    """Return all that the dashboard shows, but for its charts."""
    now, statuses = progress_now(), step_statuses()  # In this order, so that no change is missed.
    last_run = Run.objects.filter(dry_run=False).order_by("-started_at").first()
    has_data = any(status.last_success for status in statuses)
    expected = [status for status in statuses if status.last_attempt or status.is_overdue]
    return {
        "command": settings.STATION_COMMAND,
        "is_sample": holds_sample(),
        "progress": now,
        "problems": Problems(statuses),
        "crash": may_view(request, Failure) and crash_since(last_run),
        "next_sync": next_sync(now),
        "schedule": not now.next_sync_at and Schedule.objects.filter(func=SYNC_TASK).first(),
        "last_run": last_run,
        "last_run_at": last_run and shown(last_run.started_at),
        "has_data": has_data,
        "steps": len(expected),
        "fresh": sum(status.state == Standing.FRESH for status in statuses),
        "rows": sum(status.rows for status in statuses),
        "needing_attention": sum(status.unacknowledged_warnings for status in statuses),
        "version": GameVersion.objects.current().first(),
        "attention": has_data and may_view(request, DataWarning) and attention_table(),
        "steps_table": last_run and steps_table(statuses),
    }


def next_sync(now: Progress) -> str:
    if not now.next_sync_at:
        return "paused"
    return shown(now.next_sync_at) if now.has_worker else "no worker"


def attention_table() -> Table:
    causes = causes_of(DataWarning.objects.needing_attention())
    rows = [
        (
            joined([c.badge, link(c.hold_url or c.url(state="new"), c.label)]),
            c.step_name,
            c.faulty_key,
            c.records,
        )
        for c in causes[:MOST_CAUSES]
    ]
    columns: list[Column | str] = ["Cause", "Step", "Key", Column("Records", align="right")]
    more = list_url(DataWarning, state="new")
    return Table(
        "Needs attention",
        columns,
        rows,
        more,
        "No warning needs you.",
        notes=[KEY_NOTE] if rows else [],
        total=len(causes),
    )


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
    columns: list[Column | str] = [
        "Step",
        "State",
        Column("Last success", align="right"),
        Column("Next due", align="right"),
        Column("Rows", align="right"),
        Column("Open warnings", align="right"),
    ]
    return Table("Steps", columns, [step_row(status) for status in statuses], notes=[STEPS_NOTE])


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
        status.rows if attempt else None,
        link(list_url(DataWarning, step_name=step.name), shown(warnings)) if warnings else None,
    ]
