"""Creating a new database's tables as the last migrations leave them, in one step.

Applying the migrations in turn takes several times as long, since Django builds every related
model again after each operation. Squashing them does not help: it keeps each `CreateModel`.
"""

from collections.abc import Iterator

from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.db.migrations import RunPython, RunSQL
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

# The migrations whose SQL or Python a new database needs too, in order. That of the others only
# converts what an earlier release stored. tests/station/test_new_database.py checks this list.
REPLAYED = [
    ("catalog", "0001_initial"),
    ("catalog", "0004_table_versions"),
    ("catalog", "0008_table_version_rights"),
    ("etl", "0002_schedules"),
    ("etl", "0009_stored_replies"),
    ("members", "0002_schedules"),
]


@transaction.atomic
def create_schema() -> None:
    """Leave an empty database as `migrate` would, or untouched if anything fails."""
    loader = MigrationLoader(None)
    state = loader.project_state()
    with connection.schema_editor() as editor:
        for model in state.apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
    with connection.schema_editor() as editor:
        for app, operation in replayed_operations(loader):
            operation.database_forwards(app, editor, state, state)
    record_as_applied(loader)
    emit_post_migrate_signal(0, False, connection.alias, apps=state.apps, plan=[])


def replayed_operations(loader: MigrationLoader) -> Iterator[tuple[str, RunSQL | RunPython]]:
    for app, name in REPLAYED:
        for operation in loader.disk_migrations[app, name].operations:
            if isinstance(operation, RunSQL | RunPython):
                yield app, operation


def record_as_applied(loader: MigrationLoader) -> None:
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    replaced = [key for squashed in loader.replacements.values() for key in squashed.replaces]
    recorder.migration_qs.bulk_create(
        recorder.Migration(app=app, name=name)
        for app, name in sorted({*loader.disk_migrations, *replaced})
    )
