"""The worker recovers from whatever befalls its processes."""

import time
from contextlib import contextmanager
from datetime import timedelta
from threading import Event

import psutil
import psycopg
import pytest
from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django_q.models import Failure, OrmQ, Schedule, Success, Task
from django_q.tasks import async_task

from etl import notices, worker
from etl.models import Run, RunState
from tests.etl.records import world
from tests.support.processes import (
    family_of,
    finish,
    has_ended,
    start,
    url_of_test_database,
    wait_until,
)

pytestmark = pytest.mark.django_db(transaction=True)
PATIENCE = 4
BLOCKED_BY_THIS_CONNECTION = (
    "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
)


@contextmanager
def qcluster(**overrides):
    quick = {"STATION_WORKER_PATIENCE_SECONDS": PATIENCE, "STATION_SECRET_KEY": settings.SECRET_KEY}
    process = start("qcluster", **quick | overrides)
    try:
        wait_until(lambda: len(family_of(process)) == 5 and worker.is_running())
        yield process
    finally:
        process.terminate()
        assert finish(process).returncode == 0


def parts_of(process):
    sentinel, *others = family_of(process)
    *pool, monitor, pusher = sorted(others, key=lambda each: (each.create_time(), each.pid))
    return {"sentinel": [sentinel], "pool": pool, "monitor": [monitor], "pusher": [pusher]}


def wait_for_a_beat():
    """Wait until another beat has come back, and with it each process to its queue."""
    later = timezone.now() + timedelta(seconds=PATIENCE / 2)
    wait_until(lambda: notices.read(notices.WORKER_IS_GOOD)[0] > later)


@pytest.mark.parametrize(
    ("part", "fate"),
    [("pool", "kill"), ("monitor", "kill"), ("sentinel", "kill"), ("sentinel", "suspend")],
)
def test_tasks_run_again_after_a_process_is_lost(part, fate):
    with qcluster() as process:
        async_task("etl.tasks.prune")
        wait_until(Success.objects.exists)
        wait_for_a_beat()  # Only an idle process takes its queue's lock with it.
        before = family_of(process)
        for victim in parts_of(process)[part]:
            getattr(victim, fate)()
        if part == "pool":
            async_task("etl.tasks.prune")  # One that the stuck pool takes is not lost.
            wait_until(lambda: worker.state() == "dead")
        wait_until(lambda: all(map(has_ended, before)))
        if part != "pool":
            async_task("etl.tasks.prune")
        wait_until(lambda: Success.objects.count() == 2 and worker.is_running())
    wait_until(lambda: worker.state() == "absent")


def test_a_monitor_that_is_killed_while_saving_is_replaced_and_the_rest_go_on():
    with qcluster() as process:
        parts = parts_of(process)
        with psycopg.connect(url_of_test_database()) as blocker:
            blocker.execute("LOCK django_q_task")
            async_task("etl.tasks.prune")
            wait_until(lambda: blocker.execute(BLOCKED_BY_THIS_CONNECTION).rowcount)
            parts.pop("monitor")[0].kill()
        async_task("etl.tasks.prune")
        wait_until(Success.objects.exists)
        assert not any(has_ended(each) for part in parts.values() for each in part)


def test_a_busy_pool_is_left_alone_and_each_task_runs_once():
    with qcluster() as process:
        before = family_of(process)
        for seconds in (PATIENCE + 1, PATIENCE + 1, 0):
            async_task(time.sleep, seconds)
        wait_until(lambda: Task.objects.count() == 3 and not OrmQ.objects.exists())
        assert [(task.success, task.attempt_count) for task in Task.objects.all()] == [
            (True, 1)
        ] * 3
        assert family_of(process) == before


def test_a_sync_that_is_cut_off_leaves_the_queue_and_is_a_failed_task(uex, admin_client):
    go_on = Event()
    uex.faults["factions"] = lambda call: go_on.wait(60) and None
    with qcluster(UEX_API_URL=uex.url) as process:
        worker.queue_sync(started_by="a test")
        wait_until(lambda: uex.calls and OrmQ.objects.filter(key=worker.RUNNING))
        assert worker.sync_is_queued()
        parts_of(process)["sentinel"][0].kill()
        assert (
            worker.SYNC_TASK not in admin_client.get(reverse("admin:django_q_ormq_changelist")).text
        )
        wait_until(lambda: not OrmQ.objects.exists())
        go_on.set()
    assert Failure.objects.get().result == worker.CUT_OFF
    assert Run.objects.count() == 1


def test_a_worker_whose_command_is_frozen_shows_as_dead():
    with qcluster() as process:
        command = psutil.Process(process.pid)
        command.suspend()
        try:
            wait_until(lambda: worker.state() == "dead")
        finally:
            command.resume()


def test_two_workers_run_each_due_schedule_once_despite_a_broken_one(schedules, uex):
    uex.world = world()
    broken = Schedule.objects.create(name="Never", func="etl.tasks.prune")
    Schedule.objects.filter(pk=broken.pk).update(schedule_type=Schedule.CRON, cron="0 0 31 2 *")
    Schedule.objects.update(next_run=timezone.now())
    with qcluster(UEX_API_URL=uex.url), qcluster(UEX_API_URL=uex.url):
        wait_until(lambda: Task.objects.count() == 2)
    assert all(task.success for task in Task.objects.all())
    assert Run.objects.get().started_by.startswith("the schedule")
    assert set(RunState.objects.values_list("status", flat=True)) == {"completed"}
    assert len(uex.calls_to("terminals")) == 1
    assert Schedule.objects.get(repeats=0) == broken
