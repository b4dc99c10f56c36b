"""The dashboard's "Sync now", and the progress of a sync."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from catalog.admin.base import may_view, require
from etl import worker
from etl.lock import sync_holder
from etl.models import Run, RunState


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


@require_POST
def sync_now(request: HttpRequest) -> HttpResponse:
    require(request.user.has_perm("etl.add_run"))
    if progress_now().is_active:
        messages.info(request, "A sync is already queued or running.")
    else:
        worker.queue_sync(force="force" in request.POST, started_by=request.user.get_username())
    return redirect("admin:index")


def progress(request: HttpRequest) -> HttpResponse:
    require(may_view(request, Run))
    state = progress_now()
    if not state.is_active:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "admin/etl/progress.html", {"progress": state})
