"""Advisory locks, which every machine that shares the database respects."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Self

from django.db import Error, connection
from django.db.backends.utils import CursorWrapper

from etl.notices import own_connection

NAMESPACE = 0x5354  # "ST"
SYNC, MIGRATE, WRITE, PRICE_HISTORY, BACKFILL = 1, 2, 3, 11, 12
SECONDS_FOR_A_LAST_WRITE = 10

# Not through pg_stat_activity, which stays as a transaction first saw it.
HOLDING_PID = f"""
SELECT pid FROM pg_locks
WHERE locktype = 'advisory' AND granted AND classid = {NAMESPACE} AND objid = %s AND objsubid = 2
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
HOLDER = f"SELECT application_name, backend_start FROM pg_stat_activity WHERE pid = ({HOLDING_PID})"
TAKE_SYNC = f"""
SELECT set_config('application_name', %s, false), pg_try_advisory_lock({NAMESPACE}, {SYNC}),
       pg_backend_pid()
"""


class SyncInProgressError(Exception):
    pass


class LockLostError(Exception):
    pass


class SyncLock:
    """The sync lock lets one sync run at a time, on any machine.

    It lasts as long as a connection of its own, which can break while the one that writes
    lives on. So each transaction takes WRITE and then confirms the lock, and a new holder waits
    for WRITE before it starts: whichever comes first, the two never write at once.
    """

    def __init__(self, started_by: str) -> None:
        self.holder = f"{started_by}, pid {os.getpid()} on {socket.gethostname()}"[:255]

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            cursor = stack.enter_context(own_connection())
            cursor.execute(TAKE_SYNC, [self.holder])
            _, is_ours, self._backend = cursor.fetchone()
            if not is_ours:
                holder = sync_holder() or "it is ending"
                raise SyncInProgressError(f"Another sync is running: {holder}.")
            stack.callback(unlock, cursor)
            wait_for_last_write()
            self._release = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._release.close()

    def confirm(self) -> None:
        """Call this first in each transaction that writes. No sync starts until that one ends."""
        with connection.cursor() as cursor:
            if take_write(cursor) and holding_pid(SYNC) == self._backend:
                return
        raise LockLostError("This sync lost its lock, so it stopped before writing any more.")


def take_write(cursor: CursorWrapper) -> bool:
    """Take the WRITE lock until the transaction ends, and tell whether that worked in time."""
    deadline = time.monotonic() + SECONDS_FOR_A_LAST_WRITE
    while time.monotonic() < deadline:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s, %s)", [NAMESPACE, WRITE])
        if cursor.fetchone()[0]:
            return True
        time.sleep(0.05)
    return False


def wait_for_last_write() -> None:
    with connection.cursor() as cursor:
        if not take_write(cursor):
            raise SyncInProgressError("Another sync is running: it is ending its last step.")


def unlock(cursor: CursorWrapper) -> None:
    """Free the connection's locks now. Closing would too, but a next sync might ask sooner."""
    with suppress(Error):  # The connection has gone, and the lock with it.
        cursor.execute("SELECT pg_advisory_unlock_all()")


def holding_pid(lock: int) -> int | None:
    """Return the server process that holds the lock now, even late in a long transaction."""
    with connection.cursor() as cursor:
        cursor.execute(HOLDING_PID, [lock])
        return next((pid for (pid,) in cursor), None)


def is_syncing() -> bool:
    return holding_pid(SYNC) is not None


def sync_holder() -> str | None:
    """Return who is syncing now, if anyone."""
    with connection.cursor() as cursor:
        cursor.execute(HOLDER, [SYNC])
        for name, since in cursor:
            return f"{name}, since {since:%Y-%m-%d %H:%M:%S} UTC" if since else str(name)
    return None


@contextmanager
def migration_lock() -> Iterator[None]:
    with own_connection() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s, %s)", [NAMESPACE, MIGRATE])
        yield
