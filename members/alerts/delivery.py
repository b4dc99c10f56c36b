"""Delivering alerts, outside any sync and in at most one of the worker's processes."""

import json
import logging
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.db.models import F
from django.utils import timezone
from django_q.models import Schedule

from etl.notices import own_connection
from members.models import Alert

SEND_TASK = "members.tasks.send_alerts"
SENDER = Path(__file__).with_name("send.py")
SECONDS_A_MESSAGE, SECONDS_A_ROUND = 20, 45
RETRY_MINUTES = (1, 5, 15, 60, 180)

logger = logging.getLogger(__name__)


def send_soon() -> None:
    """Bring the schedule forward. To queue a task from within a sync would close its connection."""
    Schedule.objects.filter(func=SEND_TASK).update(next_run=timezone.now())


@contextmanager
def only_sender() -> Iterator[bool]:
    """Whether no other process is sending, so that slow channels never take the whole worker."""
    with own_connection() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [SEND_TASK])
        yield cursor.fetchone()[0]


def deliver_due() -> dict[str, int]:
    """The operators' first. A channel that fails waits a round, so the others get theirs."""
    order = (F("watch").asc(nulls_first=True), "id")
    deadline, delivered, failing = time.monotonic() + SECONDS_A_ROUND, 0, list[int]()
    while time.monotonic() < deadline:
        due = Alert.objects.filter(due_at__lte=timezone.now()).exclude(channel__in=failing)
        if (alert := due.select_related("channel").order_by(*order).first()) is None:
            break
        if deliver(alert):
            delivered += 1
        else:
            failing.append(alert.channel_id)
    return {"delivered": delivered, "failed": len(failing)}


def deliver(alert: Alert) -> bool:
    error, now = send(alert), timezone.now()
    retry_at = None
    if error:
        logger.warning("An alert for %r was not delivered. %s", alert.channel.name, error)
        if alert.attempts < len(RETRY_MINUTES):
            retry_at = now + timedelta(minutes=RETRY_MINUTES[alert.attempts])
    Alert.objects.filter(pk=alert.pk).update(  # Not saved whole: it may have been deleted since.
        attempts=alert.attempts + 1,
        error=error,
        due_at=retry_at,
        delivered_at=None if error else now,
    )
    return not error


def send(alert: Alert) -> str:
    """Why it failed, or nothing."""
    channel = alert.channel
    body = f"{alert.body}\n{channel.site_url.rstrip('/')}{alert.path}"
    try:
        sent = subprocess.run(
            [sys.executable, "-P", SENDER],
            input=json.dumps({"address": channel.address, "title": alert.title, "body": body}),
            capture_output=True,
            text=True,
            timeout=SECONDS_A_MESSAGE,
        )
    except subprocess.TimeoutExpired:
        return f"The channel did not answer within {SECONDS_A_MESSAGE} seconds."
    return f"Apprise broke off ({sent.returncode})." if sent.returncode else sent.stdout.strip()
