"""The one way to sync: commands, tasks and the admin all come through here."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from django.db import Error, connection, transaction
from django.utils import timezone

from etl import sample
from etl.engine import tables
from etl.engine.step import Step
from etl.models import Run, RunState
from etl.sync.interruptions import mark_interrupted, running_ids
from etl.sync.lock import SyncLock
from etl.sync.report import Report
from etl.sync.runner import Options, Runner, Watcher
from etl.sync.signals import run_ended
from etl.uex.source import Source


def sync(
    *,
    source: Source,
    steps: Sequence[Step] = (),
    options: Options | None = None,
    started_by: str = "sync_uex",
    watch: Watcher | None = None,
) -> Report:
    """Run the given steps, or all. Raises `SyncInProgressError` if another sync is running."""
    options = options or Options()
    with ExitStack() as afterwards, SyncLock(started_by) as lock:
        if dead := running_ids():  # They do not have the lock.
            mark_interrupted(dead)
        source = sample.kept_apart(source)
        run = Run.objects.create(
            source=source.kind, dry_run=options.dry_run, started_by=lock.holder
        )
        if not options.dry_run:
            afterwards.callback(run_ended.send_robust, Run, run=run)
        run.status = Run.Status.INTERRUPTED
        try:
            with rolled_back() if options.dry_run else unflushed():
                runner = Runner(run, lock, source, list(steps), options)
                runner.run_steps(watch)
            reports = list(runner.reports.values())
            run.status = status_of({report.state.status for report in reports})
        finally:  # Ctrl-C and a worker's timeout come through here too.
            source.close(run)
            run.completed_at = timezone.now()
            if run.status == Run.Status.INTERRUPTED:
                mark_interrupted([run.pk])
            tables.save(run, ["status", "completed_at", "recent_requests"])
    return Report(run, reports, runner.recorder.gaps() if runner.recorder else [])


def status_of(steps: set[str]) -> Run.Status:
    if RunState.Status.FAILED in steps:
        return Run.Status.FAILED
    return Run.Status.HELD if RunState.Status.HELD in steps else Run.Status.COMPLETED


@contextmanager
def rolled_back() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def unflushed() -> Iterator[None]:
    """Commit without waiting for the disk. Saving the run afterwards waits for all of it.

    If the server crashes before that, the last few steps are undone whole, and are due again.
    """
    with connection.cursor() as cursor:
        cursor.execute("SET synchronous_commit = off")
    try:
        yield
    finally:
        with suppress(Error), connection.cursor() as cursor:  # A lost connection has no setting.
            cursor.execute("RESET synchronous_commit")
