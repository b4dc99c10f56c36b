"""A list as CSV. PostgreSQL writes it, so millions of rows stream in constant memory."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import EmptyResultSet
from django.db import connection, models
from django.db.models import F, Func, QuerySet
from django.http import StreamingHttpResponse

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
FORMULA_STARTS = ", ".join(str(ord(character)) for character in "=+-@\t\r\n")
AS_TEXT = f"CASE WHEN ascii(@) IN ({FORMULA_STARTS}) THEN '''' || @ ELSE @ END"
CONVERSIONS = {
    ArrayField: AS_TEXT.replace("@", "nullif(array_to_string(@, '|'), '')"),
    models.CharField: AS_TEXT,
    models.TextField: AS_TEXT,
    models.BooleanField: "@::text",
    models.DecimalField: "trim_scale(@)",
}


def csv_response(rows: QuerySet[Any], more: dict[str, Any]) -> StreamingHttpResponse:
    """Every field, and then `more` expressions by their headings."""
    filename = f"{rows.model._meta.db_table}.csv"
    return StreamingHttpResponse(
        csv_chunks(rows, dict(columns_of(rows.model)) | more),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{filename}"'},
    )


def csv_chunks(rows: QuerySet[Any], columns: dict[str, Any]) -> Iterator[bytes]:
    yield f"\ufeff{','.join(columns)}\n".encode()  # Without the mark, Excel misreads UTF-8.
    try:
        sql, parameters = rows.values_list(*columns.values()).query.sql_with_params()
    except EmptyResultSet:
        return
    statement = f"COPY ({sql}) TO STDOUT (FORMAT csv)"
    # On psycopg's own cursor: in debug mode, Django's wrapper takes no parameters here.
    with connection.cursor() as wrapper, wrapper.cursor.copy(statement, parameters) as copy:
        lines = iter(copy)
        while chunk := b"".join(islice(lines, 2000)):
            yield chunk


def columns_of(model: type[models.Model]) -> Iterator[tuple[str, Any]]:
    """Every field by its name, and a reference as its target's name and UEX id."""
    naming = ("uex_id", "name")
    for field in sorted(
        model._meta.fields, key=lambda f: (f.name not in naming, not f.is_relation)
    ):
        if field.is_relation:
            yield field.name, converted(f"{field.name}__name", AS_TEXT)
            yield f"{field.name}.uex_id", F(f"{field.name}__uex_id")
        else:
            yield field.name, converted(field.name, CONVERSIONS.get(type(field), "@"))


def converted(column: str, sql: str) -> Func:
    template = sql.replace("@", "%(expressions)s")
    return Func(F(column), template=template, output_field=models.TextField())
