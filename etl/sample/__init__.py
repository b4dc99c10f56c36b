"""The invented world that ships with Station, and keeping it apart from real data."""

from datetime import UTC, datetime
from pathlib import Path

from django.apps import apps
from django.db import connection, models
from django.utils import timezone

from catalog.models import CommodityPrice
from etl.models import Absence, Change, DataWarning, Hold, Mapping, Run, RunState, StoredReply
from etl.sample.copies import is_copy
from etl.sample.history import invent_history
from etl.steps import STEP_OF_MODEL, STEPS
from etl.uex.folder import FolderSource
from etl.uex.source import NotRecordedError, RefusedError, Reply, Request, Source

WORLD = Path(__file__).with_name("world")
WRITTEN_FOR = datetime(2027, 1, 1, tzinfo=UTC)
# The key of the date that moves with the calendar, by endpoint.
MOVING_DATES = {step.endpoint: "date_modified" for step in STEPS.values() if step.has_reports}
MOVING_DATES["game_versions_all"] = "date_added"
EMPTIED: list[type[models.Model]] = [Absence, Change, DataWarning, Hold, StoredReply]
EMPTIED += apps.get_app_config("catalog").get_models()
# The foreign keys that would stop a DELETE, from tables that Station did not make.
OUTSIDE_KEYS = """
SELECT conrelid::regclass::text, quote_ident(attname)
FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
WHERE contype = 'f' AND confdeltype IN ('a', 'r')
  AND confrelid::regclass::text = ANY(%s) AND conrelid::regclass::text <> ALL(%s)
"""


class SampleSource(FolderSource):
    kind = Run.Source.SAMPLE

    def fetch(self, request: Request) -> Reply:
        """Move the dates of reports and releases up to today, so that the sample stays fresh."""
        reply = super().fetch(request)
        if (key := MOVING_DATES.get(request.endpoint)) and self.folder.samefile(WORLD):
            days = (timezone.now() - WRITTEN_FOR).days
            for record in reply.records:
                record[key] += days * 24 * 3600
        return reply

    def after_write(self, state: RunState) -> None:
        """Give the sample's prices a past, so that the charts have something to show."""
        is_prices = state.step_name == STEP_OF_MODEL[CommodityPrice].name
        if is_prices and (state.created or state.updated):
            invent_history()


class ReplacingSample(Source):
    """A replacing source wraps a real one, and removes the sample when its first records come."""

    starts_afresh = True

    def __init__(self, real: Source) -> None:
        self.real, self.kind = real, real.kind

    @property
    def arguments(self) -> list[str]:
        return self.real.arguments

    def prefetch(self, request: Request) -> None:
        self.real.prefetch(request)

    def fetch(self, request: Request) -> Reply:
        return self.real.fetch(request)

    def before_write(self, run: Run, reply: Reply | None) -> None:
        if holds_sample():
            if not (reply and reply.records):
                raise NotRecordedError("nothing to replace the sample with")
            remove_sample(keep=run)

    def close(self, run: Run) -> None:
        self.real.close(run)


def sample_source() -> SampleSource:
    return SampleSource(WORLD)


def holds_sample() -> bool:
    sample_runs = Run.objects.filter(source=Run.Source.SAMPLE)
    return sample_runs.filter(steps__status=RunState.Status.COMPLETED).exists()


def kept_apart(source: Source) -> Source:
    """Return the source to sync from, or raise `RefusedError` if sample and real data would mix."""
    if source.kind == Run.Source.FOLDER and isinstance(source, FolderSource):
        source = SampleSource(source.folder) if is_copy(source.folder, WORLD) else source
    if source.kind == Run.Source.SAMPLE:
        if not holds_sample() and any(step.model.objects.exists() for step in STEPS.values()):
            raise RefusedError(
                "This database holds real data, so the sample was not loaded. "
                "To try it, point STATION_DATA_DIR or DATABASE_URL somewhere else."
            )
    elif holds_sample():
        if tables := outside_tables_in_the_way():
            raise RefusedError(
                f"The sample cannot make way for real data while rows of {', '.join(tables)} "
                "point at it. Delete those rows or clear their references, then sync again."
            )
        return ReplacingSample(source)
    return source


def outside_tables_in_the_way() -> list[str]:
    emptied = [model._meta.db_table for model in EMPTIED]
    found = set()
    with connection.cursor() as cursor:
        cursor.execute(OUTSIDE_KEYS, [emptied, connection.introspection.django_table_names()])
        for table, column in cursor.fetchall():
            cursor.execute(f"SELECT FROM {table} WHERE {column} IS NOT NULL LIMIT 1")
            if cursor.rowcount:
                found.add(table)
    return sorted(found)


def remove_sample(*, keep: Run) -> None:
    """Remove the sample, and all that was said about it, inside the caller's transaction."""
    sample_runs = Run.objects.filter(source=Run.Source.SAMPLE, dry_run=False)
    Mapping.objects.filter(created_at__gte=sample_runs.earliest("started_at").started_at).delete()
    for model in apps.get_models(include_auto_created=True):
        for key in model._meta.fields:
            if key.related_model in EMPTIED and model not in EMPTIED:
                pointing = model._base_manager.exclude(**{key.name: None})
                if key.remote_field.on_delete is models.SET_NULL:  # type: ignore[union-attr]
                    pointing.update(**{key.name: None})
                else:
                    pointing.delete()
    with connection.cursor() as cursor:
        for model in EMPTIED:  # Foreign keys are checked at commit, so the order does not matter.
            cursor.execute(f"DELETE FROM {model._meta.db_table}")
    Run.objects.exclude(pk=keep.pk).delete()
