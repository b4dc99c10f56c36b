"""What the dashboard says of the steps and the worker, and its buttons."""

import re
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection
from django.db.models import F
from django.utils import timezone
from django_q.conf import Conf
from django_q.models import OrmQ, Schedule, Task

from catalog.models import JumpPoint, StarSystem
from devkit.uex_server import Answer
from etl import notices, tasks, worker
from etl.models import Run, RunState
from etl.steps import STEPS
from etl.sync import service
from etl.sync.lock import SyncLock
from etl.uex.api import ApiSource
from tests.etl.records import named, space
from tests.support.admin import column_of, staff, text_of, url_of
from toolkit.pages.display import list_url

SYNC_NOW, PROGRESS, ACCEPT = "/admin/sync/", "/admin/sync/progress/", "/admin/sync/accept-empty/"


def dashboard(client):
    return text_of(client.get("/admin/"))


def test_an_empty_database_says_what_to_do(admin_client):
    text = dashboard(admin_client)
    assert "There is no data yet" in text
    assert "sync_uex --sample" in text


def test_it_tells_fresh_data_from_overdue(sample, admin_client):
    text = dashboard(admin_client)
    assert "The data is fresh" in text
    assert "Warnings to look at 11" in text
    assert "terminals-sync Fresh just now next sync 38 4" in text

    RunState.objects.update(completed_at=F("completed_at") - timedelta(hours=5))
    text = dashboard(admin_client)
    assert "Some data is missing or overdue" in text
    assert "commodity-prices-sync Overdue 5 hours ago" in text


def test_it_says_why_a_step_failed(uex, admin_client):
    uex.always("factions", Answer(b"<h1>No</h1>", 403))
    service.sync(source=ApiSource())
    detail = RunState.objects.get(step_name="factions-sync").detail
    assert "403" in detail
    assert f"factions-sync : {detail}" in dashboard(admin_client)


def test_it_says_why_a_step_is_held_and_does_not_count_it_as_fresh(fetch, uex, admin_client):
    fetch()
    uex.world["vehicles"] = []
    fetch(force=True)
    text = dashboard(admin_client)
    assert "1 step is held" in text
    assert "Station keeps 1 row that UEX did not list" in text
    assert f"Fresh steps {len(STEPS) - 1} of {len(STEPS)}" in text


def test_a_task_that_broke_off_shows_until_the_next_run(sample, admin_client):
    times = {"started": timezone.now(), "stopped": timezone.now()}
    Task.objects.create(id="1", func="etl.tasks.sync", success=False, result="No memory", **times)
    assert "broke off: No memory" in dashboard(admin_client)
    tasks.sync()
    assert "broke off" not in dashboard(admin_client)


def test_staff_without_the_permission_learn_nothing_of_syncs(sample):
    assert "terminals-sync" not in dashboard(staff("view_terminal"))
    assert "Unknown reference" not in dashboard(staff("view_run"))


def test_sync_now_queues_one_task_and_says_that_no_worker_is_running(admin_client):
    for _ in range(2):
        admin_client.post(SYNC_NOW, {"force": "on"})
    assert OrmQ.objects.get().kwargs() == {"force": True, "started_by": "admin"}
    assert "queued, but no worker is running" in dashboard(admin_client)


def test_the_task_of_a_killed_worker_does_not_block_sync_now(admin_client):
    admin_client.post(SYNC_NOW)
    OrmQ.objects.update(lock=timezone.now() + timedelta(seconds=Conf.RETRY - 600))
    admin_client.post(SYNC_NOW)
    assert OrmQ.objects.count() == 2


def test_sync_now_takes_a_post_and_the_permission(admin_client):
    assert admin_client.get(SYNC_NOW).status_code == 405
    assert staff("view_run").post(SYNC_NOW).status_code == 403
    assert not OrmQ.objects.exists()
    staff("add_run").post(SYNC_NOW)
    assert OrmQ.objects.exists()


def test_progress_follows_a_run_for_as_long_as_it_holds_the_lock(admin_client):
    run = Run.objects.create(source="api")
    for name, status in {"a-sync": "completed", "b-sync": "running", "c-sync": "pending"}.items():
        run.steps.create(step_name=name, status=status)
    with SyncLock("someone"):
        seen = {"stamp": admin_client.get("/admin/").context["progress"].stamp}
        text = text_of(admin_client.get(PROGRESS, seen))
    assert "1 of 3 steps done, now b-sync. Started by someone" in text
    assert admin_client.get(PROGRESS, seen).headers["HX-Refresh"] == "true"


@contextmanager
def posted(notice, seconds):
    with notices.own_connection() as own, connection.cursor() as cursor:
        notices.post(own, notice, seconds)
        cursor.execute("SELECT pg_stat_clear_snapshot()")
        yield


def test_it_tells_a_live_worker_from_a_dead_one_and_from_none(sample, schedules, admin_client):
    assert "will not stay so" in dashboard(admin_client)
    assert "No worker is running" in dashboard(admin_client)
    with posted(notices.WORKER_IS_GOOD, -1):
        assert "The worker has stopped answering" in dashboard(admin_client)
    Schedule.objects.update(next_run=timezone.now() + timedelta(minutes=20, seconds=50))
    with posted(notices.WORKER_IS_GOOD, 60):
        text = dashboard(admin_client)
    assert not re.search("worker|will not stay so", text)
    assert "Next sync in 20 minutes" in text


