"""Keeping the web server and the worker running, and never letting them outlive the command."""

import gc
import logging
import multiprocessing
import os
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, suppress
from ctypes import c_bool
from threading import Thread

from django.db import connections

SECONDS_TO_FINISH = 5  # For a request or a sync under way. Service managers allow 10 or more.
SECONDS_BETWEEN_STARTS = 2
TICK = 0.1

logger = logging.getLogger(__name__)
forking = multiprocessing.get_context("fork")  # So that all processes share the loaded code.


class Service(ABC):
    """A service is some processes in a group of their own, so that they can be ended together."""

    name: str

    @abstractmethod
    def run(self) -> None:
        """Serve until told to finish. This runs in the group's first process."""

    @abstractmethod
    def finish(self) -> None:
        """Make `run` return. This runs in the same process, on another thread."""

    def is_stuck(self) -> bool:
        return False

    def must_not_be_killed(self) -> bool:
        """Return whether a stop should wait past SECONDS_TO_FINISH. It must soon turn false."""
        return False

    def ask_to_finish(self) -> None:
        self.should_finish.value = True

    def start(self) -> None:
        connections.close_all()  # Forked processes must not share one.
        self.started_at = time.monotonic()
        self.should_finish = forking.RawValue(c_bool)
        self.leader = forking.Process(target=self._lead, args=[os.getpid()], name=self.name)
        self.leader.start()

    def kill(self) -> None:
        """Kill the whole group. A step of a sync that is cut off rolls back."""
        self.leader.kill()
        self.leader.join()
        assert self.leader.pid
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses for a dying group.
            os.killpg(self.leader.pid, signal.SIGKILL)

    def restart_if_failed(self) -> None:
        if time.monotonic() < self.started_at + SECONDS_BETWEEN_STARTS:
            return
        has_ended = not self.leader.is_alive()
        if has_ended or self.is_stuck():
            fault = "has ended" if has_ended else "has no heartbeat"
            logger.error("The %s %s. Starting it again.", self.name, fault)
            self.kill()
            self.start()

    def _lead(self, supervisor: int) -> None:
        os.setsid()
        gc.freeze()  # Or each process would copy all the loaded code at its first collection.
        Thread(target=self._follow, args=[supervisor], daemon=True).start()
        self.run()

    def _follow(self, supervisor: int) -> None:
        while os.getppid() == supervisor:
            if self.should_finish.value:
                self.finish()
            time.sleep(TICK)
        kill_own_group()


def kill_own_group() -> None:
    os.killpg(0, signal.SIGKILL)


def on_stop_signals(action: Callable[[], object]) -> None:
    """Call `action` on each signal that asks for a stop, unless it is ignored, as under nohup."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: action())


def supervise(services: list[Service], *, when_started: Callable[[], None]) -> None:
    """Run the services until a signal says to stop, starting afresh any that fails."""
    stops: list[float] = []  # Noted, not raised: Python drops an exception raised during a fork.
    on_stop_signals(lambda: stops.append(time.monotonic()))
    with ExitStack() as cleanup:
        for service in services:
            service.start()
            cleanup.callback(service.kill)
        when_started()
        while not stops:
            for service in services:
                service.restart_if_failed()
            time.sleep(TICK)

        for service in services:
            service.ask_to_finish()

        def wait_while(condition: Callable[[], bool]) -> None:
            while len(stops) == 1 and condition():  # A second signal stops everything at once.
                time.sleep(TICK)

        def running() -> list[Service]:
            return [service for service in services if service.leader.is_alive()]

        wait_while(lambda: bool(running()) and time.monotonic() < stops[0] + SECONDS_TO_FINISH)
        for service in running():
            if len(stops) == 1 and service.must_not_be_killed():
                logger.warning("Waiting for the %s. Ctrl-C again stops it at once.", service.name)
                wait_while(service.must_not_be_killed)
