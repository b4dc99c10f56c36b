"""Noticing that syncs or other members have made the rest of a flight much worse."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils import timezone

from members import runs
from members.flights.progress import Number, Progress, tidy
from members.flights.replan import Replanner, is_much_worse, replanned
from members.flights.situation import QuestionError, Situation
from members.flights.written import quantities
from members.models import Flight
from planner.reservations import USED_UP, Reservation, claim_line
from planner.wording import figure
from toolkit import costly


class Setback(NamedTuple):
    """How much worse the rest of a flight has become since it was planned."""

    planned: Number
    now: Number
    more_unsold_scu: Number
    causes: list[str]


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
    return Setback(planned, profit, more_unsold, list(causes(situation))) if is_news else None


def causes(situation: Situation) -> Iterator[str]:
    """Yield a sentence for each line ahead that has become worse, and for who is behind that."""
    stops, reserved = situation.progress.stops, situation.reserved
    wanted = quantities(stops)
    offers = runs.offers_of({key.commodity for key in wanted})
    lines = {
        key: (stop, line)
        for stop in stops
        for key, _ in stop.keyed_lines()
        if (line := stop.line_for(key))
    }
    for key, (stop, line) in lines.items():
        subject, is_buying = f"{line.name} at {stop.name}", key.side == "buy"
        if key not in offers:
            yield f"UEX no longer lists {subject}."
            continue
        offer, found = reserved.left_of(offers[key]), []
        price = tidy(float(offer.price))
        if price > line.price if is_buying else price < line.price:
            verb = "costs" if is_buying else "fetches"
            found.append(f"{subject} now {verb} {figure(price)}, not {figure(line.price)}.")
        if offer.scu == 0:
            found.append(f"{subject} is {USED_UP[key.side]}.")
        elif offer.scu is not None and offer.scu < wanted[key]:
            limit = "stock" if is_buying else "room"
            found.append(f"{subject} has {limit} for {offer.scu:,} of your {wanted[key]:,} SCU.")
        elif reason := offer.left_out(situation.market.haul.max_age):
            found.append(f"The price of {subject} is {reason}, so plans leave it out.")
        if found:
            yield from found
            yield from map(claim_line, reserved.described([offers[key]]))


def proposal(flight: Flight, progress: Progress, reservations: list[Reservation]) -> Progress:
    """Return the progress as a replanning now would leave it, and store nothing."""
    question = (flight.question, flight.parameters)
    return costly.run(replanned, *question, progress, reservations, timezone.now(), "")
