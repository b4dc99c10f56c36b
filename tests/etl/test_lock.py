"""A sync whose lock's connection breaks while its other one lives."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection, transaction

from catalog.models import Faction
from etl.models import Run
from etl.sync import lock
from etl.sync.lock import LockLostError, SyncInProgressError, SyncLock, sync_holder
from tests.etl.records import named
from tests.support.processes import finish, start, wait_until
from tests.support.tables import row

pytestmark = pytest.mark.django_db(transaction=True)


def break_lock():
    with connection.cursor() as cursor:
        holder = f"SELECT pg_terminate_backend(pid, 5000) FROM ({lock.HOLDING_PID}) holder"
        assert cursor.execute(holder, [lock.SYNC]).fetchall() == [(True,)]


def take_lock_elsewhere():
    def take():
        try:
            with SyncLock("the second") as second:
                return second.holder
        finally:
            connection.close()

    with ThreadPoolExecutor() as elsewhere:
        return elsewhere.submit(take).result()


def test_a_lost_lock_is_not_confirmed_even_when_another_sync_holds_it():
    with SyncLock("the first") as first:
        first.confirm()
        break_lock()
        wait_until(lambda: not sync_holder())
        with pytest.raises(LockLostError):
            first.confirm()
        with SyncLock("the second"), pytest.raises(LockLostError):
            first.confirm()


def test_no_sync_starts_while_one_that_lost_its_lock_is_in_mid_write(monkeypatch):
    monkeypatch.setattr(lock, "SECONDS_FOR_A_LAST_WRITE", 0.2)
    with SyncLock("the first") as first:
        with transaction.atomic():
            first.confirm()
            break_lock()
            with pytest.raises(SyncInProgressError, match="last step"):
                take_lock_elsewhere()
        assert take_lock_elsewhere().startswith("the second")


def test_a_real_sync_that_lost_its_lock_does_not_write_over_the_next(fetch, uex):
    late = Event()
    uex.faults["factions"] = lambda call: late.wait(60) and uex.usual_answer(call)
    first = start("sync_uex", "factions", "companies", UEX_API_URL=uex.url)
    wait_until(lambda: uex.calls_to("factions"))
    break_lock()
    uex.faults.clear()
    uex.world["factions"] = [named(1, "From the second")]
    fetch("factions")

    uex.world["factions"] = [named(1, "From the first")]
    late.set()
    ended = finish(first)
    assert ended.returncode == 1
    assert "lost its lock" in ended.stderr
    assert "Traceback" not in ended.stderr
    assert row(Faction).name == "From the second"
    assert [run.status for run in Run.objects.order_by("started_at")] == ["failed", "completed"]
