"""Bringing the database's schema up to date."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import ProgrammingError, connection

from etl.sync.lock import migration_lock


def migrate_if_needed() -> None:
    if has_pending_migrations():
        with migration_lock():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def has_pending_migrations() -> bool:
    """Compares names only: Django's own check imports every migration, on every start."""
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
