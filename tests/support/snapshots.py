"""Copies of the test database's rows, which load many times faster than they were made."""

from copy import deepcopy
from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

# Rows hold the time at which they were made, so an older copy is made again.
MAX_AGE = timedelta(seconds=30)
# A sync neither reads nor writes these, so it does not matter whether they are filled first.
ACCOUNT_TABLES = {"auth_user", "auth_user_groups", "auth_user_user_permissions", "django_session"}

TABLES = """
SELECT quote_ident(tablename) FROM pg_tables
WHERE schemaname = current_schema() AND tablename <> 'station_table_versions'
"""
# The rows have passed their foreign keys once. Only a superuser may skip checking them again.
SET_TRIGGERS = """
SELECT set_config('session_replication_role', %s, true) WHERE current_setting('is_superuser')::bool
"""
# What the skipped triggers would have done: tell the caches that these tables have changed.
NOTE_WRITES = """
INSERT INTO station_table_versions
SELECT tgrelid::regclass::text, gen_random_uuid() FROM pg_trigger
WHERE tgname = 'note_write' AND tgrelid::regclass::text = ANY(%s)
ON CONFLICT (table_name) DO UPDATE SET version = excluded.version
"""
# The same rows get the same versions again, so what was cached from them in the last test stands.
READ_VERSIONS = "SELECT table_name, version FROM station_table_versions WHERE table_name = ANY(%s)"
WRITE_VERSIONS = """
UPDATE station_table_versions SET version = earlier.version
FROM unnest(%s::text[], %s::uuid[]) AS earlier (name, version) WHERE table_name = earlier.name
"""


def names_from(query):
    with connection.cursor() as cursor:
        return {name for (name,) in cursor.execute(query).fetchall()}


def filled_tables():
    probe = "SELECT '{0}' WHERE EXISTS (SELECT FROM {0})"
    return names_from(" UNION ALL ".join(map(probe.format, names_from(TABLES))))


def read_rows(tables):
    """Return the rows of each table, in COPY's format."""
    rows = {}
    with connection.cursor() as cursor:
        for table in sorted(tables):
            with cursor.copy(f"COPY {table} TO STDOUT") as copy:
                rows[table] = b"".join(copy)
    return rows


def write_rows(rows, emptying=()):
    """Empty some tables, then add what `read_rows` returned."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(SET_TRIGGERS, ["replica"])
        for table in sorted(emptying):
            cursor.execute(f"DELETE FROM {table}")
        for table, content in rows.items():
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                copy.write(content)
        cursor.execute(NOTE_WRITES, [[*rows, *emptying]])
        cursor.execute(SET_TRIGGERS, ["origin"])


class Snapshot:
    """The rows that a set-up put into some tables, and what it returned."""

    def __init__(self, tables, result):
        self.rows, self.result, self.taken_at = read_rows(tables), result, timezone.now()
        with connection.cursor() as cursor:
            self.versions = dict(cursor.execute(READ_VERSIONS, [list(tables)]).fetchall())

    def restore(self):
        write_rows(self.rows)
        with connection.cursor() as cursor:
            cursor.execute(WRITE_VERSIONS, [list(self.versions), list(self.versions.values())])


class Snapshots:
    """The database as it was when migrated, and as each set-up that tests share leaves it."""

    def __init__(self):
        self.migrated, self.taken = read_rows(filled_tables()), {}

    def reset(self):
        """Undo whatever has been committed, and give up the connection's locks and settings."""
        with connection.cursor() as cursor:
            cursor.execute("DISCARD ALL")
        connection.init_connection_state()
        with transaction.atomic(), connection.cursor() as cursor:
            # This waits for any write that a server still has under way.
            cursor.execute(f"LOCK {', '.join(sorted(names_from(TABLES)))} IN EXCLUSIVE MODE")
            write_rows(self.migrated, emptying=filled_tables())

    def load(self, key, build):
        """Call `build`, or load the rows that it lately made under this key, and return its result.

        It may only fill empty tables. In a database that already holds data, it is always called.
        """
        before = filled_tables()
        if before - self.migrated.keys() - ACCOUNT_TABLES:
            return build()
        snapshot = self.taken.get(key)
        if snapshot and snapshot.taken_at <= timezone.now() < snapshot.taken_at + MAX_AGE:
            snapshot.restore()
        else:
            result = build()
            snapshot = self.taken[key] = Snapshot(filled_tables() - before, result)
        return deepcopy(snapshot.result)
