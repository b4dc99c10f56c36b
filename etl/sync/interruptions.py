"""Closing the record of a run that was stopped or killed."""

from django.db import transaction
from django.db.models import QuerySet

from etl.models import Run, RunState
from etl.sync.lock import is_syncing


@transaction.atomic
def mark_interrupted(runs: QuerySet[Run]) -> None:
    running = runs.filter(status=Run.Status.RUNNING)
    unfinished = RunState.objects.filter(run__in=running, status__in=RunState.UNFINISHED)
    unfinished.update(status=RunState.Status.INTERRUPTED)
    running.update(status=Run.Status.INTERRUPTED)


def close_dead_runs() -> None:
    """Mark as interrupted each run that says it is running while nobody holds the sync lock."""
    # Read before the lock is, so that a run which starts in between is left alone.
    running = list(Run.objects.filter(status=Run.Status.RUNNING).values_list("pk", flat=True))
    if running and not is_syncing():
        mark_interrupted(Run.objects.filter(pk__in=running))
