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
SYNC, MIGRATE, WRITE = 1, 2, 3
SECONDS_FOR_A_LAST_WRITE = 10

# Not through pg_stat_activity, which stays as a transaction first saw it.
IS_HELD_BY = """
SELECT FROM pg_locks
WHERE locktype = 'advisory' AND granted AND classid = %s AND objid = %s AND objsubid = 2
  AND pid = %s
"""
IS_HELD = """
SELECT FROM pg_locks JOIN pg_database ON pg_database.oid = database
WHERE locktype = 'advisory' AND granted AND classid = %s AND objid = %s AND objsubid = 2
  AND datname = current_database()
"""
HOLDER = """
SELECT pid, application_name, backend_start FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND granted AND classid = %s AND objid = %s AND objsubid = 2
  AND datname = current_database()
"""


class SyncInProgressError(Exception):
    pass


class LockLostError(Exception):
    pass


class SyncLock:
    """The one lock that a sync needs.

    It lasts as long as a connection of its own, which can break while the one that writes
    lives on. So each transaction takes WRITE and then confirms the lock, and a new holder waits
    for WRITE before it starts: whichever comes first, the two never write at once.
    """

    def __init__(self, started_by: str) -> None:
        self.holder = f"{started_by}, pid {os.getpid()} on {socket.gethostname()}"[:255]

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            cursor = stack.enter_context(own_connection())
            cursor.execute("SELECT set_config('application_name', %s, false)", [self.holder])
            cursor.execute(
                "SELECT pg_try_advisory_lock(%s, %s), pg_backend_pid()", [NAMESPACE, SYNC]
            )
            is_ours, self._backend = cursor.fetchone()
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
            if take_write(cursor):
                cursor.execute(IS_HELD_BY, [NAMESPACE, SYNC, self._backend])
                if cursor.rowcount:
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


def is_syncing() -> bool:
    """Tell whether anyone holds the sync lock now, even late in a long transaction."""
    with connection.cursor() as cursor:
        cursor.execute(IS_HELD, [NAMESPACE, SYNC])
        return bool(cursor.rowcount)


def sync_holder() -> str | None:
    """Return who is syncing now, if anyone."""
    with connection.cursor() as cursor:
        cursor.execute(HOLDER, [NAMESPACE, SYNC])
        for _, name, since in cursor:
            return f"{name}, since {since:%Y-%m-%d %H:%M:%S} UTC" if since else str(name)
    return None


@contextmanager
def migration_lock() -> Iterator[None]:
    with own_connection() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s, %s)", [NAMESPACE, MIGRATE])
        yield
