"""What syncs said about a catalog row, added to its page."""

from collections.abc import Iterator

from django.http import HttpRequest

from catalog.admin.hooks import above_row, below_row
from catalog.models import CatalogRow
from etl.admin.changes import changes_table
from etl.admin.display import severity_badge
from etl.models import Change, DataWarning
from etl.steps import STEP_OF_MODEL
from toolkit.admin.display import link, list_url, page_url
from toolkit.admin.widgets import Table
from toolkit.permissions import may_view


@above_row.add
def open_warnings(request: HttpRequest, row: CatalogRow) -> Iterator[Table]:
    step, uex_id = STEP_OF_MODEL.get(type(row)), getattr(row, "uex_id", None)
    if step and uex_id and may_view(request, DataWarning):
        warnings = DataWarning.objects.open().filter(step_name=step.name, record=uex_id)
        rows = [
            (severity_badge(w.severity), link(page_url(DataWarning, w.pk), w), w.first_seen_at)
            for w in warnings.order_by("id")
        ]
        yield Table("Open warnings", ["Severity", "Warning", ">First seen"], rows)


@below_row.add
def recent_changes(request: HttpRequest, row: CatalogRow) -> Iterator[Table]:
    if type(row) in STEP_OF_MODEL and may_view(request, Change):
        changes = Change.objects.filter(row_id=row.pk)
        yield changes_table("Recent changes", changes, list_url(Change, row_id=row.pk), most=10)
