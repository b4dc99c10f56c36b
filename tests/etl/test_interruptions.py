"""A signal stops `sync_uex` and `backfill_history` tidily, wherever it lands."""

import re
import signal

import pytest

from etl.models import Backfill, Run
from tests.support.processes import manage

# The signal comes while a query's result is still unread, and again at each query after it.
SIGNALLED = """
import signal
from django.core.management import execute_from_command_line
from django.db import connection

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would ignore it.
signalled = []

def signal_at_query(execute, sql, *arguments):
    if {query!r} in sql and not signalled:
        signalled.append(connection.connection.pgconn.send_query(b"SELECT 1"))
    if signalled:
        signal.raise_signal({number})
    return execute(sql, *arguments)

connection.execute_wrappers.append(signal_at_query)
execute_from_command_line(["station", {command!r}])
"""


@pytest.mark.parametrize(
    ("command", "query", "number", "model"),
    [
        ("backfill_history", 'SET "recent_requests"', signal.SIGINT, Backfill),
        ("sync_uex", "pg_advisory_xact_lock", signal.SIGTERM, Run),
    ],
    ids=["backfill", "sync"],
)
def test_repeated_signals_in_mid_query_leave_the_work_marked_as_interrupted(
    transactional_db, fetch, uex, command, query, number, model
):
    fetch("game-versions", "commodity-prices")
    code = SIGNALLED.format(command=command, query=query, number=number)
    ended = manage("shell", "-v0", "-c", code, UEX_API_URL=uex.url)
    assert ended.returncode == 128 + number
    assert re.fullmatch(rf"Stopped by {number.name}\. The .* are kept\. .*\n", ended.stderr)
    assert model.objects.latest("started_at").status == "interrupted"
