"""Advisory locks, which every machine that shares the database respects."""

import os
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper

NAMESPACE = 0x5354  # "ST"
SYNC, MIGRATE = 1, 2

# The server then frees the lock of a machine that vanished within minutes, not hours.
KEEP_WATCH = """
SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 10; SET idle_session_timeout = 0
"""
HOLDER = """
SELECT application_name, backend_start FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND granted AND classid = %s AND objid = %s AND objsubid = 2
  AND datname = current_database()
"""


class SyncInProgressError(Exception):
    pass


@contextmanager
def own_connection() -> Iterator[CursorWrapper]:
    """A lock lasts as long as its connection, and django-q2 closes the shared one at will."""
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as own, own.cursor() as cursor:
        yield cursor


@contextmanager
def sync_lock(started_by: str) -> Iterator[str]:
    """Hold the one lock that a sync needs, and give the name that others will see."""
    holder = f"{started_by}, pid {os.getpid()} on {socket.gethostname()}"[:255]
    with own_connection() as cursor:
        cursor.execute(KEEP_WATCH)
        cursor.execute("SELECT set_config('application_name', %s, false)", [holder])
        cursor.execute("SELECT pg_try_advisory_lock(%s, %s)", [NAMESPACE, SYNC])
        if not cursor.fetchone()[0]:
            raise SyncInProgressError(
                f"Another sync is running: {sync_holder() or 'it is ending'}."
            )
        try:
            yield holder
        finally:
            # Closing would free it too, but only after a next sync might have asked.
            cursor.execute("SELECT pg_advisory_unlock_all()")


def sync_holder() -> str | None:
    """Who is syncing now, if anyone."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(HOLDER, [NAMESPACE, SYNC])
        for name, since in cursor:
            return f"{name}, since {since:%Y-%m-%d %H:%M:%S} UTC" if since else str(name)
    return None


@contextmanager
def migration_lock() -> Iterator[None]:
    with own_connection() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s, %s)", [NAMESPACE, MIGRATE])
        yield
