"""The admin's list of the worker's schedules."""

from django.utils import timezone
from django_q.models import Schedule, Task

from tests.support.admin import column_of
from toolkit.pages.display import list_url


def test_each_schedule_says_in_words_how_its_last_run_ended(schedules, admin_client):
    times = {"started": timezone.now(), "stopped": timezone.now()}
    for schedule, success in zip(Schedule.objects.all(), [True, False], strict=False):
        task = Task.objects.create(id=schedule.pk, func=schedule.func, success=success, **times)
        Schedule.objects.filter(pk=schedule.pk).update(task=task.pk)
    Schedule.objects.create(name="Never run", func="etl.tasks.sync")
    outcomes = column_of(admin_client.get(list_url(Schedule)), "outcome")
    assert set(outcomes) == {"Succeeded", "Failed", "\N{EN DASH}"}
