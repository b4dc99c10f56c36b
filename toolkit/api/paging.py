"""Pages that start after a row's key, so that no row is missed or repeated when others change."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from pydantic import Field, TypeAdapter
from pydantic_core import to_jsonable_python

from toolkit.api.errors import refuse
from toolkit.api.formats import ListQuery, csv_of_query
from toolkit.api.parameters import DEFAULT_PAGE, Limit, Text, Time
from toolkit.api.replies import unchecked
from toolkit.api.rows import RowSchema, type_of

READERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (int, str, UUID)} | {
    datetime: TypeAdapter(Time)
}


class Paging(ListQuery):
    limit: Limit | None = Field(None, description=f"Rows on a page: {DEFAULT_PAGE} unless given.")
    after: Text | None = Field(None, description="Where the page starts, as `next` gives it.")

    @property
    def page_size(self) -> int:
        return self.limit or DEFAULT_PAGE

    def start(self, kinds: dict[str, type]) -> list[Any]:
        """Return the key in `after`, given the name and the type of each of its parts."""
        parts = zip(kinds.values(), str(self.after).split(","), strict=True)
        try:
            return [READERS[kind].validate_python(part) for kind, part in parts]
        except ValueError:
            raise refuse("after", f"This takes a row's {','.join(kinds)}.") from None


def page(
    request: HttpRequest,
    rows: QuerySet[Any],
    order: Sequence[str],
    schema: RowSchema,
    paging: Paging,
) -> HttpResponseBase:
    """Return a page of the rows, or all of them as CSV.

    The columns of `order` must be unique together, and never NULL.
    """
    columns = [column.removeprefix("-") for column in order]
    if paging.after:
        kinds = {column: type_of(rows.model._meta.get_field(column)) for column in columns}
        rows = rows.filter(after_key(order, paging.start(kinds)))
    rows = rows.order_by(*order)
    if paging.is_csv:
        return csv_of_query(paging, request.path.rpartition("/")[2], rows, schema.csv_columns)
    results = schema.read(rows[: paging.page_size + 1])
    if len(results) <= paging.page_size:
        return page_reply(request, results, None)

    results.pop()
    last = [results[-1][column] for column in columns]
    key = [value["id"] if isinstance(value, dict) else value for value in last]
    return page_reply(request, results, key)


def page_reply(request: HttpRequest, results: list[Any], key: Iterable[Any] | None) -> HttpResponse:
    """Return a page as JSON. `key` is that of its last row, or None if no page follows."""
    if key is None:
        return unchecked({"results": results, "next": None})
    query = request.GET.copy()
    query["after"] = ",".join(map(str, to_jsonable_python(key)))
    address = request.build_absolute_uri(f"?{query.urlencode(safe=',:')}")
    return unchecked({"results": results, "next": address})


def after_key(order: Sequence[str], key: list[Any]) -> Q:
    """Return the condition for the rows that come after the one with this key."""
    column, past = order[0].removeprefix("-"), "lt" if order[0].startswith("-") else "gt"
    condition = Q((f"{column}__{past}", key[0]))
    if len(order) == 1:
        return condition
    # The first half says nothing new, but lets an index find where to start.
    return Q((f"{column}__{past}e", key[0])) & (condition | after_key(order[1:], key[1:]))
