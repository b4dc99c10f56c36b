"""Warnings, in groups that share a step, a cause and a key."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.contrib.admin.templatetags.admin_urls import add_preserved_filters
from django.core.exceptions import BadRequest, ValidationError
from django.db.models import Case, Count, F, Min, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.template.response import TemplateResponse
from django.utils import timezone
from unfold.forms import ActionForm

from catalog.admin.hooks import above_row
from catalog.models import CatalogRow
from etl.admin.display import StepFilter, record_named, severity_badge
from etl.admin.holds import counted
from etl.admin.mappings import fix_url
from etl.engine.results import Code, Severity
from etl.models import DataWarning, Hold, Run, RunState
from etl.steps import STEP_OF_MODEL
from toolkit.admin.filters import Choice, Choices
from toolkit.admin.pages import ReadOnlyAdmin
from toolkit.columns import Column
from toolkit.pages.display import badge, link, list_url, page_url
from toolkit.pages.widgets import Table
from toolkit.permissions import may_view

SEVERITIES = Severity.values  # Gravest first.
GRAVITY = Case(*(When(severity=name, then=rank) for rank, name in enumerate(SEVERITIES)))
OF_HOLDS = (Code.RETIREMENT_HELD, Code.REPLY_HELD)
STATES = {
    None: Q(resolved_at=None),
    "new": Q(resolved_at=None, acknowledged_at=None),
    "acknowledged": Q(resolved_at=None, acknowledged_at__isnull=False),
    "resolved": Q(resolved_at__isnull=False),
    "all": Q(),
}
STANDING = Case(When(STATES["new"], then=0), When(STATES["acknowledged"], then=1), default=2)


@dataclass
class Cause:
    """A cause is a group of warnings that share a step, a code and a key."""

    step_name: str
    code: str
    key: str
    gravity: int
    count: int
    needing_attention: int
    example_id: int
    hold: Any = None  # The hold that these warnings report, while it lasts.

    @property
    def records(self) -> int:
        return int(self.hold.row_count) if self.hold else self.count

    @property
    def hold_url(self) -> str:
        return page_url(Hold, self.hold.pk) if self.hold else ""

    @property
    def label(self) -> str:
        if self.hold:
            return f"Held: {self.hold.get_reason_display().lower()}"
        return Code(self.code).label.capitalize()

    @property
    def faulty_key(self) -> str:
        """Return the key at fault. A hold's warning has none, and keeps its reason there."""
        return "" if self.code in OF_HOLDS else self.key

    @property
    def badge(self) -> str:
        return severity_badge(SEVERITIES[self.gravity])

    def url(self, **filters: Any) -> str:
        filters |= {"step_name": self.step_name, "code__exact": self.code, "key": self.key}
        return list_url(DataWarning, **filters)


def causes_of(warnings: QuerySet[DataWarning]) -> list[Cause]:
    """Group warnings by cause: those needing attention first, then the gravest and commonest."""
    groups = warnings.values_list("step_name", "code", "key").order_by("step_name", "code", "key")
    new = Count("id", filter=STATES["new"])
    rows = groups.annotate(gravity=Min(GRAVITY), count=Count("*"), new=new, example=Min("id"))
    holds = {(hold.step_name, hold.reason): hold for hold in counted(Hold.objects.all())}
    causes = [Cause(*row) for row in rows]
    for cause in causes:
        if cause.code in OF_HOLDS:
            cause.hold = holds.get((cause.step_name, cause.key))
    return sorted(causes, key=lambda c: (not c.needing_attention, c.gravity, -c.records))


class State(Choice):
    title = parameter_name = "state"
    unchosen = "Open"
    help_text = "A warning is open until UEX mends it, and needs attention until acknowledged."
    options = [
        ("new", "Needs attention"),
        *((n, n.title()) for n in ("acknowledged", "resolved", "all")),
    ]

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        return rows.filter(STATES[value])


class RaisedIn(Choice):
    title = parameter_name = "run"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Choices:
        runs = [*Run.objects.filter(dry_run=False).order_by("-started_at")[:10]]
        if chosen := self.value():
            with suppress(ValidationError):  # It is no UUID, which `queryset` reports.
                runs += Run.objects.filter(pk=chosen)
        return [(str(run.pk), str(run)) for run in dict.fromkeys(runs)]

    def narrow(self, rows: QuerySet[Any], value: str | None) -> QuerySet[Any]:
        if not value:
            return rows
        raised = RunState.objects.filter(run=UUID(value)).values_list("warning_ids", flat=True)
        return rows.filter(Q(run=value) | Q(pk__in=[pk for ids in raised for pk in ids]))


class SeenActionForm(ActionForm):  # type: ignore[misc]
    seen = forms.IntegerField(label="", required=False, widget=forms.HiddenInput)


def seen_by(request: HttpRequest) -> Q:
    """Match the warnings that have not arisen or changed since the posting page was drawn."""
    try:
        seen = forms.IntegerField().clean(request.POST.get("seen"))
    except ValidationError as error:
        raise BadRequest(error) from None
    return Q(raised_in__lte=seen)


