"""What processes are doing now, told to every machine through the names of their connections.

A notice ends with its connection, so a process that is killed leaves no false one behind.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.utils import CursorWrapper

# PostgreSQL keeps 63 bytes of a name, and the time takes 25.
WAITING_FOR_QUOTA = "Station waits for the quota until "
WORKER_IS_GOOD = "Station worker, good until "

# The server then lets go of a machine that vanished within minutes, not hours.
KEEP_WATCH = """
SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 10; SET idle_session_timeout = 0
"""
# Times are the database's, so machines need not agree on the clock.
POST = """
SELECT set_config('application_name', %s || to_char(
  now() AT TIME ZONE 'UTC' + make_interval(secs => %s), 'YYYY-MM-DD HH24:MI:SS.MS"Z"'
), false)
"""
READ = """
SELECT max(substr(application_name, length(%(notice)s) + 1))::timestamptz, clock_timestamp()
FROM pg_stat_activity
WHERE datname = current_database() AND starts_with(application_name, %(notice)s)
"""


@contextmanager
def own_connection() -> Iterator[CursorWrapper]:
    """Open a connection for a lock or a notice, since django-q2 closes the shared one at will."""
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as own, own.cursor() as cursor:
        cursor.execute(KEEP_WATCH)
        yield cursor


def post(cursor: CursorWrapper, notice: str, seconds: float) -> None:
    cursor.execute(POST, [notice, seconds])


def read(notice: str) -> tuple[datetime | None, bool]:
    """Return the latest time that any process gives in this notice, and whether it is to come."""
    with connection.cursor() as cursor:
        cursor.execute(READ, {"notice": notice})
        until, now = cursor.fetchone()
    return until, until is not None and until > now
