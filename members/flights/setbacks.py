"""Noticing that syncs or other members have made the rest of a flight much worse."""

from typing import NamedTuple

from django.utils import timezone

from members.flights.progress import Number, Progress, tidy
from members.flights.replan import Replanner, replanned
from members.flights.situation import QuestionError, Situation
from members.flights.written import quantities
from members.models import Flight
from planner.reservations import Reservation
from toolkit import costly

TOLERATED_LOSS = 0.1  # The share of its profit that a plan may lose before the pilot is told.


class Setback(NamedTuple):
    """How much worse the rest of a flight has become since it was planned."""

    planned: Number
    now: Number
    more_unsold_scu: Number


def is_much_worse(now: float, planned: float) -> bool:
    return now < planned - max(TOLERATED_LOSS * abs(planned), 1)


def setback(flight: Flight, progress: Progress, reservations: list[Reservation]) -> Setback | None:
    """Return how the rest has suffered from syncs and other members, if it is worth telling."""
    if flight.ended_at or not quantities(progress.stops):
        return None
    now = timezone.now()
    try:
        situation = Situation(flight.question, flight.parameters, progress, reservations, now)
    except QuestionError:  # A sync took away something that it names. It can still be flown.
        return None
    written = Replanner(situation).written
    planned, profit = tidy(progress.expected - progress.earned), written.described()[1]
    more_unsold = max(tidy(written.unsold_scu - progress.unsold_scu), 0)
    is_news = is_much_worse(profit, planned) or more_unsold
    return Setback(planned, profit, more_unsold) if is_news else None


def proposal(flight: Flight, progress: Progress, reservations: list[Reservation]) -> Progress:
    """Return the progress as a replanning now would leave it, and store nothing."""
    question = (flight.question, flight.parameters)
    return costly.run(replanned, *question, progress, reservations, timezone.now(), "")
