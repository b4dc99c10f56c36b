"""Writing CSV that a spreadsheet opens safely, from a query or from Python's values.

PostgreSQL writes a query's rows itself, so millions of them stream in constant memory.
"""

import csv
import io
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import EmptyResultSet
from django.db import connection, models
from django.db.models import F, Func, QuerySet
from django.http import StreamingHttpResponse

KeyPath = tuple[str, ...]  # The keys that lead from a row to one of its values.

ROWS_PER_CHUNK = 2000
# Matches where a spreadsheet would start a formula, unless an apostrophe is put there. Where the
# decimal mark is a comma, Excel starts a new cell at a semicolon or a line break in quoted text
# too. A plain negative number is no formula. Python and PostgreSQL read this pattern alike.
FORMULA_START = r'(^(?!-[0-9]+(?:\.[0-9]+)?$)|[;\t\r\n])(?=[ "]*[-=+@\uff0b\uff0d\uff1d\uff20])'
FORMULA_START += r"|^(?=[\t\r\n])"
# A spreadsheet would turn these texts into other values, unless an apostrophe comes first. Plain
# numbers such as 12 and 4.1 look the same either way, and are left for sums.
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
MISREAD_TEXTS = [
    r"[0-9]*\.[0-9]*0",  # Version 4.10 would become 4.1.
    r"0[0-9]+",
    r"[0-9.]+e[-+]?[0-9]+",
    "[0-9]" * 16 + "+",  # Spreadsheets keep 15 digits.
    r"[0-9]+(?:[-/:,][0-9]+)+",  # 1-2 and 3/4 would become dates, and 1,200 a number.
    f"{MONTH}[- ]?[0-9][0-9]?|[0-9]+[- ]?{MONTH}",
    "true|false",
]
MISREAD = f"(?i)^(?:{'|'.join(MISREAD_TEXTS)})$"

# In these templates, {0} is the column. Patterns are slow, so cheap tests come first: a text that
# is misread starts with a digit or a point, or is short.
AS_TEXT = (
    "CASE WHEN (ascii({0}) <= ascii('9') OR octet_length({0}) <= 6) "
    f"AND {{0}} ~ '{MISREAD}' THEN '''' || {{0}} "
    r"WHEN {0} ~ '^[^A-Za-z0-9]|[;\t\r\n]' "
    f"THEN regexp_replace({{0}}, '{FORMULA_START}', '\\1''', 'g') ELSE nullif({{0}}, '') END"
)
TEMPLATES: dict[Any, str] = {
    ArrayField: AS_TEXT.format("array_to_string({0}, '|')"),
    models.CharField | models.TextField: AS_TEXT,
    models.JSONField: AS_TEXT.format("{0}::text"),
    models.BooleanField: "{0}::text",
    models.DecimalField: "trim_scale({0})",
    # Spreadsheets take a time with a zone for text.
    models.DateTimeField: "date_trunc('second', {0} AT TIME ZONE 'UTC')",
}


def download(name: str, chunks: Iterable[bytes]) -> StreamingHttpResponse:
    """Return the response that sends the chunks as the file `name`.csv."""
    return StreamingHttpResponse(
        chunks,
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}.csv"'},
    )


def heading_line(headings: Iterable[str], end: str) -> bytes:
    return f"\ufeff{','.join(headings)}{end}".encode()  # Without the mark, Excel misreads UTF-8.


def columns_for(fields: Iterable[Any]) -> dict[str, Any]:
    """Return the fields' expressions by heading. A reference gives a name and a UEX id."""
    columns: dict[str, Any] = {}
    for field in fields:
        if not field.is_relation:
            columns[field.name] = cell_expression(field.name, field)
        elif hasattr(field.related_model, "name") and hasattr(field.related_model, "uex_id"):
            columns[field.name] = cell_expression(f"{field.name}__name", models.TextField())
            columns[f"{field.name}.uex_id"] = F(f"{field.name}__uex_id")
        else:
            columns[field.attname] = F(field.attname)
    return columns


def cell_expression(column: str, field: Any) -> Func:
    """Return the SQL that writes a column of this field's type as a spreadsheet needs it."""
    template = next((sql for kind, sql in TEMPLATES.items() if isinstance(field, kind)), "{0}")
    return Func(
        F(column), template=template.format("%(expressions)s"), output_field=models.TextField()
    )


def query_chunks(rows: QuerySet[Any], columns: Mapping[str, Any]) -> Iterator[bytes]:
    """Yield the CSV of a query. `columns` has an expression for each heading."""
    yield heading_line(columns, "\n")
    try:
        sql, parameters = rows.values_list(*columns.values()).query.sql_with_params()
    except EmptyResultSet:
        return
    statement = f"COPY ({sql}) TO STDOUT (FORMAT csv)"
    # On psycopg's own cursor: in debug mode, Django's wrapper takes no parameters here.
    with connection.cursor() as wrapper, wrapper.cursor.copy(statement, parameters) as copy:
        lines = iter(copy)
        while chunk := b"".join(islice(lines, ROWS_PER_CHUNK)):
            yield chunk


def value_chunks(
    rows: Iterable[Mapping[str, Any]], columns: Mapping[str, KeyPath]
) -> Iterator[bytes]:
    """Yield the CSV of nested dictionaries, with each cell as `query_chunks` would write it."""
    yield heading_line(columns, csv.excel.lineterminator)
    remaining = iter(rows)
    while batch := list(islice(remaining, ROWS_PER_CHUNK)):
        text = io.StringIO()
        cells = [column_of(batch, path) for path in columns.values()]
        csv.writer(text).writerows(zip(*cells, strict=True))
        yield text.getvalue().encode()


def column_of(rows: list[Any], path: KeyPath) -> Iterable[Any]:
    """Return one column's cells. Most values repeat, so each is written only once."""
    values = rows
    for key in path:
        values = [value and value[key] for value in values]
    if not all(issubclass(kind, Hashable) for kind in set(map(type, values))):
        return map(cell, values)
    return map({value: cell(value) for value in set(values)}.get, values)


def cell(value: Any) -> Any:
    """Return a value as `cell_expression` would write it."""
    if isinstance(value, str):
        return as_text(value)
    if value is None or type(value) is int:
        return value
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(" ", "seconds").removesuffix("+00:00")
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, (float, Decimal)):
        return str(float(value)).removesuffix(".0")
    if isinstance(value, list | tuple):
        return as_text("|".join(map(str, value)))
    return value


@lru_cache(maxsize=4096)  # A list repeats the same few names.
def as_text(text: str) -> str:
    """Return the text with an apostrophe wherever a spreadsheet would run it or change it."""
    return f"'{text}" if re.fullmatch(MISREAD, text) else re.sub(FORMULA_START, r"\1'", text)
