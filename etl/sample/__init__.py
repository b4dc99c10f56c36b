"""The invented world that ships with Station, and keeping it apart from real data."""

from datetime import UTC, datetime
from pathlib import Path

from django.apps import apps
from django.db import connection, models
from django.utils import timezone

from catalog.models import CommodityPrice
from etl.engine.outcome import Outcome
from etl.engine.step import Step
from etl.models import Absence, Change, CommodityCategoryMap, DataWarning, Mapping, Run, RunState
from etl.sample.history import invent_history
from etl.steps import STEPS
from etl.uex.folder import FolderSource
from etl.uex.source import Reply, Request

WORLD = Path(__file__).with_name("world")
WRITTEN_FOR = datetime(2027, 1, 1, tzinfo=UTC)


class RealDataError(Exception):
    pass


class SampleSource(FolderSource):
    kind = Run.Source.SAMPLE

    def fetch(self, request: Request) -> Reply:
        """Move the prices' times up to today, so that the sample never looks stale."""
        reply = super().fetch(request)
        if "prices" in request.endpoint:
            days = (timezone.now() - WRITTEN_FOR).days
            for record in reply.records:
                record["date_modified"] += days * 24 * 3600
        return reply


def sample_source() -> SampleSource:
    return SampleSource(WORLD)


def add_history(step: Step, outcome: Outcome) -> None:
    """Give the sample's prices a past, so that the charts have something to show."""
    if step.model is CommodityPrice and (outcome.created or outcome.updated):
        invent_history()


def holds_sample() -> bool:
    sample_runs = Run.objects.filter(source=Run.Source.SAMPLE)
    return sample_runs.filter(steps__status=RunState.Status.COMPLETED).exists()


def refuse_over_real_data() -> None:
    if not holds_sample() and any(step.model.objects.exists() for step in STEPS.values()):
        raise RealDataError(
            "This database holds real data, so the sample was not loaded. "
            "To try it, point STATION_DATA_DIR or DATABASE_URL somewhere else."
        )


def remove_sample(*, keep: Run) -> None:
    """Remove the sample, and all that was said about it, inside the caller's transaction."""
    sample_runs = Run.objects.filter(source=Run.Source.SAMPLE, dry_run=False)
    Mapping.objects.filter(created_at__gte=sample_runs.earliest("started_at").started_at).delete()
    said: list[type[models.Model]] = [Absence, Change, CommodityCategoryMap, DataWarning]
    with connection.cursor() as cursor:
        # Foreign keys are checked at commit, so the order does not matter.
        for model in [*said, *apps.get_app_config("catalog").get_models()]:
            cursor.execute(f"DELETE FROM {model._meta.db_table}")
    Run.objects.exclude(pk=keep.pk).delete()
