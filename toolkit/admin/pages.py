"""Lists whose columns sort, and pages for rows that only a sync writes."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, cast

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ORDER_VAR
from django.core.exceptions import PermissionDenied
from django.db import DataError, transaction
from django.db.models import Field, Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from unfold.admin import ModelAdmin
from unfold.templatetags import unfold_list
from unfold.templatetags.unfold_list import result_headers
from unfold.views import ChangeList

from toolkit.admin.sorting import natural_order
from toolkit.pages.display import shown, value_of
from toolkit.pages.widgets import Widget
from toolkit.permissions import require_view

ListColumn = Callable[[Any], Any]


def page(request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
    context = admin.site.each_context(request) | {"title": title} | context
    return TemplateResponse(request, f"admin/{template}.html", context)


def named_column(name: str, cell: ListColumn, label: Any, ordering: Any) -> ListColumn:
    cell.__name__ = name
    return admin.display(description=label, ordering=ordering)(cell)


def field_column(field: "Field[Any, Any]", ordering: Any, *, is_link: bool) -> ListColumn:
    def cell(row: Model) -> Any:
        value = value_of(row, field)
        # The list itself links its first column, to the row's page.
        return str(value) if is_link else shown(value)

    usual = f"{field.name}__name" if hasattr(field.related_model, "name") else field.name
    return named_column(field.name, cell, field.verbose_name, ordering or usual)


def is_given(value: Any) -> bool:
    """Return whether a value is worth showing. Zero is, and False is not."""
    return value is not False and value not in (None, "", [])


def require_runnable(rows: QuerySet[Any]) -> None:
    """Refuse a filter that Django accepts but cannot run, such as `?pad_types=L`."""
    try:
        with transaction.atomic():
            rows.exists()
    except (DataError, ValueError) as error:
        raise IncorrectLookupParameters(error) from error


class RowList(ChangeList):  # type: ignore[misc]
    """This list sorts naturally, unless it is too long, and survives a page that has gone."""

    is_too_long_to_sort = False

    @cached_property
    def headers(self) -> list[dict[str, Any]]:
        return list(result_headers(self))

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> Any:
        rows = super().get_queryset(request, exclude_parameters)
        if self.unoffered_filters():
            require_runnable(rows)
        most = self.model_admin.most_sorted
        if most and ORDER_VAR in self.params and rows.order_by()[most:].exists():
            self.is_too_long_to_sort = True
            del self.params[ORDER_VAR], self.filter_params[ORDER_VAR]
            return rows.order_by(*self.model_admin.ordering)
        return rows

    def unoffered_filters(self) -> set[str]:
        """Return the address's filters that the list does not offer, but Django still applies."""
        offered = {name for spec in self.filter_specs for name in spec.expected_parameters()}
        return set(self.get_filters_params()) - offered

    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        # A list's own order leaves blanks where they are, so that an index can serve it.
        is_chosen = ORDER_VAR in self.params
        terms = super().get_ordering(request, queryset)
        return [natural_order(term, queryset, blanks_last=is_chosen) for term in terms]

    def get_results(self, request: HttpRequest) -> None:
        try:
            super().get_results(request)
        except IncorrectLookupParameters:
            # The page has gone, as when its last warning is acknowledged. Keep the filters.
            self.page_num = 1
            super().get_results(request)
        self.model_admin.prepare(self.result_list)


# unfold works out every header again for each row, which nearly doubles the time that rows take.
unfold_list.result_headers = attrgetter("headers")


class ListAdmin(ModelAdmin):  # type: ignore[misc]
    """This is the base of every table in the admin. It declares `columns`, which all sort."""

    columns: Sequence[str | ListColumn] = ()  # Names of fields or methods, or functions.
    sort_keys: dict[Any, Any] = {}  # For the fields whose own order is not the one expected.
    most_sorted: int | None = None  # For a table that grows without end.
    menu = ""  # The sidebar's section that lists it.
    intro = ""  # A sentence or two above the list, for a table whose name does not explain it.
    list_per_page = 50
    list_max_show_all = 0
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> Any:
        return RowList

    def get_list_display(self, request: HttpRequest) -> Any:
        return self.list_columns

    @cached_property
    def list_columns(self) -> list[Any]:
        """Return the list's columns, made once since Django finds the one to sort by identity."""
        fields = {field.name: field for field in self.opts.fields}
        return [
            field_column(fields[name], self.sort_keys.get(name), is_link=name == self.columns[0])
            if name in fields
            else name
            for name in self.columns
        ]

    def prepare(self, rows: Sequence[Any]) -> None:
        """Fetch at once what the columns need for a page of rows."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        # Fetched for one page's rows, where a join would carry them through the whole sort.
        linked = [f.name for f in self.opts.fields if f.is_relation and f.name in self.columns]
        return cast(QuerySet[Any], super().get_queryset(request).prefetch_related(*linked))


class ReadOnlyAdmin(ListAdmin):
    """This table cannot be edited, so each row has a page of facts and widgets, not a form."""

    page_template = "row"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def change_view(self, request: HttpRequest, object_id: str, *_: Any) -> HttpResponse:
        require_view(request, self.model)
        if request.method not in ("GET", "HEAD"):
            raise PermissionDenied
        if not (row := self.get_object(request, object_id)):
            raise Http404
        context = {
            "title": str(row),
            "opts": self.opts,
            "original": row,
            "preserved_filters": self.get_preserved_filters(request),
            "facts": [(label, shown(value)) for label, value in self.facts(row) if is_given(value)],
        }
        return page(request, self.page_template, **context | self.page_context(request, row))

    def facts(self, row: Any) -> Iterator[tuple[str, Any]]:
        """Yield the labels and values for the row's Details. The page leaves out empty ones."""
        for field in self.opts.fields:
            if field.editable and not field.primary_key:
                yield field.verbose_name, value_of(row, field)

    def widgets(self, request: HttpRequest, row: Any) -> Iterator[Widget]:
        yield from ()

    def page_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        return {"widgets": list(self.widgets(request, row))}
