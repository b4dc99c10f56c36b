"""What other code can rely on to learn of a sync's writes: signals, and `updated_at`."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection

from catalog.models import Category, Commodity, Company
from etl.corrections import assign_category
from etl.sync import log
from etl.sync.lock import sync_holder
from etl.sync.runner import Options
from etl.sync.signals import run_ended, step_committed
from tests.etl.records import many, named
from tests.support.processes import wait_until
from tests.support.tables import current_ids, row


@pytest.fixture
def heard():
    heard = []

    def on_step(sender, state, **_):
        heard.append((sender, state.status, connection.in_atomic_block))
        raise RuntimeError("A broken receiver")

    def on_run(run, **_):
        heard.append((run.status, sync_holder()))

    step_committed.connect(on_step)
    run_ended.connect(on_run)
    yield heard
    step_committed.disconnect(on_step)
    run_ended.disconnect(on_run)


def test_signals_follow_each_commit_and_each_real_run(transactional_db, sync, heard):
    sync(Options(dry_run=True), companies=many(2))
    sync(companies=many(2))
    sync(companies=[])
    assert heard == [
        (Company, "completed", False),
        ("completed", None),
        (Company, "held", False),
        ("held", None),
    ]
    assert current_ids(Company) == [1, 2]


def test_updated_at_moves_forward_though_the_clock_goes_back(sync, time_machine):
    time_machine.move_to(1_800_000_000)
    sync(companies=many(2))
    time_machine.shift(timedelta(hours=-1))
    sync(companies=[named(1), named(2, "Renamed")])
    assert row(Company, 2).updated_at > row(Company, 1).updated_at


def test_a_follower_misses_nothing_when_a_category_is_assigned_during_a_step(
    transactional_db, sync, monkeypatch
):
    sync(categories=many(1), commodities=many(3))
    copy, since = {}, row(Commodity).updated_at - timedelta(days=1)
    save_changes, assigned = log.save_changes, threading.Event()

    def follow():
        nonlocal since
        for each in Commodity.objects.filter(updated_at__gt=since).order_by("updated_at"):
            copy[each.uex_id], since = (each.name, bool(each.category_id)), each.updated_at

    def assign():
        assign_category(commodities=[row(Commodity, 3)], category=row(Category))
        follow()
        assigned.set()
        connection.close()

    def is_waiting():
        with connection.cursor() as cursor:
            cursor.execute("SELECT FROM pg_locks WHERE NOT granted")
            return cursor.rowcount

    def assign_before_the_commit(*arguments):
        pool.submit(assign)
        assert wait_until(lambda: assigned.is_set() or is_waiting())
        save_changes(*arguments)

    monkeypatch.setattr(log, "save_changes", assign_before_the_commit)
    with ThreadPoolExecutor() as pool:
        sync(commodities=[named(1, "New"), named(2, "Newer"), named(3)])
    follow()
    assert copy == {1: ("New", False), 2: ("Newer", False), 3: ("Record 3", True)}