@admin.register(DataWarning)
class WarningAdmin(ReadOnlyAdmin):
    menu, icon = "Sync", "warning"
    intro = (
        "A warning is something wrong in what UEX sent. It resolves itself when UEX mends it. "
        "Acknowledge one to take it off the dashboard. A record that was kept is stored despite "
        "the fault, and one that was skipped is not."
    )
    columns = ("message", "level", "state", "step_name", "outcome", "first_seen_at")
    search_fields = ("message",)
    list_filter = (State, "outcome", "severity", "code", StepFilter, RaisedIn)
    list_before_template = "admin/etl/causes.html"
    page_template = "etl/warning"
    actions = ("acknowledge", "unacknowledge")
    action_form = SeenActionForm
    ordering = (
        F("resolved_at").desc(nulls_first=True),
        F("acknowledged_at").desc(nulls_first=True),
        GRAVITY.asc(),
        "id",
    )

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        seen = DataWarning.objects.last_raised_in()  # First, so that the page shows all it covers.
        response: HttpResponse = super().changelist_view(request, extra_context)
        context = response.context_data if isinstance(response, TemplateResponse) else None
        if context and "cl" in context:
            kept = {name: value for name, value in request.GET.items() if name != "p"}
            context["causes"] = [(c, c.url(**kept)) for c in causes_of(context["cl"].queryset)]
            context["seen"] = seen
            if context["action_form"]:
                context["action_form"].initial["seen"] = seen
        return response

    @admin.display(description="severity", ordering=GRAVITY)
    def level(self, warning: DataWarning) -> str:
        return severity_badge(warning.severity)

    @admin.display(ordering=STANDING)
    def state(self, warning: DataWarning) -> str:
        if warning.resolved_at:
            return badge("Resolved", "good")
        return badge("Acknowledged") if warning.acknowledged_at else badge("Open", "info")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any) -> HttpResponse:
        """Show one warning. Its buttons lead back to the list as that was filtered."""
        action = request.POST.get("action")
        if action not in self.actions or not self.has_acknowledge_permission(request):
            return super().change_view(request, object_id, *args)
        if warning := self.get_object(request, object_id):
            this = DataWarning.objects.filter(pk=warning.pk)
            getattr(self, action)(request, this)
            if action == "acknowledge" and this.needing_attention().exists():
                return redirect(request.get_full_path())  # It has changed, so show it again.
        context = {"preserved_filters": self.get_preserved_filters(request), "opts": self.opts}
        return redirect(add_preserved_filters(context, list_url(DataWarning)))

    def has_acknowledge_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("etl.change_datawarning")

    @admin.action(description="Acknowledge", permissions=["acknowledge"])
    def acknowledge(self, request: HttpRequest, warnings: QuerySet[DataWarning]) -> None:
        new = warnings.filter(STATES["new"])
        count = new.filter(seen_by(request)).update(acknowledged_at=timezone.now())
        unseen = new.count()
        if count or not unseen:
            done = f"Acknowledged {count:,} warning{pluralize(count)}."
            quiet = "Each stays quiet until its cause changes."
            self.message_user(request, f"{done} {quiet}", "success")
        if unseen:
            news = f"{unseen:,} warning{pluralize(unseen)} arrived or changed"
            needs = pluralize(unseen, "needs,need")
            left = f"{news} after the page was loaded, and still {needs} attention."
            self.message_user(request, left, "warning")

    @admin.action(description="Withdraw acknowledgement", permissions=["acknowledge"])
    def unacknowledge(self, request: HttpRequest, warnings: QuerySet[DataWarning]) -> None:
        count = warnings.filter(STATES["acknowledged"]).update(acknowledged_at=None)
        needs = pluralize(count, "warning needs,warnings need")
        self.message_user(request, f"{count:,} {needs} attention again.", "success")

    def facts(self, row: DataWarning) -> Iterator[tuple[str, Any]]:
        kept = row.outcome == DataWarning.Outcome.KEPT
        yield "row", record_named(row.step_name, row.uex_id)
        yield "record", row.record and ("Kept" if kept else "Skipped")
        yield "step", row.step_name
        yield "key", row.key
        yield "value sent", row.value
        yield "latest run", row.run
        yield "first seen", row.first_seen_at
        yield "last seen", row.last_seen_at
        yield "acknowledged", row.acknowledged_at
        yield "resolved", row.resolved_at

    def page_context(self, request: HttpRequest, row: DataWarning) -> dict[str, Any]:
        holds = Hold.objects.filter(step_name=row.step_name, reason=row.key)
        hold = holds.first() if row.code in OF_HOLDS and may_view(request, Hold) else None
        payload = None if hold else row.raw_payload  # The hold's page names those rows.
        pairs = payload.items() if isinstance(payload, dict) else [("record", payload)]
        faulty_first = sorted(pairs, key=lambda pair: (pair[0] != row.key, pair[0]))
        return {
            "badges": [self.level(row), self.state(row)],
            "hold": hold,
            "fix_url": None if row.resolved_at else fix_url(request, row),
            "payload": payload is not None
            and [(key, json.dumps(value, ensure_ascii=False)) for key, value in faulty_first],
        }


@above_row.add
def open_warnings(request: HttpRequest, row: CatalogRow) -> Iterator[Table]:
    step, uex_id = STEP_OF_MODEL.get(type(row)), getattr(row, "uex_id", None)
    if step and uex_id and may_view(request, DataWarning):
        warnings = DataWarning.objects.open().filter(step_name=step.name, record=uex_id)
        rows = [
            (severity_badge(w.severity), link(page_url(DataWarning, w.pk), w), w.first_seen_at)
            for w in warnings.order_by("id")
        ]
        yield Table(
            "Open warnings", ["Severity", "Warning", Column("First seen", align="right")], rows
        )
