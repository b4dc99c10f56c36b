"""The worker's schedules. A migration runs once, so an operator's later edits stand."""

from typing import Any

from django.db import migrations

from etl.worker import next_time_of

SCHEDULES = {
    "members.tasks.send_alerts": ("Send alerts", "* * * * *"),
    "members.tasks.prune": ("Prune old alerts and claims", "45 3 * * *"),
}


def install(apps: Any, schema_editor: Any) -> None:
    schedules = apps.get_model("django_q", "Schedule").objects
    for func, (name, cron) in SCHEDULES.items():
        schedules.create(func=func, name=name, schedule_type="C", cron=cron, next_run=next_time_of(cron))


def remove(apps: Any, schema_editor: Any) -> None:
    apps.get_model("django_q", "Schedule").objects.filter(func__in=SCHEDULES).delete()


class Migration(migrations.Migration):
    dependencies = [("members", "0001_initial"), ("django_q", "0018_task_success_index")]
    operations = [migrations.RunPython(install, remove)]
