"""Starting a backfill of the price history, watching it, and stopping it."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from catalog.models import CommodityPrice
from etl import worker
from etl.admin.display import started, status_badge
from etl.history import backfill
from etl.history.progress import duration_of, progress_line, summary
from etl.models import Backfill
from etl.uex.source import RefusedError
from toolkit.admin.pages import ReadOnlyAdmin
from toolkit.admin.site import admin_page
from toolkit.pages.display import list_url
from toolkit.permissions import require_view

MOST_VERSIONS_OFFERED = 12  # A chart shows a year, which has about ten.


@admin.register(Backfill)
class BackfillAdmin(ReadOnlyAdmin):
    menu, icon = "Sync", "history"
    columns = (started, "outcome", "versions", "started_by", "result")
    search_fields = ("started_by",)
    ordering = ("-started_at",)
    list_before_template = "admin/etl/backfills.html"

    def get_queryset(self, request: HttpRequest) -> Any:
        backfill.close_if_dead()
        return super().get_queryset(request)

    @admin.display(ordering="status", description="status")
    def outcome(self, row: Backfill) -> str:
        return status_badge(row)

    @admin.display(ordering="added")
    def result(self, row: Backfill) -> str | None:
        """Return how a backfill ended. The panel above the list follows one that is running."""
        return f"{summary(row)} {row.detail}" if row.ended_at else None

    def facts(self, row: Backfill) -> Iterator[tuple[str, Any]]:
        yield "status", self.outcome(row)
        yield from (fact for fact in super().facts(row) if fact[0] != "status")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        require_view(request, Backfill)
        return super().changelist_view(request, progress_context() or form_context())


def progress_context() -> dict[str, Any]:
    """Return what the page shows of the active backfill, or nothing if there is none."""
    running = backfill.running()
    if not (running and backfill.is_active()):
        return {}
    return {
        "running": running,
        "progress": progress_line(running) if running.calls else "It is about to start.",
        "lacks_worker": backfill.is_queued() and not worker.is_running(),
    }


def form_context() -> dict[str, Any]:
    calls = CommodityPrice.objects.browsable().count()
    return {
        "obstacle": backfill.obstacle(),
        "versions": backfill.known_versions()[:MOST_VERSIONS_OFFERED],
        "usual": backfill.USUAL_VERSIONS,
        "calls": calls,
        "duration": duration_of(calls),
    }


@admin_page("backfill/start/", "backfill-start")
@require_POST
@permission_required("etl.add_backfill", raise_exception=True)
def start(request: HttpRequest) -> HttpResponse:
    if versions := request.POST.getlist("version"):
        try:
            backfill.queue(versions, started_by=request.user.get_username())
        except (backfill.BackfillInProgressError, RefusedError, ImproperlyConfigured) as error:
            messages.error(request, str(error))
    else:
        messages.error(request, "Choose at least one game version.")
    return redirect(list_url(Backfill))


@admin_page("backfill/stop/", "backfill-stop")
@require_POST
@permission_required("etl.add_backfill", raise_exception=True)
def stop(request: HttpRequest) -> HttpResponse:
    backfill.stop()
    return redirect(list_url(Backfill))


@admin_page("backfill/progress/", "backfill-progress")
def progress(request: HttpRequest) -> HttpResponse:
    require_view(request, Backfill)
    if context := progress_context():
        return render(request, "admin/etl/backfill_progress.html", context)
    return HttpResponse(headers={"HX-Refresh": "true"})
