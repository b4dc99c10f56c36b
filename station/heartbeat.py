"""The worker: django-q2's processes, and the heartbeat that shows whether they still work.

Processes that are alive may yet be stuck: one that is killed while idle can take with it the lock
on the pool's queue. So a beat is an empty task that makes the whole trip, from the process that
takes tasks, through the pool, to the one that saves results.
"""

import os
import time
import uuid
from contextlib import closing, suppress
from ctypes import Structure, c_bool, c_double
from datetime import datetime, timedelta
from threading import Event, Thread
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.cluster import Sentinel
from django_q.scheduler import scheduler
from django_q.signals import post_execute_in_worker, pre_execute
from django_q.signing import SignedPackage

from etl import notices, worker
from members.alerts import shutdown
from station.supervisor import Service, forking, kill_own_group

PATIENCE = settings.STATION_WORKER_PATIENCE_SECONDS
BEAT_SECONDS = PATIENCE / 9
BEAT = "beat"


class Pulse(Structure):
    """The pulse holds the worker's last signs of life, in memory that all its processes share.

    It has no lock, since a dying process could keep one.
    """

    _fields_ = (
        ("scheduler_at", c_double),  # When the schedules were last looked at.
        ("pool_at", c_double),  # When the pool last answered a beat, or was seen at work.
        ("beat_is_out", c_bool),
    )

    def silence(self) -> float:
        return float(time.monotonic() - min(self.scheduler_at, self.pool_at))


class Worker(Service):
    name = "worker"

    def __init__(self) -> None:
        worker.pause_broken_schedules()
        self.pulse = forking.RawValue(Pulse, time.monotonic(), time.monotonic())
        self.finishing = Event()
        self.reporter = Thread(target=self._report, daemon=True)

    def start(self) -> None:
        self.pulse.beat_is_out = False
        super().start()
        if not self.reporter.is_alive():
            self.reporter.start()

    def run(self) -> None:
        renewer = LeaseRenewer(self.pulse)
        pre_execute.connect(renewer.begin)
        post_execute_in_worker.connect(renewer.end)
        Sentinel(self.finishing, Event(), uuid.uuid4(), BeatingBroker(self.pulse))

    def finish(self) -> None:
        self.finishing.set()

    def ask_to_finish(self) -> None:
        shutdown.request()
        self.finishing.set()  # This process's copy, which ends `_report`.
        super().ask_to_finish()

    def must_not_be_killed(self) -> bool:
        """Return whether an alert is on its way, which would be sent again if it were cut off."""
        return shutdown.is_delivering()

    def is_stuck(self) -> bool:
        return bool(min(self.pulse.silence(), time.monotonic() - self.started_at) > PATIENCE)

    def _report(self) -> None:
        """Post the worker's state for dashboards, on a thread that may wait for the database."""
        while not self.finishing.is_set():
            with suppress(Error), notices.own_connection() as cursor:
                while not self.finishing.is_set():
                    notices.post(
                        cursor, notices.WORKER_IS_GOOD, PATIENCE / 2 - self.pulse.silence()
                    )
                    self.finishing.wait(BEAT_SECONDS)
            self.finishing.wait(BEAT_SECONDS)


class BeatingBroker(ORM):  # type: ignore[misc]
    """The queue in the database, with beats that stay within this worker put among its tasks.

    A beat follows each task, and nothing is taken until it is back. So a task is taken only when
    a process is free to start it, and one that does not start is soon handed out again.
    """

    def __init__(self, pulse: Pulse) -> None:
        super().__init__()
        self.pulse = pulse
        self.next_beat = 0.0

    def dequeue(self) -> Any:
        if os.getppid() != os.getpgrp():  # The group's leader is gone, perhaps with its supervisor.
            kill_own_group()
        if self.pulse.beat_is_out:
            time.sleep(0.05)
            return None
        if time.monotonic() >= self.next_beat:
            return self._beat()
        worker.fail_cut_off_tasks()
        tasks = super().dequeue()
        if tasks:
            self.next_beat = 0
        return tasks

    def timeout(self, task: Any) -> datetime:
        return end_of_lease()

    def acknowledge(self, task_id: int | str) -> None:
        if task_id == BEAT:
            self.pulse.pool_at = time.monotonic()
            self.pulse.beat_is_out = False
        else:
            super().acknowledge(task_id)

    def set_stat(self, key: str, value: str, timeout: int) -> None:
        """Run the schedules once a beat. django-q2's sentinel calls this twice a second."""
        if self.pulse.scheduler_at + BEAT_SECONDS <= time.monotonic():
            scheduler(self)
            self.pulse.scheduler_at = time.monotonic()

    def _beat(self) -> list[tuple[str, str]]:
        self.next_beat = time.monotonic() + BEAT_SECONDS
        self.pulse.beat_is_out = True
        task = {"name": BEAT, "func": time.monotonic, "args": (), "kwargs": {}, "save": False}
        return [(BEAT, SignedPackage.dumps(task))]


class LeaseRenewer:
    """This renews a running task's lease and the pulse, since a busy pool answers no beat."""

    def __init__(self, pulse: Pulse) -> None:
        self.pulse = pulse
        self.done = Event()

    def begin(self, task: dict[str, Any], **signal: Any) -> None:
        if task["ack_id"] != BEAT:
            self.done = Event()
            Thread(target=self._renew, args=[task["ack_id"], self.done], daemon=True).start()

    def end(self, **signal: Any) -> None:
        self.done.set()

    def _renew(self, queued_id: int, done: Event) -> None:
        while not done.is_set():
            self.pulse.pool_at = time.monotonic()
            with suppress(Error), closing(connection):
                worker.mark_running(queued_id, until=end_of_lease())
            done.wait(BEAT_SECONDS)


def end_of_lease() -> datetime:
    return timezone.now() + timedelta(seconds=PATIENCE)
