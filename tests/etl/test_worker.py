"""Schedules and tasks, without a worker's processes."""

import re
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.utils import timezone
from django_q.models import Failure, Schedule

from devkit.uex_server import Answer
from etl import tasks, worker
from tests.support.admin import text_of, url_of
from toolkit.pages.display import list_url


@pytest.fixture
def edit_schedule(schedules, admin_client):
    schedule = Schedule.objects.get(func=worker.SYNC_TASK)
    form = {"name": schedule.name, "cron": schedule.cron, "repeats": -1}
    for prefix in ("", "initial-"):
        form[f"{prefix}next_run_0"] = f"{schedule.next_run:%Y-%m-%d}"
        form[f"{prefix}next_run_1"] = f"{schedule.next_run:%H:%M:%S}"
    url = f"/admin/django_q/schedule/{schedule.pk}/change/"
    return lambda **changes: admin_client.post(url, form | changes)


@pytest.mark.parametrize("cron", ["", "  ", "0 0 31 2 *", "hourly", "61 * * * *"])
def test_a_cron_that_never_comes_is_refused(edit_schedule, cron):
    assert "To pause, set Repeats to 0" in edit_schedule(cron=cron).text
    assert Schedule.objects.get(func=worker.SYNC_TASK).cron == "0 * * * *"


def test_the_next_sync_follows_a_new_cron_and_a_pause(edit_schedule):
    assert worker.next_sync_at().minute == 0
    edit_schedule(cron="17 * * * *")
    assert worker.next_sync_at().minute == 17
    edit_schedule(repeats=0)
    assert worker.next_sync_at() is None


def test_the_list_of_schedules_shows_a_pause(edit_schedule, admin_client):
    assert "paused" not in text_of(admin_client.get(list_url(Schedule)))
    edit_schedule(repeats=0)
    assert "0 * * * * paused" in text_of(admin_client.get(list_url(Schedule)))


def test_a_failed_tasks_page_keeps_the_lines_of_its_reason(admin_client):
    times = {"started": timezone.now(), "stopped": timezone.now()}
    task = Failure.objects.create(id="1", func="f", success=False, result="<a>\n  b", **times)
    assert re.search("<pre[^>]*>&lt;a&gt;\n  b</pre>", admin_client.get(url_of(task)).text)


def test_a_failed_sync_is_a_failed_task(fetch, uex):
    uex.always("factions", Answer(code=403))
    with pytest.raises(tasks.SyncFailedError, match=r"/factions cannot be used: HTTP 403"):
        tasks.sync()
    uex.faults.clear()
    assert tasks.sync()["status"] == "completed"


def test_pruning_clears_expired_sessions(db):
    for key, days in (("expired", -1), ("current", 1)):
        Session.objects.create(session_key=key, expire_date=timezone.now() + timedelta(days=days))
    tasks.prune()
    assert Session.objects.get().session_key == "current"


def test_schedules_install_once_and_keep_an_operators_edits(schedules):
    hourly = Schedule.objects.filter(func="etl.tasks.sync")
    assert (hourly.get().schedule_type, hourly.get().cron) == (Schedule.CRON, "0 * * * *")
    hourly.update(name="Mine", cron="15 */2 * * *")
    import_module("etl.migrations.0002_schedules").install(apps, None)
    call_command("migrate", verbosity=0)
    assert (hourly.get().cron, Schedule.objects.count()) == ("15 */2 * * *", 2)
