"""Bringing the database's schema up to date."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, ProgrammingError, connection
from psycopg import errors

from catalog.schema import are_views_current
from etl.sync.lock import migration_lock

RIGHTS = """
SELECT quote_ident(current_user), quote_ident(coalesce(current_schema(), 'public')),
  has_schema_privilege(current_schema(), 'CREATE')
"""


def migrate_if_needed() -> None:
    if has_pending_migrations() or not are_views_current():
        migrate()


def migrate() -> None:
    """Give a new database its tables, or apply the migrations that an older one lacks."""
    with migration_lock():
        if "django_migrations" in connection.introspection.table_names():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        else:
            from etl.new_database import create_schema

            create_schema()


def has_pending_migrations() -> bool:
    """Say whether a migration is unapplied, by name alone: Django's check imports them all."""
    on_disk = {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path, "migrations"))])
    }
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT app, name FROM django_migrations")
            return not on_disk.issubset(cursor.fetchall())
    except ProgrammingError:
        return True


def missing_grant(error: DatabaseError) -> str | None:
    """Return one line on what the role must be given, if a lack of rights caused the error."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, errors.InsufficientPrivilege | errors.InvalidSchemaName):
        cause = cause.__context__
    if not isinstance(cause, errors.Error):
        return None
    with connection.cursor() as cursor:
        cursor.execute(RIGHTS)
        role, schema, may_create = cursor.fetchone()
    if may_create:
        return (
            f"The role {role} was refused: {cause.diag.message_primary}. "
            f"It must own Station's tables: GRANT <their owner> TO {role};"
        )
    return (
        f"The role {role} cannot create tables. As the database's owner, run: "
        f"GRANT USAGE, CREATE ON SCHEMA {schema} TO {role};"
    )
