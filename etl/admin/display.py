"""How steps, outcomes and severities read."""

from typing import Any

from django.db.models import QuerySet
from django.utils.safestring import SafeString

from etl.engine.results import Severity
from etl.models import Run, RunState
from etl.steps import STEPS
from toolkit.admin.filters import Choice
from toolkit.pages.display import badge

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


def status_badge(row: Run | RunState) -> SafeString:
    return badge(row.get_status_display(), TONES.get(row.status, "plain"))


def severity_badge(severity: str) -> SafeString:
    return badge(Severity(severity).label, TONES[severity])


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:,.0f} s"


def record_named(step_name: str, uex_id: int | None) -> Any:
    """The catalog's row for a record of UEX's, if it has one."""
    step = STEPS.get(step_name)
    if step and uex_id and hasattr(step.model, "uex_id"):
        return step.model.objects.filter(uex_id=uex_id).first()
    return None


class StepFilter(Choice):
    title, parameter_name = "step", "step_name"
    options = [(name, name) for name in sorted(STEPS)]

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return rows.filter(step_name=value) if value else rows
