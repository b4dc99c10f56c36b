"""Snapshots of the catalog, to compare."""

from django.apps import apps
from django.db import connection

from etl.models import DataWarning
from etl.steps import STEPS

# These depend on the database and on when it synced, not only on what UEX last sent.
LOCAL_COLUMNS = ("id", "updated_at", "live_changed_at")


def row_versions():
    """Where each catalog row lies on disk. PostgreSQL moves a row whenever it is written."""
    versions = {}
    with connection.cursor() as cursor:
        for model in apps.get_app_config("catalog").get_models():
            cursor.execute(f"SELECT ctid::text FROM {model._meta.db_table}")
            versions[model.__name__] = sorted(cursor.fetchall())
    return versions


def current_rows():
    """Each table's current rows, with UEX's ids in place of UUIDs, which differ by database."""
    tables = {}
    for step in STEPS.values():
        fields = [f for f in step.model._meta.concrete_fields if f.name not in LOCAL_COLUMNS]
        names = [f"{f.name}__uex_id" if f.is_relation else f.name for f in fields]
        rows = step.model.objects.current() if step.endpoint else step.model.objects.all()
        tables[step.name] = sorted(rows.values(*names), key=repr)
    return tables


def row(model, uex_id=1):
    return model.objects.get(uex_id=uex_id)


def current_ids(model):
    return sorted(model.objects.current().values_list("uex_id", flat=True))


def warnings(*fields):
    """The open warnings, each as its `fields`: by default its record, severity and outcome."""
    fields = fields or ("uex_id", "severity", "outcome")
    found = DataWarning.objects.open().order_by("step_name", "uex_id", "key")
    return list(found.values_list(*fields, flat=len(fields) == 1))


def current_offers():
    """The offers, without the columns that differ by database or by the moment of asking."""
    query = """
        SELECT (to_jsonb(offer) - '{good_id,terminal_id,price_id,age}'::text[])::text
        FROM station_offers AS offer ORDER BY 1
    """
    with connection.cursor() as cursor:
        cursor.execute(query)
        return [offer for (offer,) in cursor.fetchall()]


def contents(database):
    """Return every row of every table that a psycopg connection reaches, as JSON."""
    tables = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return {
        table: [row for (row,) in database.execute(f"SELECT to_jsonb(t) FROM {table} t")]
        for (table,) in tables.fetchall()
    }
