"""The views and triggers of the catalog, which are brought up to date after each migration.

To change a view, edit its file in catalog/sql. It is replaced in place, so grants on it and other
views that read it survive.
"""

from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any

from django.apps import AppConfig
from django.db import connection, transaction

from catalog.queries.ratios import SUSPECT_RATIO

VIEWS = ("live_version", "offers")  # Each comes after those that it reads.
UNWATCHED = """
SELECT name FROM unnest(%s::text[]) AS name
WHERE to_regclass(name) IS NOT NULL AND to_regproc('station_note_write') IS NOT NULL
  AND to_regclass(name) NOT IN (SELECT tgrelid FROM pg_trigger WHERE tgname = 'note_write')
"""
WATCH = """
CREATE TRIGGER note_write BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON {}
EXECUTE FUNCTION station_note_write()
"""


def watch_tables(app_config: AppConfig, **_: Any) -> None:
    """Make any write give its table a new version, which tells the caches to build anew."""
    tables = [model._meta.db_table for model in app_config.get_models()]
    with connection.cursor() as cursor:
        cursor.execute(UNWATCHED, [tables])
        for (table,) in cursor.fetchall():
            cursor.execute(WATCH.format(table))


def views_sql() -> str:
    files = (Path(__file__).with_name("sql") / f"{view}.sql" for view in VIEWS)
    source = ";\n".join(file.read_text(encoding="utf-8") for file in files)
    return Template(source).substitute(suspect_ratio=SUSPECT_RATIO)


def views_comment() -> str:
    """Return the comment that marks `station_offers` as made from today's files."""
    return f"Station's offers, definition {sha256(views_sql().encode()).hexdigest()[:16]}"


def are_views_current() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT obj_description(to_regclass('station_offers'), 'pg_class')")
        return bool(cursor.fetchone() == (views_comment(),))


def install_views(**_: Any) -> None:
    """Replace the views if their files have changed, and work out the repricings that they read."""
    # Imported here, since every command loads this module and few need them.
    from django.db.migrations.executor import MigrationExecutor

    from catalog.models import Commodity
    from catalog.repricing import rebuild_from_history

    if are_views_current():
        return
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes("catalog")):
        return  # The views need the latest tables, and this migration stopped short of them.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(views_sql())
        cursor.execute("COMMENT ON VIEW station_offers IS %s", [views_comment()])
        rebuild_from_history(list(Commodity.objects.values_list("pk", flat=True)))
