"""Telling the operators when a step is in trouble, and when it no longer is."""

from django.db import transaction
from django.urls import reverse

from etl.models import RunState
from etl.sync.status import Standing, StepStatus, step_statuses
from members.models import Channel, Trouble

FAILURES_TO_TELL = 2
FAILING, HELD, OVERDUE, CLEARED = "failing repeatedly", "held", "overdue", "well again"


@transaction.atomic
def check() -> None:
    """One message for all that has changed, since an outage touches every step at once."""
    channels = list(Channel.objects.filter(for_operators=True))
    if not channels:
        return
    told = dict(Trouble.objects.values_list("step_name", "state"))
    news: dict[str, list[str]] = {}
    for status in step_statuses():
        name = status.step.name
        state = trouble_of(status, told.get(name))
        if state != told.get(name):
            news.setdefault(state or CLEARED, []).append(name)
            Trouble.objects.filter(step_name=name).delete()
            if state:
                Trouble.objects.create(step_name=name, state=state)
    if news:
        title = "Station's sync " + ("has recovered" if [*news] == [CLEARED] else "needs a look")
        if [*news] == [CLEARED] and Trouble.objects.exists():
            title += " in part"
        # Steps' names are Station's own. An error's text may be UEX's, so it stays behind the link.
        body = "\n".join(f"{state.capitalize()}: {', '.join(of)}." for state, of in news.items())
        for channel in channels:
            channel.alerts.create(title=title, body=body, path=reverse("admin:index"))


def trouble_of(status: StepStatus, told: str | None) -> str | None:
    if status.state == Standing.HELD:
        return HELD
    if status.state == Standing.FAILED and failures_in_a_row(status) >= FAILURES_TO_TELL:
        return FAILING
    if told and status.state not in (Standing.FRESH, Standing.OVERDUE):
        return told  # Only a success clears it.
    return OVERDUE if status.last_success and status.is_overdue else None


def failures_in_a_row(status: StepStatus) -> int:
    failures = RunState.objects.filter(
        step_name=status.step.name, status=RunState.Status.FAILED, run__dry_run=False
    )
    return failures.filter(pk__gt=status.last_success.pk if status.last_success else 0).count()
