"""The worker and its queue, as the shared database shows them from any machine."""

from datetime import timedelta

from django.db import connection
from django.db.models import Q
from django.utils import timezone
from django_q.conf import Conf
from django_q.models import OrmQ
from django_q.tasks import async_task

APPLICATION_NAME = "Station worker"
SYNC_TASK = "etl.tasks.sync"
TIME_TO_START = timedelta(seconds=30)


def is_running() -> bool:
    """A worker polls the queue over a connection that it keeps open, and names."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT FROM pg_stat_activity "
            "WHERE datname = current_database() AND application_name = %s",
            [APPLICATION_NAME],
        )
        return bool(cursor.rowcount)


def sync_is_queued() -> bool:
    """Whether one is waiting, or was just taken. A killed worker's task is neither."""
    now = timezone.now()
    # Taking a task locks it for RETRY seconds.
    just_taken = Q(lock__gt=now + timedelta(seconds=Conf.RETRY) - TIME_TO_START)
    return any(
        task.func() == SYNC_TASK for task in OrmQ.objects.filter(Q(lock__lte=now) | just_taken)
    )


def queue_sync(*, force: bool, started_by: str) -> None:
    async_task(SYNC_TASK, force=force, started_by=started_by)
