"""The worker, its queue and its schedules, as the shared database shows them from any machine."""

import logging
from datetime import datetime, timedelta
from enum import StrEnum

from croniter import CroniterBadDateError, croniter
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Min, Q
from django.utils import timezone
from django_q.models import OrmQ, Schedule, Task
from django_q.tasks import async_task

from etl import notices
from etl.models import Run
from etl.sync.interruptions import close_dead_runs

SYNC_TASK = "etl.tasks.sync"
RUNNING = "running"  # The queue of tasks that have started. No worker takes from it.
CUT_OFF = "The worker was stopped or killed while this task ran."

logger = logging.getLogger(__name__)


class WorkerState(StrEnum):
    LIVE = "live"
    DEAD = "dead"  # Its command is still there, but the heartbeat has stopped.
    ABSENT = "absent"


def state() -> WorkerState:
    """Return the state of the worker, or of the healthiest if there are several."""
    good_until, is_good = notices.read(notices.WORKER_IS_GOOD)
    if is_good:
        return WorkerState.LIVE
    return WorkerState.DEAD if good_until else WorkerState.ABSENT


def is_running() -> bool:
    return state() == WorkerState.LIVE


def quota_wait() -> datetime | None:
    """Return the time until which a sync, in any process, is waiting for UEX's quota."""
    until, is_waiting = notices.read(notices.WAITING_FOR_QUOTA)
    return until if is_waiting else None


def queue_sync(*, started_by: str, force: bool = False) -> None:
    async_task(SYNC_TASK, force=force, started_by=started_by)


def sync_is_queued() -> bool:
    """Tell whether a sync's task is waiting or in a worker's hands, and not cut off."""
    now = timezone.now()
    # A task's `lock` is when it may be taken, or when its worker's hold on it runs out.
    tasks = ~Q(key=RUNNING) & Q(lock__lte=now + timedelta(hours=1))
    if is_running():
        tasks |= Q(key=RUNNING, lock__gt=now)
    syncs = (task for task in OrmQ.objects.filter(tasks) if task.func() == SYNC_TASK)
    return any(task.key != RUNNING or not has_had_its_run(task) for task in syncs)


def has_had_its_run(queued: OrmQ) -> bool:
    """Tell whether a started task's run is over. A killed worker's hold on the task outlasts it."""
    close_dead_runs()
    runs = Run.objects.filter(started_at__gte=queued.task["started"])
    return runs.exclude(status=Run.Status.RUNNING).exists()


def mark_running(queued_id: int, *, until: datetime) -> None:
    OrmQ.objects.filter(pk=queued_id).update(key=RUNNING, lock=until)


@transaction.atomic
def fail_cut_off_tasks() -> None:
    """Record tasks whose worker died as failed. One that killed it would do so again if rerun."""
    close_dead_runs()
    now = timezone.now()
    for queued in OrmQ.objects.filter(key=RUNNING, lock__lt=now).select_for_update():
        task = queued.task
        if "func" in task:  # Not so if the secret key has changed.
            given = {key: task.get(key) for key in ("name", "func", "kwargs", "group", "started")}
            outcome = {"stopped": now, "success": False, "result": CUT_OFF}
            Task.objects.get_or_create(id=task["id"], defaults=given | outcome)
        queued.delete()


def next_sync_at() -> datetime | None:
    """Return when the schedule next syncs, or None if it is paused."""
    active = Schedule.objects.filter(func=SYNC_TASK).exclude(repeats=0)
    soonest: datetime | None = active.aggregate(at=Min("next_run"))["at"]
    return soonest


def next_time_of(cron: str | None) -> datetime:
    try:
        upcoming: datetime = croniter(cron or "", timezone.now()).get_next(datetime)
    except CroniterBadDateError:
        raise ValidationError("That time never comes. To pause, set Repeats to 0.") from None
    except ValueError:
        raise ValidationError(
            "Give the minute, hour, day, month and weekday, such as 0 * * * * for every hour. "
            "To pause, set Repeats to 0."
        ) from None
    return upcoming


def pause_broken_schedules() -> None:
    """Pause each schedule that has no next time, since it would stop all the others."""
    for schedule in Schedule.objects.filter(schedule_type=Schedule.CRON).exclude(repeats=0):
        try:
            next_time_of(schedule.cron)
        except ValidationError:
            logger.error("Pausing %r: its cron, %r, never comes.", schedule.name, schedule.cron)
            Schedule.objects.filter(pk=schedule.pk).update(repeats=0)
