"""A new database gets its tables in one step, and must be just like one that was migrated.

If these fail after you add a migration with SQL or Python, see `etl.new_database.REPLAYED`.
"""

from pathlib import Path

import pytest
from psycopg.rows import dict_row

from tests.support.processes import manage

RELEASED = Path(__file__).with_name("released.sql")
CREATE = ("shell", "-c", "from etl.schema import migrate_if_needed; migrate_if_needed()")
# Everything but the order of a table's columns, which nothing relies on.
SCHEMA = """
WITH own AS (SELECT * FROM pg_class WHERE relnamespace = 'public'::regnamespace)
SELECT concat_ws(' ', table_name, column_name, udt_name, character_maximum_length,
  numeric_precision, numeric_scale, is_nullable, column_default, is_identity, collation_name)
FROM information_schema.columns WHERE table_schema = 'public'
UNION ALL SELECT concat_ws(' ', relname, conname, pg_get_constraintdef(c.oid))
FROM pg_constraint c JOIN own ON own.oid = conrelid
UNION ALL SELECT concat_ws(' ', relname, relkind, relpersistence, reloptions, relacl,
  pg_get_indexdef(oid), pg_get_viewdef(oid), obj_description(oid, 'pg_class'))
FROM own
UNION ALL SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal
UNION ALL SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'public'::regnamespace
UNION ALL SELECT extname FROM pg_extension
"""
GRANTS = """
SELECT g.name, codename FROM auth_group_permissions
JOIN auth_group g ON g.id = group_id JOIN auth_permission p ON p.id = permission_id
"""
# These columns hold serial numbers, times or random values.
INCIDENTAL = {"id", "content_type_id", "permission_id", "applied", "next_run", "version"}


def schema_of(database):
    return {line for (line,) in database.execute(SCHEMA)}


def rows_of(database):
    tables = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    cursor = database.cursor(row_factory=dict_row)
    return set(database.execute(GRANTS)) | {
        (table, *(f"{column}={row[column]}" for column in sorted(row.keys() - INCIDENTAL)))
        for (table,) in tables.fetchall()
        for row in cursor.execute(f"SELECT * FROM {table}")
    }


@pytest.fixture
def run(empty_database_url):
    """`run(*arguments)` runs a command on the empty database, and returns the finished process."""
    return lambda *arguments: manage(*arguments, DATABASE_URL=empty_database_url)


def test_a_new_database_is_the_same_as_a_migrated_one_and_an_upgraded_one(empty_database, run):
    def made_by(*command, stored=""):
        empty_database.execute(f"DROP SCHEMA public CASCADE; CREATE SCHEMA public; {stored}")
        done = run(*command)
        assert done.returncode == 0, done.stderr
        return schema_of(empty_database), rows_of(empty_database)

    new_schema, new_rows = made_by(*CREATE)
    migrated_schema, migrated_rows = made_by("migrate")
    assert new_schema == migrated_schema
    assert new_rows == migrated_rows
    upgraded_schema, _ = made_by(*CREATE, stored=RELEASED.read_text())
    assert new_schema == upgraded_schema


def test_a_first_run_that_fails_leaves_no_table_behind(empty_database, run):
    empty_database.execute("CREATE TABLE station_table_versions (mine int)")
    before = schema_of(empty_database)
    assert '"station_table_versions" already exists' in run(*CREATE).stderr
    assert schema_of(empty_database) == before
