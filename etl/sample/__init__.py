"""The invented world that ships with Station, and keeping it apart from real data."""

from pathlib import Path

from django.apps import apps
from django.db import connection, models

from etl.models import Absence, Change, CommodityCategoryMap, DataWarning, Mapping, Run, RunState
from etl.steps import STEPS
from etl.uex.folder import FolderSource

WORLD = Path(__file__).with_name("world")


class RealDataError(Exception):
    pass


def sample_source() -> FolderSource:
    return FolderSource(WORLD, Run.Source.SAMPLE)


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
