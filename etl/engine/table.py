"""The SQL that reads and writes many rows at once, in a fixed number of statements."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection, models
from psycopg.types.string import TextLoader

Values = dict[str, Any]


def select(rows: "models.QuerySet[Any]", columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """Like `values_list`, with UUIDs as text, which is far cheaper to make, hash and compare."""
    with connection.cursor() as cursor:
        cursor.adapters.register_loader("uuid", TextLoader)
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
        for row in rows:
            copy.write_row([row[name] for name in columns])


def quoted(columns: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)
