"""The lock, `kill -9`, Ctrl-C and the quota, with real processes."""

import json
import signal
from threading import Event

import pytest
from django.db import connection, transaction
from django.utils import timezone

from catalog.models import Company, Faction
from devkit.uex_server import Answer
from etl import worker
from etl.models import Run
from etl.sync.lock import sync_holder
from tests.etl.records import many, named, world
from tests.support.processes import finish, manage, start, wait_until
from tests.support.tables import current_ids, row

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_second_sync_names_the_first_and_exits(uex):
    uex.world, go_on = world(), Event()
    uex.faults["factions"] = lambda call: go_on.wait(60) and uex.usual_answer(call)
    first = start("sync_uex", "factions", UEX_API_URL=uex.url)
    wait_until(lambda: uex.calls)
    second = manage("sync_uex", "--json", UEX_API_URL=uex.url)
    go_on.set()
    assert (second.returncode, json.loads(second.stdout)["status"]) == (75, "locked")
    assert f"sync_uex, pid {first.pid} on" in second.stderr
    assert finish(first).returncode == 0
    assert Run.objects.count() == 1


def test_a_kill_in_mid_write_leaves_whole_tables_and_the_next_run_goes_on(fetch, uex):
    uex.world["companies"] = many(50)
    fetch("factions", "companies")
    uex.world |= {
        "factions": [named(1, "After")],
        "companies": [named(i, "After") for i in range(2, 61)],
    }

    # The step inserts its new rows, then waits on this one halfway through its updates.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT FROM station_companies WHERE uex_id = 50 FOR UPDATE")
        process = start("sync_uex", "factions", "companies", "--force", UEX_API_URL=uex.url)
        waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'transactionid' AND NOT granted"
        wait_until(lambda: cursor.execute(waiting).fetchone()[0])
        process.kill()
        finish(process)
    wait_until(lambda: not sync_holder())

    assert row(Faction).name == "After"
    assert current_ids(Company) == list(range(1, 51))
    assert not Company.objects.filter(name="After").exists()
    dead = Run.objects.get(status="running")

    fetch("companies", force=True)
    assert Run.objects.get(pk=dead.pk).status == "interrupted"
    assert [state.status for state in dead.steps.order_by("id")] == ["completed", "interrupted"]
    assert current_ids(Company) == list(range(2, 61))


def test_ctrl_c_ends_a_sync_that_is_being_dripped_its_headers(uex):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would ignore it.
    uex.always("factions", Answer((b"HTTP/1.1 200 OK\r\nX: ",) + (b"x",) * 600, None, pause=0.1))
    process = start("sync_uex", "factions", UEX_API_URL=uex.url)
    wait_until(lambda: uex.calls)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=30)
    assert (process.returncode, Run.objects.get().status) == (130, "interrupted")


def test_a_wait_for_the_quota_shows_in_other_processes_until_it_ends(uex):
    uex.always("factions", Answer(code=429, headers={"Retry-After": 100}))
    assert worker.quota_wait() is None
    process = start("sync_uex", "factions", UEX_API_URL=uex.url)
    try:
        assert 60 < (wait_until(worker.quota_wait) - timezone.now()).total_seconds() <= 100
    finally:
        process.kill()
        finish(process)
    wait_until(lambda: not (worker.quota_wait() or sync_holder()))
