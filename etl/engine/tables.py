"""Reading and writing many rows at once, in a fixed number of statements."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from operator import itemgetter
from typing import Any

from django.db import DatabaseError, connection, models, transaction
from django.utils import timezone

from etl.engine.memo import Memo, once
from etl.engine.step import Column, Identity, Step, picker
from etl.engine.values import Values, json_number
from toolkit.bulk import tuples, tuples_of

LEEWAY = timedelta(days=1)  # A date further ahead of the clock is not credible.
ID, RETIRED_AT = 0, 1  # Their places in a stored row, which is a tuple to save memory.
MANY_ROWS = 2_000  # From here on, a first load gains by building its indexes and keys afterwards.
# How to drop each foreign key and plain index of a table, and how to make it again.
KEYS_AND_INDEXES = """
SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
       format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname,
              pg_get_constraintdef(oid)),
       confrelid::regclass::text
FROM pg_constraint WHERE conrelid = %(table)s::regclass AND contype = 'f'
UNION ALL
SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid), %(table)s
FROM pg_index WHERE indrelid = %(table)s::regclass AND NOT (indisunique OR indisexclusion)
"""


def select(rows: "models.QuerySet[Any]", columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """Return the rows' values with UUIDs as text, which is far cheaper to make and compare."""
    return tuples(rows.values_list(*columns))


class StoredRows:
    """The stored rows are what a step's own table holds before the step writes."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self.names = ["id", "retired_at", *(column.name for column in step.columns)]

    @cached_property
    def rows(self) -> dict[Identity, tuple[Any, ...]]:
        """Return the rows by identity. Synthetic rows have none, and are left out."""
        identify = picker([self.names.index(name) for name in self.step.identity])
        identified = " AND ".join(["true", *(f"{name} IS NOT NULL" for name in self.step.identity)])
        # The ORM would take longer to write this query than PostgreSQL does to answer most.
        sql = f"SELECT {column_list(self.names)} FROM {self.step.table} WHERE {identified}"
        return {identify(row): row for row in tuples_of(sql)}

    def version_of(self, values: Values) -> Values | None:
        """Return the stored row that has the same identity as these values, if there is one."""
        row = self.rows.get(self.step.identify(values))
        return self.named(row) if row else None

    def named(self, row: tuple[Any, ...]) -> Values:
        return dict(zip(self.names, row, strict=True))


class Lookup(Memo):
    """A lookup reads the tables that a step refers to. Each is read once a run, on first use."""

    def __init__(self) -> None:
        super().__init__()
        self.latest_credible = timezone.now() + LEEWAY

    def forget(self, model: Any) -> None:
        """Drop what was read of a table while its own step was writing it."""
        self.results = {key: found for key, found in self.results.items() if model not in key}

    @once
    def ids(self, model: Any) -> dict[int, str]:
        """Return the UUID of each current row, by UEX id."""
        sql = f"SELECT uex_id, id FROM {model._meta.db_table} WHERE retired_at IS NULL"
        return dict(tuples_of(sql))

    @once
    def rows(self, model: Any) -> dict[str, Values]:
        """Return each row's name and references by UUID, retired rows included."""
        wanted = ("id", "uex_id", "name", "retired_at")
        names = [f.attname for f in model._meta.fields if f.name in wanted or f.is_relation]
        found = tuples_of(f"SELECT {column_list(names)} FROM {model._meta.db_table}")
        rows = (dict(zip(names, row, strict=True)) for row in found)
        return {row["id"]: row for row in rows}

    def label(self, model: Any, row_id: str) -> str:
        row = self.rows(model)[row_id]
        return f"{row['name']} ({row['uex_id']})"

    def readable(self, column: Column, value: Any) -> Any:
        """Return a column's value as JSON can hold it, with a reference as its row's label."""
        if column.is_reference and value:
            return self.label(column.target, value)
        if isinstance(value, Decimal):
            return json_number(value)
        return value.isoformat() if isinstance(value, datetime) else value


def lock_for_writing(model: type[models.Model]) -> datetime:
    """Become the table's one writer until the transaction ends, and return the `updated_at` to use.

    It is later than any that is stored, whatever the clocks say. So the column is in the order of
    commits, and whoever follows it misses nothing.
    """
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_advisory_xact_lock(%s::regclass::oid::bigint);"
            f"SELECT greatest(%s, max(updated_at) + '1 microsecond') FROM {table}",
            [table, timezone.now()],
        )
        cursor.nextset()
        stamp: datetime = cursor.fetchone()[0]
    return stamp


@contextmanager
def bulk_loading(model: type[models.Model]) -> Iterator[None]:
    """Drop a table's foreign keys and indexes for a large first load, and make them again after.

    One join checks a key many times faster than a probe for each row.
    """
    parts = []
    with connection.cursor() as cursor:
        # This shuts readers out of the tables until the commit, so it never waits for one. If they
        # are in use, or this role does not own them, the rows are checked one by one as usual.
        with suppress(DatabaseError), transaction.atomic():
            cursor.execute(KEYS_AND_INDEXES, {"table": model._meta.db_table})
            found = cursor.fetchall()
            tables = {model._meta.db_table, *(table for *_, table in found)}
            lock = f"LOCK {', '.join(tables)} NOWAIT"
            cursor.execute(";".join([lock, *(drop for drop, _, _ in found)]))
            parts = [make for _, make, _ in found]
        yield
        if parts:
            cursor.execute(";".join(parts))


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
            f"CREATE TEMP TABLE changed AS SELECT {column_list(columns)} FROM {table} LIMIT 0"
        )
        copy_into("changed", columns, rows)
        cursor.execute(
            f"UPDATE {table} SET {assignments} FROM changed WHERE {table}.id = changed.id;"
            "DROP TABLE changed"
        )


def save(row: models.Model, names: Sequence[str]) -> None:
    """Store these fields of one row, in a third of the time that `Model.save` takes."""
    fields = [field for field in row._meta.fields if field.name in names]
    assignments = ", ".join(f'"{field.column}" = %s' for field in fields)
    with connection.cursor() as cursor:
        values = [
            field.get_db_prep_save(getattr(row, field.attname), cursor.db) for field in fields
        ]
        cursor.execute(
            f"UPDATE {row._meta.db_table} SET {assignments} WHERE id = %s", [*values, row.pk]
        )


def copy_into(table: str, columns: list[str], rows: Iterable[Values]) -> None:
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {table} ({column_list(columns)}) FROM STDIN") as copy,
    ):
        for row in map(itemgetter(*columns), rows):
            copy.write_row(row)


def analyze(model: type[models.Model], filtered: Sequence[str]) -> None:
    """Tell the planner about the columns that queries join and filter on."""
    columns = [f.column for f in model._meta.concrete_fields if f.is_relation or f.name in filtered]
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {model._meta.db_table} ({column_list(map(str, columns))})")


def column_list(columns: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)
