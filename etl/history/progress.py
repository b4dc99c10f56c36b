"""How a backfill's progress reads, in a terminal and in the admin."""

from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.timesince import timeuntil

from etl.history.quota import time_for
from etl.models import Backfill


def summary(backfill: Backfill) -> str:
    """Return a sentence with the calls that are done and the reports that were added."""
    calls = f"{backfill.calls_done:,} of {backfill.calls:,} calls done"
    added = f"{backfill.added:,} report{pluralize(backfill.added)} added"
    unreadable = f", {backfill.unreadable:,} unreadable" if backfill.unreadable else ""
    return f"{calls}, {added}{unreadable}."


def duration_of(calls: int) -> str:
    """Return how long that many calls take at best, such as "1 hour, 28 minutes"."""
    now, time = timezone.now(), time_for(calls)
    return timeuntil(now + time, now) if time.total_seconds() >= 60 else "under a minute"


def progress_line(backfill: Backfill) -> str:
    """Return the summary of a running backfill, with the time left or what it waits for."""
    left = f"Time left: {duration_of(backfill.calls - backfill.calls_done)}, at best."
    return f"{summary(backfill)} {backfill.detail or left}"
