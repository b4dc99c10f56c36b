"""What syncs have held back, and letting it through."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.core.paginator import Page, Paginator
from django.db import transaction
from django.db.models import F, Func, IntegerField, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.utils.html import format_html
from django.utils.text import get_text_list

from catalog.queries.atlas import atlas
from catalog.queries.names import whereabouts
from etl import worker
from etl.admin.display import old_beside_new
from etl.engine.gate import PATIENCE
from etl.engine.results import PASSES_IN_A_DAY, Reason
from etl.models import HeldValue, Hold
from etl.steps import STEPS
from etl.sync.holds import ABOUT_RETIREMENT, erased_by, rows_of
from etl.sync.lock import sync_holder
from toolkit.admin.pages import ReadOnlyAdmin, page
from toolkit.admin.site import admin_page
from toolkit.admin.sorting import natural_order
from toolkit.columns import Column
from toolkit.pages.display import badge, link, page_url, shown
from toolkit.pages.widgets import Table
from toolkit.permissions import may_view

MAY_LET_THROUGH = "etl.change_hold"
ROWS_A_PAGE = 500
ROWS_WITH_VALUES_A_PAGE = 100
ROW_COUNT = Func(F("row_ids"), function="jsonb_array_length", output_field=IntegerField())


def counted(holds: QuerySet[Hold]) -> QuerySet[Any]:
    """Return the holds with a `row_count` in place of their ids, which can run to thousands."""
    return holds.defer("row_ids").annotate(row_count=ROW_COUNT)


@admin.register(Hold)
class HoldAdmin(ReadOnlyAdmin):
    menu, icon = "Sync", "pan_tool"
    intro = (
        "When a reply from UEX would erase or retire too much, Station keeps the stored rows "
        "and holds the step. A hold ends when UEX's reply is good again, or when you let it "
        "through."
    )
    columns = ("step_name", "reason", "rows", "state", "since")
    ordering = ("since",)
    page_template = "etl/hold"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return counted(super().get_queryset(request))

    def change_view(self, request: HttpRequest, object_id: str, *args: Any) -> HttpResponse:
        if may_view(request, Hold) and not self.get_object(request, object_id):
            return has_ended(request)
        return super().change_view(request, object_id, *args)

    @admin.display(ordering="row_count")
    def rows(self, hold: Any) -> str:
        return shown(hold.row_count)

    @admin.display(ordering="allowed_at")
    def state(self, hold: Hold) -> str:
        return badge("Let through", "info") if hold.allowed_at else badge("Held", "warn")

    def facts(self, row: Hold) -> Iterator[tuple[str, Any]]:
        yield "step", row.step_name
        yield "held since", row.since
        yield "last seen", row.last_seen_at
        yield "let through", row.allowed_at
        if row.reason in PASSES_IN_A_DAY:
            yield "may pass by itself", row.since + PATIENCE

    def page_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        context = {
            "state": self.state(row),
            "title": f"{row.step_name}: {row.get_reason_display()}",
            "consequence": consequence(row),
        }
        model = STEPS[row.step_name].model
        if not may_view(request, model):
            return context
        table, listed = protected_rows(row, request.GET.get("page"))
        return context | {"widgets": [table], "pages": listed}


def protected_rows(hold: Hold, page_number: str | None) -> tuple[Table, Page[Any]]:
    """Return one page of the hold's rows, with stored beside new if the hold is about values."""
    model, values = STEPS[hold.step_name].model, HeldValue.objects.filter(hold=hold)
    order = admin.site.get_model_admin(model).ordering or ("uex_id",)
    has_values = values.exists()
    size = ROWS_WITH_VALUES_A_PAGE if has_values else ROWS_A_PAGE
    rows = rows_of(hold)
    terms = (natural_order(term, rows, blanks_last=False) for term in order)
    pages = Paginator(rows.order_by(*terms, "pk"), size)
    listed, nodes = pages.get_page(page_number), atlas().nodes
    columns: dict[Column | str, list[Any]] = {"Name": list(listed)}
    if any(places := [each.pk in nodes and whereabouts(nodes[each.pk]) for each in listed]):
        columns["Where"] = [place or None for place in places]
    columns[Column("UEX id", align="right")] = [
        str(getattr(each, "uex_id", None) or "") for each in listed
    ]
    if has_values:
        by_row = defaultdict(list)
        for value in values.filter(row_id__in=[each.pk for each in listed]).order_by("id"):
            by_row[value.row_id].append(value)
        columns["Stored → new"] = [stored_beside_new(by_row[each.pk]) for each in listed]
    title = f"The {model._meta.verbose_name_plural} that it protects ({pages.count:,})"
    return Table(title, list(columns), list(zip(*columns.values(), strict=True))), listed


