"""A member's ended flights, planned beside earned."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, F, QuerySet, Sum

from members.models import Flight
from toolkit.admin.export import AS_TEXT, converted, csv_chunks


def log_of(owner: User) -> QuerySet[Flight]:
    return owner.flights.exclude(ended_at=None).defer("progress").order_by("-ended_at", "-pk")


def totals_of(owner: User) -> dict[str, Any]:
    """Return the count and the sums of a member's ended flights, less the cancelled ones."""
    flown = log_of(owner).exclude(outcome="cancelled")
    sums = {name: Sum(name, default=0) for name in ("planned", "earned")}
    return flown.aggregate(flights=Count("pk"), **sums)


def as_csv(owner: User) -> Iterator[bytes]:
    columns: dict[str, Any] = {name: F(name) for name in ("id", "started_at", "ended_at")}
    columns |= {name: converted(name, AS_TEXT) for name in ("question", "route", "outcome")}
    amounts = ("planned", "earned", "unsold_scu")
    columns |= {name: converted(name, "trim_scale(@)") for name in amounts}
    return csv_chunks(log_of(owner), columns)
