"""A member's ended flights, planned beside earned."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, QuerySet, Sum

from members.models import Flight
from toolkit.spreadsheets import columns_for, query_chunks


def log_of(owner: User) -> QuerySet[Flight]:
    return owner.flights.exclude(ended_at=None).defer("progress").order_by("-ended_at", "-pk")


def totals_of(owner: User) -> dict[str, Any]:
    """Return the count and the sums of a member's ended flights, less the cancelled ones."""
    flown = log_of(owner).exclude(outcome="cancelled")
    sums = {name: Sum(name, default=0) for name in ("planned", "earned")}
    return flown.aggregate(flights=Count("pk"), **sums)


def as_csv(owner: User) -> Iterator[bytes]:
    names = ["id", "started_at", "ended_at", "question", "route", "outcome"]
    names += ["planned", "earned", "unsold_scu"]
    return query_chunks(log_of(owner), columns_for(map(Flight._meta.get_field, names)))
