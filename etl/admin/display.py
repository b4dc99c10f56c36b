"""The badges, columns and filters that several of the syncs' pages share."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from etl.engine.results import Severity
from etl.models import Backfill, Run, RunState
from etl.steps import STEPS
from toolkit.admin.filters import Choice
from toolkit.pages.display import badge, shown

TONES = {
    "completed": "good",
    "running": "info",
    "failed": "bad",
    "blocked": "bad",
    "interrupted": "warn",
    "held": "warn",
    "empty": "warn",
    "error": "bad",
    "warn": "warn",
    "info": "info",
}


def status_badge(row: Run | RunState | Backfill) -> SafeString:
    return badge(row.get_status_display(), TONES.get(row.status, "plain"))


def severity_badge(severity: str) -> SafeString:
    return badge(Severity(severity).label, TONES[severity])


def old_beside_new(values: Iterable[tuple[str, Any, Any]], more: str = "") -> SafeString:
    """Return a line for each name, with its old value and its new one."""
    line = '<div><span class="st-quiet">{}</span> <del>{}</del> → <ins>{}</ins></div>'
    cells = ((name, shown(old), shown(new)) for name, old, new in values)
    return format_html('<div class="st-diff">{}{}</div>', format_html_join("", line, cells), more)


@admin.display(ordering="started_at", description="started (UTC)")
def started(row: Run | Backfill) -> SafeString:
    return format_html('<span class="whitespace-nowrap">{}</span>', f"{row.started_at:%F %T}")


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:,.0f} s"


def record_named(step_name: str, uex_id: int | None) -> Any:
    """Return the catalog's row for one of UEX's records, if it has one."""
    step = STEPS.get(step_name)
    if step and uex_id and hasattr(step.model, "uex_id"):
        return step.model.objects.filter(uex_id=uex_id).first()
    return None


class StepFilter(Choice):
    title, parameter_name = "step", "step_name"
    options = [(name, name) for name in sorted(STEPS)]

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return rows.filter(step_name=value) if value else rows
