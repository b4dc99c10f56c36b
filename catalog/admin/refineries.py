from collections.abc import Iterator

from django.contrib import admin
from django.http import HttpRequest

from catalog.admin.hooks import below_row
from catalog.admin.tables import CatalogAdmin
from catalog.models import CatalogRow, Commodity, RefineryMethod, RefineryYield
from catalog.queries.refineries import best_refineries
from toolkit.admin.display import list_url
from toolkit.admin.widgets import Table
from toolkit.permissions import may_view

MOST_REFINERIES = 10


@admin.register(RefineryMethod)
class RefineryMethodAdmin(CatalogAdmin):
    columns = ("name", "code", "rating_yield", "rating_cost", "rating_speed")


@admin.register(RefineryYield)
class RefineryYieldAdmin(CatalogAdmin):
    menu = "Prices"
    columns = ("commodity", "terminal", "value", "value_week", "value_month", "reported_at")
    search_fields = ("commodity", "terminal")
    ordering = ("-value", "uex_id")


@below_row.add
def refineries_of_ore(request: HttpRequest, row: CatalogRow) -> Iterator[Table]:
    if isinstance(row, Commodity) and may_view(request, RefineryYield):
        rows = [
            (best.terminal, best.terminal.star_system, f"{best.value:+}%", best.reported_at)
            for best in best_refineries(row)[:MOST_REFINERIES]
        ]
        headers = ["Refinery", "System", ">Bonus", ">Reported"]
        yield Table("Best refineries", headers, rows, list_url(RefineryYield, commodity=row.pk))
