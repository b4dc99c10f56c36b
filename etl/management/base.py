"""What `sync_uex` and `backfill_history` share: an exit code, and stopping tidily on a signal."""

import logging
import signal
import sys
import time
from contextlib import suppress

from django.core.management.base import BaseCommand
from django.db import DEFAULT_DB_ALIAS, connection, connections

LOCKED = 75  # EX_TEMPFAIL: try again later.
# `timeout` signals a process and then its group. A repeat this soon is the same request to stop.
REPEAT_SECONDS = 2


class InterruptibleCommand(BaseCommand):
    """An interruptible command marks its work as interrupted when a signal stops it."""

    requires_system_checks = []
    what_is_kept: str  # The sentences that follow "Stopped by SIGINT." on stderr.

    def close_record(self) -> None:
        """Mark as interrupted any work that says it is running while nobody holds its lock."""
        raise NotImplementedError

    def run_from_argv(self, argv: list[str]) -> None:
        received: list[tuple[int, float]] = []

        def interrupt(number: int, frame: object) -> None:
            if not received:
                received.append((number, time.monotonic()))
                logging.disable()  # Whatever fails from here on is only the interruption's doing.
                raise KeyboardInterrupt
            if time.monotonic() > received[0][1] + REPEAT_SECONDS:  # The tidy stop is stuck.
                signal.signal(number, signal.SIG_DFL)
                signal.raise_signal(number)

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As it is under nohup.
                signal.signal(number, interrupt)
        try:
            super().run_from_argv(argv)
        finally:
            if received:
                self.stop(received[0][0])

    def stop(self, signal_number: int) -> None:
        """Close the record, say so and exit, whatever else the interruption broke on its way."""
        # It can come halfway through a query, which leaves the connection unusable. If a new one
        # fails too, the next page or command that reads the record closes it.
        with suppress(Exception):
            connection.close()
            del connections[DEFAULT_DB_ALIAS]
            self.close_record()
        with suppress(OSError):  # After SIGHUP, the terminal may have gone.
            name = signal.Signals(signal_number).name
            self.stderr.write(f"Stopped by {name}. {self.what_is_kept}")
        sys.exit(128 + signal_number)
