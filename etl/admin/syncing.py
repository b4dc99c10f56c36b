"""The dashboard's "Sync now", and the progress of a sync."""

from dataclasses import dataclass

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from etl import worker
from etl.models import Run, RunState
from etl.sync.lock import sync_holder
from toolkit.admin.site import admin_page
from toolkit.permissions import require_view


@dataclass(frozen=True)
class Progress:
    holder: str | None
    is_queued: bool
    has_worker: bool
    steps: list[RunState]

    @property
    def is_active(self) -> bool:
        return bool(self.holder) or self.is_queued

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
    return Progress(holder, worker.sync_is_queued(), worker.is_running(), steps)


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
    if not state.is_active:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "admin/etl/progress.html", {"progress": state})
