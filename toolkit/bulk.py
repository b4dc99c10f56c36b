"""Reading many rows without the ORM's cost for each value."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet
from psycopg import adapters, pq


def loader_of(type_name: str) -> Any:
    """Return psycopg's own loader of a type. Django swaps in one for times that is far slower."""
    return adapters.get_loader(adapters.types[type_name].oid, pq.Format.TEXT)


# UUIDs as text are far cheaper to make, hash and compare.
QUICK = {"uuid": loader_of("text"), "timestamptz": loader_of("timestamptz")}
FOR_JSON = QUICK | {"numeric": loader_of("float8"), "jsonb": loader_of("jsonb")}


def tuples(
    rows: QuerySet[Any, Any], loaders: Mapping[str, Any] = QUICK
) -> Iterator[tuple[Any, ...]]:
    """Yield the rows of a `values_list`. `loaders` says how to read some PostgreSQL types."""
    try:
        sql, parameters = rows.query.sql_with_params()
    except EmptyResultSet:
        return
    yield from tuples_of(sql, parameters, loaders)


def tuples_of(
    sql: str, parameters: Sequence[Any] = (), loaders: Mapping[str, Any] = QUICK
) -> Iterator[tuple[Any, ...]]:
    """Yield the rows of a query."""
    with connection.cursor() as cursor:
        for type_name, loader in loaders.items():
            cursor.adapters.register_loader(type_name, loader)
        cursor.execute(sql, parameters)
        while batch := cursor.fetchmany(1000):
            yield from batch
