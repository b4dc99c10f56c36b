"""Closing the record of a run that was stopped or killed."""

from uuid import UUID

from django.db import transaction

from etl.models import Run, RunState
from etl.sync.lock import is_syncing


def running_ids() -> list[UUID]:
    return list(Run.objects.filter(status=Run.Status.RUNNING).values_list("pk", flat=True))


@transaction.atomic
def mark_interrupted(run_ids: list[UUID]) -> None:
    running = Run.objects.filter(pk__in=run_ids, status=Run.Status.RUNNING)
    unfinished = RunState.objects.filter(run__in=running, status__in=RunState.UNFINISHED)
    unfinished.update(status=RunState.Status.INTERRUPTED)
    running.update(status=Run.Status.INTERRUPTED)


def close_dead_runs() -> None:
    """Mark as interrupted each run that says it is running while nobody holds the sync lock."""
    # They are read before the lock is, so that a run which starts in between is left alone.
    if (running := running_ids()) and not is_syncing():
        mark_interrupted(running)