def stored_beside_new(values: list[HeldValue]) -> str:
    if not values:
        return "UEX no longer lists it"
    return old_beside_new(
        (v.key, v.stored, "nothing" if v.sent is None else v.sent) for v in values
    )


def has_ended(request: HttpRequest) -> HttpResponse:
    messages.info(request, "That hold has ended.")
    return redirect("admin:index")


def fingerprint(holds: list[Hold]) -> str:
    held = [(hold.reason, sorted(hold.row_ids), erased_by(hold)) for hold in holds]
    return hashlib.sha256(repr(held).encode()).hexdigest()


def consequence(hold: Hold) -> str:
    opts, count = STEPS[hold.step_name].model._meta, len(hold.row_ids)
    rows = f"{count:,} {opts.verbose_name if count == 1 else opts.verbose_name_plural}"
    rows = link(page_url(Hold, hold.pk), rows)
    if hold.reason in (Reason.REFUSED, Reason.UNREADABLE):
        return format_html("{} will keep the stored values that UEX's cannot replace.", rows)
    if hold.reason in ABOUT_RETIREMENT:
        return format_html("{} will be retired, which hides them until UEX lists them again.", rows)
    erased = erased_by(hold)
    if hold.reason in (Reason.DROPPED_KEY, Reason.BLANK) and erased:
        return format_html("{}, from {}.", erasure(erased), rows)
    if hold.reason == Reason.DROPPED_KEY and HeldValue.objects.filter(hold=hold).exists():
        return format_html("{} cannot go without that key, so they will keep its values.", rows)
    replaced = format_html("The stored values of {} will be replaced with what UEX sends.", rows)
    return format_html("{} {}.", replaced, erasure(erased)) if erased else replaced


def erasure(counts: dict[str, int]) -> str:
    """Return a sentence, without its full stop, on how many values of each key will go."""
    total = sum(counts.values())
    values = f"{total:,} stored value{pluralize(total)}"
    if len(counts) == 1:
        return f"{values} of {next(iter(counts))} will be erased"
    keys = get_text_list([f"{count:,} of {key}" for key, count in counts.items()], "and")
    return f"{values} will be erased ({keys})"


@admin_page("holds/<str:step_name>/let-through/", "let-through")
@permission_required(MAY_LET_THROUGH, raise_exception=True)
@transaction.atomic
def let_through(request: HttpRequest, step_name: str) -> HttpResponse:
    of_step = Hold.objects.filter(step_name=step_name)
    holds = list(of_step.select_for_update().order_by("id"))
    if not holds:
        return has_ended(request)
    if request.POST.get("seen") == fingerprint(holds):
        of_step.allow()
        if sync_holder() or worker.sync_is_queued():
            messages.success(request, f"{step_name} will be let through when it next runs.")
        else:
            transaction.on_commit(
                partial(worker.queue_sync, started_by=request.user.get_username())
            )
            messages.success(request, f"{step_name} is let through, and a sync is queued.")
        return redirect("admin:index")
    if request.method == "POST":
        messages.warning(request, "A sync has changed what is held. Look again before you confirm.")
    return page(
        request,
        "confirm",
        f"Let {step_name} through?",
        consequences=[
            *(sentence for hold in holds for sentence in (hold.message, consequence(hold))),
            "The step reads UEX again first. "
            "If that reply touches other rows or erases other keys, it is held again.",
        ],
        fields=[("seen", fingerprint(holds))],
        verb="Let it through",
        back_url=page_url(Hold, holds[0].pk),
    )


@admin_page("holds/<str:step_name>/withdraw/", "withdraw-permission")
@permission_required(MAY_LET_THROUGH, raise_exception=True)
def withdraw(request: HttpRequest, step_name: str) -> HttpResponse:
    """Take back the permission to let a step's holds through, if no sync has used it yet."""
    of_step = Hold.objects.filter(step_name=step_name)
    # This waits for a sync that is writing the step, so the answer is true either way.
    if request.method == "POST" and of_step.update(allowed_at=None):
        messages.success(request, f"{step_name} is held again.")
    if hold := of_step.order_by("id").first():
        return redirect(page_url(Hold, hold.pk))
    messages.warning(request, "That hold has ended, so there is no permission to withdraw.")
    return redirect("admin:index")
