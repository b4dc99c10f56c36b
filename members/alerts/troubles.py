"""Telling the operators when a step is in trouble, and when it no longer is."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from etl.models import Run, RunState
from etl.sync.lock import sync_holder
from etl.sync.status import Standing, StepStatus, step_statuses
from members.models import Channel, Trouble

FAILURES_TO_REPORT = 2
LONGEST_WAIT_FOR_A_SYNC = timedelta(hours=1)
FAILING, HELD, OVERDUE, CLEARED = "failing repeatedly", "held", "overdue", "well again"
OUTAGE_STATES = (FAILING, OVERDUE)


@transaction.atomic
def check() -> None:
    """Tell the operators' channels, in one message, of the steps whose trouble has changed."""
    channels = list(Channel.objects.filter(for_operators=True))
    if not channels or is_sync_under_way():
        return
    statuses = step_statuses()
    is_known_outage = outage_goes_on(statuses)
    reported = dict(Trouble.objects.values_list("step_name", "state"))
    news: dict[str, list[str]] = {}
    for status in statuses:
        name = status.step.name
        state = trouble_of(status, reported.get(name))
        if state == reported.get(name):
            continue
        Trouble.objects.filter(step_name=name).delete()
        if state:
            Trouble.objects.create(step_name=name, state=state)
        if not (is_known_outage and state in OUTAGE_STATES):
            news.setdefault(state or CLEARED, []).append(name)
    if news:
        title = "Station's sync " + ("has recovered" if [*news] == [CLEARED] else "needs a look")
        if [*news] == [CLEARED] and Trouble.objects.exists():
            title += " in part"
        # Steps' names are Station's own. An error's text may be UEX's, so it stays behind the link.
        body = "\n".join(f"{state.capitalize()}: {', '.join(of)}." for state, of in news.items())
        for channel in channels:
            channel.alerts.create(title=title, body=body, path=reverse("admin:index"))


def is_sync_under_way() -> bool:
    """Return whether a sync is running. Waiting for it puts all its troubles in one message."""
    recently = timezone.now() - LONGEST_WAIT_FOR_A_SYNC  # One that hangs must not silence alerts.
    running = Run.objects.filter(status=Run.Status.RUNNING, started_at__gt=recently)
    return running.exists() and sync_holder() is not None


def outage_goes_on(statuses: list[StepStatus]) -> bool:
    """Return whether nothing has been fetched since a step was found failing or overdue.

    Steps fall due at different times, so a long outage reaches them one after another.
    """
    successes = [each.last_success for each in statuses if each.step.endpoint]
    times = [success.completed_at for success in successes if success and success.completed_at]
    troubles = Trouble.objects.filter(state__in=OUTAGE_STATES)
    return (troubles.filter(noted_at__gt=max(times)) if times else troubles).exists()


def trouble_of(status: StepStatus, reported: str | None) -> str | None:
    """Return the step's trouble now, given the one that the operators last heard of."""
    if status.state == Standing.HELD:
        return HELD
    if status.state == Standing.FAILED and failures_in_a_row(status) >= FAILURES_TO_REPORT:
        return FAILING
    if reported and status.state not in (Standing.FRESH, Standing.OVERDUE):
        return reported  # Only a success clears it.
    return OVERDUE if status.last_success and status.is_overdue else None


def failures_in_a_row(status: StepStatus) -> int:
    failures = RunState.objects.filter(
        step_name=status.step.name, status=RunState.Status.FAILED, run__dry_run=False
    )
    return failures.filter(pk__gt=status.last_success.pk if status.last_success else 0).count()
