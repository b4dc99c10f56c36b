"""The one way to sync: commands, tasks and the admin all come through here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from django.db import transaction
from django.utils import timezone

from etl import sample
from etl.engine.step import Step
from etl.models import Run, RunState
from etl.steps import STEPS
from etl.sync.lock import sync_lock
from etl.sync.report import Report
from etl.sync.runner import Options, Runner, Watcher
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
    with sync_lock(started_by) as holder:
        mark_interrupted()  # Whatever is still "running" died, or it would hold the lock.
        source = sample.kept_apart(source)
        run = Run.objects.create(source=source.kind, dry_run=options.dry_run, started_by=holder)
        run.status = Run.Status.INTERRUPTED
        try:
            with rolled_back() if options.dry_run else nullcontext():
                runner = Runner(run, source, list(steps or STEPS.values()), options)
                runner.run_steps(watch)
            reports = list(runner.reports.values())
            failed = any(report.state.status == RunState.Status.FAILED for report in reports)
            run.status = Run.Status.FAILED if failed else Run.Status.COMPLETED
        finally:  # Ctrl-C and a worker's timeout come through here too.
            source.close(run)
            run.completed_at = timezone.now()
            if run.status == Run.Status.INTERRUPTED:
                mark_interrupted()
            run.save()
    return Report(run, reports)


def mark_interrupted() -> None:
    running = Run.objects.filter(status=Run.Status.RUNNING)
    unfinished = [RunState.Status.PENDING, RunState.Status.RUNNING]
    RunState.objects.filter(run__in=running, status__in=unfinished).update(
        status=RunState.Status.INTERRUPTED
    )
    running.update(status=Run.Status.INTERRUPTED)


@contextmanager
def rolled_back() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
