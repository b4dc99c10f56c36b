"""Stopping the private cluster with the service that started it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection

from station.postgres.address import ENGINE
from station.postgres.cluster import Cluster

OTHER_CLIENTS = """
SELECT count(*) FROM pg_stat_activity
WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
"""
SECONDS_TO_DISCONNECT = 1  # For the service's own processes, which have only just ended.


def private_cluster() -> Cluster | None:
    """Return the private cluster, or None if DATABASE_URL names a server."""
    is_private = connection.settings_dict["ENGINE"] == ENGINE
    return Cluster(settings.STATION_DATA_DIR) if is_private else None


@contextmanager
def stopping_private_database() -> Iterator[None]:
    """Stop the private cluster afterwards, if it was started within and no other program uses it.

    A service manager or a container kills whatever a service leaves running.
    """
    cluster = private_cluster()
    if cluster is None or cluster.is_running():
        yield
        return
    try:
        yield
    finally:
        if cluster.is_running() and not has_other_clients():
            cluster.stop()


def has_other_clients() -> bool:
    deadline = time.monotonic() + SECONDS_TO_DISCONNECT
    connection.close()  # The cluster may have restarted since it was opened.
    with connection.cursor() as cursor:
        while time.monotonic() < deadline:
            cursor.execute(OTHER_CLIENTS)
            if cursor.fetchone() == (0,):
                return False
            time.sleep(0.02)
    return True
