"""Delivering alerts, outside any sync and in at most one of the worker's processes."""

import json
import logging
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django_q.models import Schedule

from etl.notices import own_connection
from members.alerts import shutdown
from members.alerts.outcome import Outcome, unanswered
from members.models import Alert, Channel, Watch

SEND_TASK = "members.tasks.send_alerts"
SENDER = [sys.executable, "-m", "members.alerts.send"]
PACKAGES = Path(__file__).parents[2]  # The folder that the sender is imported from.
SECONDS_TO_ANSWER = 20
SECONDS_TO_SEND = 30  # With starting the sender and connecting. It is killed after that.
SECONDS_A_ROUND, SECONDS_A_NAP = 45, 0.25
RETRY_MINUTES = (1, 5, 15, 60, 180)
# A message that may have arrived is repeated only once, so the channel gets time to recover.
MOST_UNCONFIRMED_ATTEMPTS, UNCONFIRMED_RETRY_MINUTES = 2, 15
LATE = timedelta(minutes=5)
CUT_OFF = "Station was cut off while it sent this. The message may have arrived."

logger = logging.getLogger(__name__)


def send_soon() -> None:
    """Make the sending task due now. Queueing it during a sync would close that connection."""
    Schedule.objects.filter(func=SEND_TASK).update(next_run=timezone.now())


@contextmanager
def only_sender() -> Iterator[bool]:
    """Yield whether no other process is sending, so that slow channels never fill the worker."""
    with own_connection() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [SEND_TASK])
        yield cursor.fetchone()[0]


def not_being_sent(alerts: QuerySet[Alert]) -> QuerySet[Alert]:
    return alerts.exclude(sending_until__gt=timezone.now())


def deliver_due() -> dict[str, int]:
    """Deliver the alerts that are due, the operators' first, and count the results.

    A channel that fails is left until the next round, so that the others get their turn.
    """
    order = (F("watch").asc(nulls_first=True), "id")
    ends_at = timezone.now() + timedelta(seconds=SECONDS_A_ROUND)
    delivered, failing = 0, list[int]()
    while (now := timezone.now()) < ends_at and not shutdown.is_requested():
        due = not_being_sent(Alert.objects.filter(due_at__lte=now)).exclude(channel__in=failing)
        ready = due.exclude(channel__paused_until__gt=now).select_related("channel")
        if alert := ready.order_by(*order).first():
            outcome = deliver(alert)
            if outcome and not outcome.error:
                delivered += 1
            elif outcome and not outcome.is_rate_limited:
                failing.append(alert.channel_id)
        elif due.filter(channel__paused_until__lt=ends_at).exists():
            time.sleep(SECONDS_A_NAP)
        else:
            break
    return {"delivered": delivered, "failed": len(failing)}


def deliver(alert: Alert) -> Outcome | None:
    """Try an alert once. Return None if another sender has it, or Station is stopping."""
    with shutdown.postponed():
        if shutdown.is_requested() or not claim(alert):
            return None
        outcome = send(alert)
        record(alert, outcome)
    if outcome.error:
        logger.warning("An alert for %r was not delivered. %s", alert.channel.name, outcome.error)
    return outcome


def claim(alert: Alert) -> bool:
    """Take the alert in one atomic update, and return whether it was still free.

    The update stores the try as cut off, which stays true if the process is killed from here on.
    """
    now = timezone.now()
    unchanged = Alert.objects.filter(pk=alert.pk, due_at=alert.due_at, tried_at=alert.tried_at)
    claimed = unchanged.update(
        tried_at=now,
        sending_until=now + timedelta(seconds=shutdown.LONGEST_WAIT_SECONDS),
        attempts=alert.attempts + 1,
        unconfirmed_attempts=alert.unconfirmed_attempts + 1,
        error=CUT_OFF,
        due_at=next_try(alert, may_have_arrived=True),
    )
    return bool(claimed)


@transaction.atomic
def record(alert: Alert, outcome: Outcome) -> None:
    """Store how a try went. `alert` still has the values from before it was claimed."""
    now = timezone.now()
    if outcome.pause_seconds:
        until = now + timedelta(seconds=outcome.pause_seconds)
        Channel.objects.filter(pk=alert.channel_id).update(paused_until=until)
    if not outcome.error:
        due_at = None
    elif outcome.is_rate_limited:
        due_at = alert.due_at  # It keeps its place, and waits for its channel.
    elif (due_at := next_try(alert, outcome.may_have_arrived)) and outcome.may_have_arrived:
        due_at = max(due_at, now + timedelta(minutes=UNCONFIRMED_RETRY_MINUTES))
    Alert.objects.filter(pk=alert.pk).update(  # Not saved whole: it may have been deleted since.
        sending_until=None,
        attempts=alert.attempts + (not outcome.is_rate_limited),
        unconfirmed_attempts=alert.unconfirmed_attempts + outcome.may_have_arrived,
        error=outcome.error,
        due_at=due_at,
        delivered_at=None if outcome.error else now,
    )


def next_try(alert: Alert, may_have_arrived: bool) -> datetime | None:
    """Return when to try again if the present try fails, or None to give up."""
    unconfirmed = alert.unconfirmed_attempts + may_have_arrived
    if alert.attempts >= len(RETRY_MINUTES) or unconfirmed >= MOST_UNCONFIRMED_ATTEMPTS:
        return None
    return timezone.now() + timedelta(minutes=RETRY_MINUTES[alert.attempts])


def send(alert: Alert) -> Outcome:
    message = {
        "address": alert.channel.address,
        "title": alert.title,
        "body": text_of(alert),
        "discord_id": discord_id_of_watcher(alert),
        "seconds_to_answer": SECONDS_TO_ANSWER,
    }
    try:
        sender = subprocess.run(
            SENDER,
            cwd=PACKAGES,
            input=json.dumps(message),
            capture_output=True,
            text=True,
            timeout=SECONDS_TO_SEND,
        )
    except subprocess.TimeoutExpired:
        return unanswered(SECONDS_TO_ANSWER)
    if sender.returncode:
        error = f"Sending broke off (exit code {sender.returncode}). The message may have arrived."
        return Outcome(error, may_have_arrived=True)
    return Outcome(**json.loads(sender.stdout))


def discord_id_of_watcher(alert: Alert) -> str | None:
    """Return the id to mention, or None if the alert has no watcher who has linked Discord."""
    watch = Watch.objects.filter(alerts=alert)
    return watch.values_list("owner__discord__discord_id", flat=True).first()


def text_of(alert: Alert) -> str:
    """Return the alert's body and link. A late alert says so, since it may be out of date."""
    lines = [alert.body, alert.channel.site_url.rstrip("/") + alert.path]
    if timezone.now() - alert.created_at > LATE:
        lines.insert(1, f"This message is late. It is from {alert.created_at:%Y-%m-%d %H:%M} UTC.")
    return "\n".join(lines)
