"""The worker's schedules. A migration runs once, so an operator's later edits stand."""

from datetime import datetime
from typing import Any

from croniter import croniter
from django.db import migrations
from django.utils import timezone

SCHEDULES = {
    "etl.tasks.sync": ("Sync UEX", "0 * * * *"),
    "etl.tasks.prune": ("Prune old runs", "30 3 * * *"),
}


def install(apps: Any, schema_editor: Any) -> None:
    schedules = apps.get_model("django_q", "Schedule").objects
    for func, (name, cron) in SCHEDULES.items():
        if not schedules.filter(func=func).exists():
            next_run = croniter(cron, timezone.now()).get_next(datetime)
            schedules.create(func=func, name=name, schedule_type="C", cron=cron, next_run=next_run)


def remove(apps: Any, schema_editor: Any) -> None:
    apps.get_model("django_q", "Schedule").objects.filter(func__in=SCHEDULES).delete()


class Migration(migrations.Migration):
    dependencies = [("etl", "0001_initial"), ("django_q", "0018_task_success_index")]
    operations = [migrations.RunPython(install, remove)]
