"""Pages that start after a row's key, so that no row is missed or repeated when others change."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel, Field, TypeAdapter
from pydantic_core import to_jsonable_python

from toolkit.api.errors import refuse
from toolkit.api.parameters import DEFAULT_PAGE, Limit, Text, Time
from toolkit.api.replies import unchecked
from toolkit.api.rows import RowSchema, type_of

READERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (int, UUID)} | {
    datetime: TypeAdapter(Time)
}


class Paging(BaseModel):
    limit: Limit = Field(DEFAULT_PAGE, description="Rows on a page.")
    after: Text | None = Field(None, description="Where the page starts, as `next` gives it.")


def page(
    request: HttpRequest,
    rows: QuerySet[Any],
    order: Sequence[str],
    schema: RowSchema,
    paging: Paging,
) -> HttpResponse:
    """The columns of `order` must be unique together, and never NULL."""
    columns = [column.removeprefix("-") for column in order]
    if paging.after:
        rows = rows.filter(beyond(order, read_key(rows, columns, paging.after)))
    results = schema.read(rows.order_by(*order)[: paging.limit + 1])
    if len(results) <= paging.limit:
        return unchecked({"results": results, "next": None})

    results.pop()
    last = [results[-1][column] for column in columns]
    key = [value["id"] if isinstance(value, dict) else value for value in last]
    query = request.GET.copy()
    query["after"] = ",".join(map(str, to_jsonable_python(key)))
    address = request.build_absolute_uri(f"?{query.urlencode(safe=',:')}")
    return unchecked({"results": results, "next": address})


def read_key(rows: QuerySet[Any], columns: list[str], typed: str) -> list[Any]:
    readers = [READERS[type_of(rows.model._meta.get_field(column))] for column in columns]
    parts = zip(readers, typed.split(","), strict=True)
    try:
        return [reader.validate_python(part) for reader, part in parts]
    except ValueError:
        raise refuse("after", f"This takes a row's {','.join(columns)}.") from None


def beyond(order: Sequence[str], key: list[Any]) -> Q:
    column, past = order[0].removeprefix("-"), "lt" if order[0].startswith("-") else "gt"
    condition = Q((f"{column}__{past}", key[0]))
    if len(order) == 1:
        return condition
    # The first half says nothing new, but lets an index find where to start.
    return Q((f"{column}__{past}e", key[0])) & (condition | beyond(order[1:], key[1:]))
