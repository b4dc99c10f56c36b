from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate

# Those that say who may do what, which every page asks.
ALSO_WATCHED = [
    "auth_permission",
    "auth_group_permissions",
    "auth_user_groups",
    "auth_user_user_permissions",
]
UNWATCHED = """
SELECT name FROM unnest(%s::text[]) AS name
WHERE to_regclass(name) IS NOT NULL AND to_regproc('station_note_write') IS NOT NULL
  AND to_regclass(name) NOT IN (SELECT tgrelid FROM pg_trigger WHERE tgname = 'note_write')
"""
WATCH = """
CREATE TRIGGER note_write BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON {}
EXECUTE FUNCTION station_note_write()
"""


class CatalogConfig(AppConfig):
    name = "catalog"

    def ready(self) -> None:
        post_migrate.connect(watch_tables, sender=self)


def watch_tables(app_config: AppConfig, using: str, **_: Any) -> None:
    """Have any write give its table a new version, which is how caches know to build anew."""
    tables = [model._meta.db_table for model in app_config.get_models()] + ALSO_WATCHED
    with connections[using].cursor() as cursor:
        cursor.execute(UNWATCHED, [tables])
        for (table,) in cursor.fetchall():
            cursor.execute(WATCH.format(table))
