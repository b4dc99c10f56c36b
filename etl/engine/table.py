"""The SQL that reads and writes many rows at once, in a fixed number of statements."""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from django.db import connection, models
from psycopg import adapters, pq
from psycopg.types.string import TextLoader

Values = dict[str, Any]
FILTERED = ("retired_at", "is_available_live")
# psycopg's own, in C. Django swaps in one that is ten times slower.
TIME_LOADER = adapters.get_loader(adapters.types["timestamptz"].oid, pq.Format.TEXT)


def select(rows: "models.QuerySet[Any]", columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """Like `values_list`, with UUIDs as text, which is far cheaper to make, hash and compare."""
    with connection.cursor() as cursor:
        cursor.adapters.register_loader("uuid", TextLoader)
        cursor.adapters.register_loader("timestamptz", TIME_LOADER)
        cursor.execute(*rows.values_list(*columns).query.sql_with_params())
        while batch := cursor.fetchmany(1000):
            yield from batch


def insert(model: type[models.Model], rows: Sequence[Values]) -> None:
    if rows:
        copy_into(model._meta.db_table, list(rows[0]), rows)


def update(model: type[models.Model], rows: Sequence[Values]) -> None:
    """Set the given columns of the rows with the given ids."""
    if not rows:
        return
    table, columns = model._meta.db_table, list(rows[0])
    assignments = ", ".join(f'"{name}" = changed."{name}"' for name in columns if name != "id")
    with connection.cursor() as cursor:
        cursor.execute(
            f"CREATE TEMP TABLE changed AS SELECT {quoted(columns)} FROM {table} LIMIT 0"
        )
        copy_into("changed", columns, rows)
        cursor.execute(
            f"UPDATE {table} SET {assignments} FROM changed WHERE {table}.id = changed.id;"
            "DROP TABLE changed"
        )


def copy_into(table: str, columns: list[str], rows: Iterable[Values]) -> None:
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {table} ({quoted(columns)}) FROM STDIN") as copy,
    ):
        for row in map(itemgetter(*columns), rows):
            copy.write_row(row)


def analyze(model: type[models.Model]) -> None:
    """Tell the planner about the columns that queries join and filter on."""
    columns = [f.column for f in model._meta.concrete_fields if f.is_relation or f.name in FILTERED]
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {model._meta.db_table} ({quoted(map(str, columns))})")


def quoted(columns: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)
