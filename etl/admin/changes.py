"""What syncs changed, old beside new."""

import re
from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.safestring import SafeString

from catalog.admin.hooks import below_row
from catalog.models import CatalogRow
from etl.admin.display import StepFilter, old_beside_new
from etl.models import Change, Run
from etl.steps import STEP_OF_MODEL, STEPS
from toolkit.admin.pages import ReadOnlyAdmin
from toolkit.columns import Column
from toolkit.pages.display import link, list_url, page_url
from toolkit.pages.widgets import Table, Widget
from toolkit.permissions import may_view

MOST_FIELDS = 4
QUOTES = re.compile("['\"\u2018\u2019\u201c\u201d]")


def differences(change: Change) -> list[tuple[str, Any, Any]]:
    """Return each changed field with its old and new value. A rename comes first."""
    old, new = change.old_values, change.new_values
    names = sorted(new, key=lambda name: (name != "name", "name" not in name, name))
    return [(name, old.get(name), new[name]) for name in names]


@admin.display(description="old → new", ordering="new_values")
def summary(change: Change) -> SafeString:
    found = [] if change.action == Change.Action.CREATED else differences(change)
    others = [name for name, _, _ in found[MOST_FIELDS:]]
    more = f"and {len(others)} more: {', '.join(others)}" if others else ""
    return old_beside_new(found[:MOST_FIELDS], more)


def row_link(change: Change) -> Any:
    step = STEPS.get(change.step_name)
    return link(page_url(step.model, change.row_id), change.name) if step else change.name


def changes_table(title: str, changes: QuerySet[Change], more_url: str, *, most: int) -> Table:
    rows = [
        (row_link(c), link(page_url(Change, c.pk), c.action), summary(c), c.changed_at)
        for c in changes.order_by("-id")[:most]
    ]
    return Table(
        title, ["Row", "Change", "Old → new", Column("When", align="right")], rows, more_url
    )


@admin.register(Change)
class ChangeAdmin(ReadOnlyAdmin):
    menu, icon = "Sync", "difference"
    intro = "Each line is a row that a sync changed, with its old and new values."
    columns = ("name", "step_name", "action", summary, "changed_at")
    search_fields = ("name", "step_name", "old_values", "new_values")
    list_filter = ("action", StepFilter)
    ordering = ("-id",)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Change], search_term: str
    ) -> Any:
        """Split the search into words, since JSON escapes quotes and phones curl them."""
        return super().get_search_results(request, queryset, QUOTES.sub(" ", search_term))

    def facts(self, row: Change) -> Iterator[tuple[str, Any]]:
        yield "row", row_link(row)
        yield "step", row.step_name
        yield "run", link(page_url(Run, row.run_id), row.run)
        yield "changed", row.changed_at

    def widgets(self, request: HttpRequest, row: Change) -> Iterator[Widget]:
        yield Table("Values", ["Field", "Old", "New"], differences(row), empty="No value changed.")


@below_row.add
def recent_changes(request: HttpRequest, row: CatalogRow) -> Iterator[Table]:
    if type(row) in STEP_OF_MODEL and may_view(request, Change):
        changes = Change.objects.filter(row_id=row.pk)
        yield changes_table("Recent changes", changes, list_url(Change, row_id=row.pk), most=10)
