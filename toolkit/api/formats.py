"""Giving any list as JSON or, with `format=csv`, whole as a flat table."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, get_args, get_origin

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from pydantic import BaseModel, Field

from toolkit.api.errors import refuse
from toolkit.api.parameters import Text, one_of, several
from toolkit.spreadsheets import KeyPath, download, query_chunks, value_chunks

MOST_CSV_ROWS = 1_000_000  # Excel holds little more.


class ListQuery(BaseModel):
    """Every list takes these parameters, and an operation that takes them is a list."""

    format: one_of(["json", "csv"]) = Field(  # type: ignore[valid-type]
        "json",
        description="`csv` gives a flat table with every row, unless `limit` is given. "
        f"It has at most {MOST_CSV_ROWS:,} rows.",
    )
    columns: several(Text) = Field(  # type: ignore[valid-type]
        None, description="The headings of the CSV columns to keep, in the order wanted."
    )

    @property
    def is_csv(self) -> bool:
        if self.columns and self.format != "csv":
            raise refuse("columns", "This needs format=csv.")
        return bool(self.format == "csv")

    def most_rows(self, in_json: int | None = None) -> int | None:
        """Return the `limit` that was given. Without one, only JSON is cut short."""
        limit: int | None = getattr(self, "limit", None)
        return limit or (None if self.is_csv else in_json)

    def chosen(self, columns: Mapping[str, Any]) -> Mapping[str, Any]:
        """Return the columns that were asked for, by heading, and refuse an unknown one."""
        wanted = [heading.lower() for heading in self.columns or columns]
        if unknown := [heading for heading in wanted if heading not in columns]:
            message = f"There is no column {unknown[0]!r}. This has: {', '.join(columns)}."
            raise refuse("columns", message)
        return {heading: columns[heading] for heading in wanted}


def listed(query: ListQuery, name: str, schema: type[BaseModel], rows: Iterable[Any]) -> Any:
    """Return a view's reply for a short list of objects that `schema` describes."""
    if not query.is_csv:
        return rows
    checked = (schema.model_validate(row, from_attributes=True) for row in rows)
    return csv_of_values(query, name, schema, (row.model_dump() for row in checked))


def csv_of_query(
    query: ListQuery, name: str, rows: QuerySet[Any], columns: Mapping[str, Any]
) -> StreamingHttpResponse:
    """Return the download of a query's rows, or refuse one that would have too many."""
    columns, limit = query.chosen(columns), query.most_rows()
    if limit is None and rows.order_by()[MOST_CSV_ROWS:].exists():
        message = f"A CSV has at most {MOST_CSV_ROWS:,} rows, and this has more. Add a filter."
        raise refuse("format", message)
    return download(name, query_chunks(rows[:limit], columns))


def csv_of_values(
    query: ListQuery, name: str, schema: type[BaseModel], rows: Iterable[Mapping[str, Any]]
) -> StreamingHttpResponse:
    """Return the download of rows that have the shape of `schema`'s JSON.

    A row that holds a list of objects, as a claim holds its cargo, takes a line for each of them.
    """
    columns = query.chosen(paths_in(schema))
    for key, field in schema.model_fields.items():
        if get_origin(field.annotation) is list and model_in(field.annotation):
            rows = line_for_each(key, rows)
    return download(name, value_chunks(rows, columns))


@cache
def paths_in(schema: type[BaseModel]) -> dict[str, KeyPath]:
    """Return the path to each column, by heading. A reference gives its name, then its UEX id."""
    paths: dict[str, KeyPath] = {}
    for key, field in schema.model_fields.items():
        if (part := model_in(field.annotation)) is None:
            paths[key] = (key,)
            continue
        inner = dict(paths_in(part))
        if "uex_id" in inner:
            del inner["id"]  # UUIDs would double the size of a file that Google Sheets must fetch.
            paths[key] = (key, *inner.pop("name"))
        paths |= {f"{key}.{heading}": (key, *path) for heading, path in inner.items()}
    return paths


def model_in(annotation: Any) -> type[BaseModel] | None:
    """Return the model in a type such as `Model`, `Model | None` or `list[Model]`, if any."""
    kinds = (kind for kind in get_args(annotation) or [annotation] if isinstance(kind, type))
    return next((kind for kind in kinds if issubclass(kind, BaseModel)), None)


def line_for_each(key: str, rows: Iterable[Mapping[str, Any]]) -> Iterator[Mapping[str, Any]]:
    return ({**row, key: part} for row in rows for part in row[key] or [None])


def describe_csv(openapi: dict[str, Any]) -> dict[str, Any]:
    """Add the CSV reply to each list in an OpenAPI document."""
    for methods in openapi["paths"].values():
        operation = methods.get("get", {})
        if any(parameter["name"] == "format" for parameter in operation.get("parameters", [])):
            operation["responses"][200]["content"]["text/csv"] = {"schema": {"type": "string"}}
    return openapi
