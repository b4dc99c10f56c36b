"""What every catalog table has in the admin: search, filters, export and a page for each row."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import BadRequest
from django.db.models import BooleanField, Case, Q, QuerySet, When
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import URLPattern, path
from django.utils.text import capfirst, smart_split

from catalog import models
from catalog.admin.filters import filters_for, filters_in_address, left_out_for_pads
from catalog.admin.hooks import above_row, below_row
from catalog.admin.labels import flags_of, liveness
from catalog.models import PAD_SIZES, Entity
from catalog.queries.kinds import names_of
from toolkit.admin.pages import ReadOnlyAdmin
from toolkit.columns import Column
from toolkit.pages.display import link, list_url, value_of
from toolkit.pages.widgets import Table, Widget
from toolkit.permissions import may_view, require_view
from toolkit.spreadsheets import columns_for, download, query_chunks

MOST_LISTED_IDS = 200
MOST_WORDS = 20
UNKNOWN_AT_ZERO = ("scu_sell", "scu_sell_avg")  # UEX's guesses at what a buyer can hold.

# The table that each list of UEX ids refers to.
LISTED: dict[str, type[Entity]] = {
    "ids_star_systems": models.StarSystem,
    "ids_orbits": models.Orbit,
    "ids_planets": models.Planet,
    "ids_moons": models.Moon,
    "ids_poi": models.Poi,
    "ids_factions_friendly": models.Faction,
    "ids_factions_hostile": models.Faction,
    "ids_vehicles_loaners": models.Vehicle,
}


def ids_of(rows: QuerySet[Any]) -> Any:
    """Return the rows' keys: as a list if they are few, so that PostgreSQL can use an index."""
    ids = rows.values_list("pk", flat=True)
    few = list(ids[:MOST_LISTED_IDS])
    return few if len(few) < MOST_LISTED_IDS else ids


def size_rank(lookup: str) -> Case:
    """Return a sort key that ranks rows by their largest size, from XS to XXL."""
    ranked = reversed(list(enumerate([*PAD_SIZES, "XXL"])))
    is_list = lookup.endswith("contains")
    return Case(*(When(Q((lookup, [size] if is_list else size)), then=n) for n, size in ranked))


class CatalogAdmin(ReadOnlyAdmin):
    """This is the base of the catalog's tables, which adds their search, filters and CSV."""

    menu = "Reference"
    change_list_template = "admin/catalog/list.html"
    page_template = "catalog/row"
    ordering: tuple[str, ...] = ("name", "uex_id")
    search_fields: tuple[str, ...] = ("name",)  # Its own text, or references to named rows.
    related: tuple[str, ...] = ()  # Reverse relations to count on a row's page.

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        offered = [*filters_for(self.model, self.search_fields), *self.list_filter]
        return [*filters_in_address(request, self.model, offered), *offered]

    @admin.display(ordering="is_available_live")
    def live(self, row: Any) -> str:
        return liveness(row)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        response = super().changelist_view(request, extra_context)
        context = getattr(response, "context_data", {})
        if "cl" in context:
            context["unknown_pads"] = left_out_for_pads(request, context["cl"])
        return response

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        words = set(smart_split(search_term))
        if len(words) > MOST_WORDS:
            messages.error(request, f"A search takes at most {MOST_WORDS} words.")
            return queryset.none(), False
        for word in words:
            queryset = queryset.filter(self._mentioning(word.strip('"')))
        return queryset, False

    def _mentioning(self, word: str) -> Q:
        is_id = word.isdecimal() and len(word) < 10 and hasattr(self.model, "uex_id")
        found = Q(uex_id=word) if is_id else Q()
        for name in self.search_fields:
            if target := self.opts.get_field(name).related_model:
                found |= Q((f"{name}__in", ids_of(target.objects.filter(name__icontains=word))))
            else:
                texts = [*names_of(self.model), "code"] if name == "name" else [name]
                for text in filter(partial(hasattr, self.model), texts):
                    found |= Q((f"{text}__icontains", word))
        return found

    def get_urls(self) -> list[URLPattern]:
        export = self.admin_site.admin_view(self.export_view)
        name = f"catalog_{self.opts.model_name}_export"
        return [path("export.csv", export, name=name), *super().get_urls()]

    def export_view(self, request: HttpRequest) -> StreamingHttpResponse:
        """Return the list's rows as CSV, with names first and then references."""
        require_view(request, self.model)
        try:
            rows = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters as error:
            raise BadRequest(error) from error
        fields = sorted(
            self.opts.fields,
            key=lambda field: (field.name not in ("uex_id", "name"), not field.is_relation),
        )
        columns = columns_for(fields) | self.more_to_export()
        return download(self.opts.db_table, query_chunks(rows, columns))

    def more_to_export(self) -> dict[str, Any]:
        """Return the expressions that the CSV has after the table's own fields, by heading."""
        return {}

    def facts(self, row: Any) -> Iterator[tuple[str, Any]]:
        inherited = ("id", "updated_at", "retired_at", "date_added", "date_modified")
        for field in sorted(self.opts.fields, key=lambda field: field.name in inherited):
            value = value_of(row, field)
            if field.name in LISTED:
                known = LISTED[field.name].objects.in_bulk(value, field_name="uex_id")
                rows = [known.get(uex_id, f"UEX id {uex_id} (not listed)") for uex_id in value]
                yield field.verbose_name.partition("'")[0], rows
            elif field.name in UNKNOWN_AT_ZERO:
                yield field.verbose_name, value or None
            elif not isinstance(field, BooleanField) and field.name != "name":
                yield field.verbose_name, value

    def page_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        return {
            "widgets": [
                *above_row.widgets(request, row),
                *self.widgets(request, row),
                *below_row.widgets(request, row),
            ],
            "flags": [*flags_of(row), *flags_of(row, "has_")],
        }

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        counts = []
        for rows in (getattr(row, name) for name in self.related):
            if may_view(request, rows.model) and (count := rows.browsable().count()):
                url = list_url(rows.model, **{rows.field.name: row.pk})
                counts.append((link(url, capfirst(rows.model._meta.verbose_name_plural)), count))
        yield Table("Related", ["Table", Column("Rows", align="right")], counts)
