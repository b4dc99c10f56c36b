"""The list of runs, and each run's page."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import F, OuterRef, QuerySet, Subquery, Sum
from django.http import HttpRequest

from etl.admin.changes import changes_table
from etl.admin.display import duration, started, status_badge
from etl.models import Change, DataWarning, Run, RunState
from etl.sync.failures import group_failures
from etl.sync.interruptions import close_dead_runs
from toolkit.admin.pages import ReadOnlyAdmin
from toolkit.columns import Column
from toolkit.pages.display import badge, joined, link, list_url, shown
from toolkit.pages.widgets import Table, Widget
from toolkit.permissions import may_view

TOTALS = ("created", "updated", "retired", "warnings")


def with_totals(runs: QuerySet[Run]) -> QuerySet[Any]:
    """Annotate each run with the sums of its steps' counts, as `total_created` and so on."""
    steps = RunState.objects.filter(run=OuterRef("pk")).values("run")
    return runs.annotate(
        **{f"total_{n}": Subquery(steps.annotate(total=Sum(n)).values("total")) for n in TOTALS}
    )


def seconds_of(run: Run) -> float | None:
    return (run.completed_at - run.started_at).total_seconds() if run.completed_at else None


def total(name: str) -> Any:
    return admin.display(description=name, ordering=f"total_{name}")(
        lambda _, run: shown(getattr(run, f"total_{name}") or None)
    )


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    menu, icon = "Sync", "sync"
    intro = (
        "A run is one sync with UEX. It is made of steps, each of which fills one table. A row "
        "is retired when UEX stops listing it."
    )
    columns = (started, "outcome", "source", "took", *(f"{name}_rows" for name in TOTALS))
    search_fields = ("started_by",)
    list_filter = ("status", "source", "dry_run", "started_at")
    ordering = ("-started_at",)
    page_template = "etl/run"
    created_rows, updated_rows, retired_rows, warnings_rows = map(total, TOTALS)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        close_dead_runs()
        return with_totals(super().get_queryset(request))

    @admin.display(ordering="status", description="status")
    def outcome(self, run: Run) -> str:
        return joined([status_badge(run), badge("dry run") if run.dry_run else ""])

    @admin.display(ordering=F("completed_at") - F("started_at"))
    def took(self, run: Run) -> str | None:
        seconds = seconds_of(run)
        return None if seconds is None else duration(seconds)

    def facts(self, row: Run) -> Iterator[tuple[str, Any]]:
        yield "status", self.outcome(row)
        yield "source", row.get_source_display()
        yield "started by", row.started_by
        yield "took", self.took(row)

    def widgets(self, request: HttpRequest, row: Run) -> Iterator[Widget]:
        # Most are still fresh in most runs, and would bury those that ran.
        states = sorted(row.steps.order_by("id"), key=lambda s: s.status == RunState.Status.SKIPPED)
        failures = group_failures(s for s in states if s.status == RunState.Status.FAILED)
        unfinished = [
            (", ".join(map(str, each.states)), status_badge(each.states[0]), each.message)
            for each in failures
        ]
        unfinished += [(s.step_name, status_badge(s), s.detail) for s in states if is_unfinished(s)]
        yield Table("Steps that did not complete", ["Step", "Status", "Why"], unfinished)
        columns: list[Column | str] = [
            "Step",
            "Status",
            *(Column(name.title(), align="right") for name in RunState.COUNTS),
            Column("Time", align="right"),
        ]
        steps = [step_row(state) for state in states]
        yield Table("Steps", columns, steps, empty="This run kept no record of its steps.")
        if may_view(request, Change):
            yield changes_table("Changes", row.changes.all(), list_url(Change, run=row.pk), most=50)


def is_unfinished(state: RunState) -> bool:
    """Tell whether a step stopped short for a reason of its own, other than failing."""
    others = (RunState.Status.SKIPPED, RunState.Status.FAILED)
    return bool(state.detail) and state.status not in others


def step_row(state: RunState) -> list[Any]:
    counts = {name: getattr(state, name) or None for name in RunState.COUNTS}
    if state.warning_ids:
        url = list_url(DataWarning, run=state.run_id, step_name=state.step_name, state="all")
        counts["warnings"] = link(url, shown(state.warnings))
    return [
        state.step_name,
        status_badge(state),
        *counts.values(),
        duration(state.seconds) if state.seconds else None,
    ]