def test_it_says_that_the_schedule_is_paused_even_on_an_open_page(sample, schedules, admin_client):
    with posted(notices.WORKER_IS_GOOD, 60):
        seen = {"stamp": admin_client.get("/admin/").context["progress"].stamp}
        assert "HX-Refresh" not in admin_client.get(PROGRESS, seen).headers
        Schedule.objects.update(repeats=0)
        assert "HX-Refresh" in admin_client.get(PROGRESS, seen).headers
        text = dashboard(admin_client)
    assert "will not stay so" in text
    assert "The schedule is paused" in text
    assert "Next sync paused" in text


def test_it_says_that_a_sync_waits_for_the_quota(admin_client):
    with SyncLock("someone"), posted(notices.WAITING_FOR_QUOTA, 60):
        assert "waiting for UEX's quota, until" in dashboard(admin_client)


def test_it_says_that_a_sync_was_cut_off(sample, admin_client):
    Run.objects.create(source="api").steps.create(step_name="moons-sync", status="running")
    assert "A sync was cut off" in dashboard(admin_client)


def test_a_held_steps_rows_are_those_in_its_table(sync, admin_client):
    sync(star_systems=[named(number) for number in range(1, 31)])
    sync(star_systems=[named(number) for number in range(21, 36)])
    assert StarSystem.objects.current().count() == 35
    text = dashboard(admin_client)
    assert "star-systems-sync Held just now next sync 35" in text
    assert "Rows 35" in text


def test_a_rejected_reply_leaves_derived_rows_counted(sync, admin_client):
    sync(**space(), jump_points=[{"id": 1, "id_orbit_origin": 10, "id_orbit_destination": 11}])
    sync(jump_points=[])
    assert JumpPoint.objects.current().count() == 2
    assert "jump-points-sync Held just now next sync 2 " in dashboard(admin_client)


def test_an_empty_step_is_named_and_can_be_accepted(fetch, uex, admin_client):
    uex.world["vehicles"], uex.world["vehicles_rentals_prices_all"] = [], []
    fetch()
    text = dashboard(admin_client)
    assert re.search(r"\d+ steps are empty", text)
    assert "vehicles-sync Accept that it is empty" in text
    assert "Accept that" not in dashboard(staff("view_run"))

    choice = {"step_name": "vehicles-sync"}
    assert staff("view_run", "add_run").post(ACCEPT, choice).status_code == 403
    with SyncLock("someone"):
        assert "A sync is running" in text_of(admin_client.post(ACCEPT, choice, follow=True))
    text = text_of(admin_client.post(ACCEPT, choice, follow=True))
    assert "vehicles-sync is accepted as empty" in text
    assert OrmQ.objects.count() == 1
    tasks.sync()
    assert "vehicles-sync Fresh" in dashboard(admin_client)
    assert "no longer empty" in text_of(admin_client.post(ACCEPT, choice, follow=True))


def test_steps_without_data_are_named(sync, admin_client):
    sync(star_systems=[named(1)], moons=[named(2)])
    text = dashboard(admin_client)
    assert "moons-sync is empty: none of the records that UEX sent could be stored. See why" in text
    assert re.search(r"There is no data yet for [^.]*terminals-sync", text)


def test_a_killed_run_is_not_running_and_its_task_is_not_announced(sample, admin_client):
    admin_client.post(SYNC_NOW)
    queued = OrmQ.objects.get()
    worker.mark_running(queued.pk, until=timezone.now() + timedelta(seconds=45))
    with posted(notices.WORKER_IS_GOOD, 60):
        assert "about to start" in dashboard(admin_client)
        Run.objects.create(source="api").steps.create(step_name="moons-sync", status="running")
        runs = admin_client.get(list_url(Run))
        assert column_of(runs, "outcome") == ["Interrupted", "Completed"]
        assert "about to start" not in dashboard(admin_client)

    tasks.sync()
    OrmQ.objects.update(lock=timezone.now())
    worker.fail_cut_off_tasks()
    assert not re.search("broke off|cut off", dashboard(admin_client))


def test_a_worker_closes_a_dead_run_but_not_a_live_one(db):
    Run.objects.create(source="api")
    with SyncLock("someone"):
        worker.fail_cut_off_tasks()
    assert Run.objects.get().status == "running"
    worker.fail_cut_off_tasks()
    assert Run.objects.get().status == "interrupted"


def test_one_outage_is_one_message(uex, admin_client, monkeypatch):
    monkeypatch.setattr("etl.uex.client.ATTEMPTS", 1)
    for number, step in enumerate(STEPS.values()):
        uex.always(step.endpoint, Answer(b"", 502 + number % 2))
    uex.always("factions", Answer(b"", 403))
    failures = service.sync(source=ApiSource()).failures()
    refusal, outage = sorted(failures)
    assert refusal == "The reply to /factions cannot be used: HTTP 403."
    assert re.fullmatch(r"UEX gave no usable reply to \d+ steps: HTTP 50.; HTTP 50.\.", outage)
    for text in (dashboard(admin_client), text_of(admin_client.get(url_of(Run.objects.get())))):
        assert outage in text
        assert text.count("HTTP 502") == 1


def test_steps_held_for_one_reason_are_one_message(sync, admin_client):
    sync(factions=[named(1)], companies=[named(1)], vehicles=[named(1)])
    sync(factions=[], companies=[], vehicles=[])
    notes = dashboard(admin_client).partition("Last run")[0]
    assert "3 steps are held for the same reason, “Empty reply”" in notes
    assert "Station keeps" not in notes
