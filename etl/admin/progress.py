"""Starting a sync from the dashboard, and following it there."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from etl import worker
from etl.corrections import accept_empty
from etl.models import Run, RunState
from etl.sync.lock import SyncInProgressError, sync_holder
from etl.worker import WorkerState
from toolkit.admin.site import admin_page
from toolkit.permissions import require_view


@dataclass(frozen=True)
class Progress:
    """The progress is what the sync and the worker are doing at one moment."""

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
        """Return a text that changes whenever an open dashboard must be loaded again."""
        activity = "active" if self.is_active else self.latest_run
        return f"{activity} {self.worker} {bool(self.next_sync_at)}"

    @property
    def done(self) -> int:
        return sum(state.status not in RunState.UNFINISHED for state in self.steps)

    @property
    def current(self) -> RunState | None:
        return next((s for s in self.steps if s.status == RunState.Status.RUNNING), None)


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


@admin_page("sync/accept-empty/", "accept-empty")
@require_POST
@permission_required("etl.change_hold", raise_exception=True)
def accept_empty_step(request: HttpRequest) -> HttpResponse:
    step_name, user = request.POST.get("step_name", ""), request.user.get_username()
    try:
        is_accepted = accept_empty(step_name, started_by=user)
    except SyncInProgressError:
        messages.warning(request, "A sync is running. Try again when it has ended.")
        return redirect("admin:index")
    if is_accepted:
        if not worker.sync_is_queued():
            worker.queue_sync(started_by=user)
        messages.success(request, f"{step_name} may be empty from now on, and a sync is queued.")
    else:
        messages.info(request, "That step is no longer empty.")
    return redirect("admin:index")


@admin_page("sync/progress/", "sync-progress")
def progress(request: HttpRequest) -> HttpResponse:
    require_view(request, Run)
    state = progress_now()
    if request.GET.get("stamp") != state.stamp:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "admin/etl/progress.html", {"progress": state})
