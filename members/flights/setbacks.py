"""Noticing that syncs or other members have spoilt the rest of a flight."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils import timezone

from members.flights.progress import Number, Progress, Stop, tidy
from members.flights.replan import Replanner, is_much_worse, replanned
from members.flights.situation import QuestionError, Situation
from members.flights.written import quantities
from members.models import Flight
from members.reservations.offers import offers_of
from planner.reservations import USED_UP, Reservation, Reservations, claim_line
from planner.wording import figure
from toolkit import costly


class Setback(NamedTuple):
    """A setback says how much worse the rest of a flight has become since it was planned."""

    planned: Number
    now: Number
    more_unsold_scu: Number
    causes: list[str]


def setback(flight: Flight, progress: Progress, reservations: list[Reservation]) -> Setback | None:
    """Return how the rest has suffered from syncs and other members, if it is worth telling.

    That is when it earns much less, strands cargo, or cannot be traded at the current stop.
    """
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
    [current] = at_todays_figures(progress.stops[:1], reservations)
    is_news = is_much_worse(profit, planned) or more_unsold or current.is_short
    return Setback(planned, profit, more_unsold, list(causes(situation))) if is_news else None


def causes(situation: Situation) -> Iterator[str]:
    """Yield a sentence for each line ahead that has become worse, and for who is behind that."""
    stops, reserved = situation.progress.stops, situation.reserved
    wanted = quantities(stops)
    offers = offers_of(wanted)
    lines = {key: (stop, line) for stop in stops for key, line in stop.lines_by_offer().items()}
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


def at_todays_figures(stops: Sequence[Stop], reservations: list[Reservation]) -> list[Stop]:
    """Return copies of the stops whose lines have today's price, and today's stock or room."""
    copies, reserved = [stop.model_copy(deep=True) for stop in stops], Reservations(reservations)
    offers = offers_of(quantities(stops))
    for stop in copies:
        for key, line in stop.lines_by_offer().items():
            if key in offers:
                offer = reserved.left_of(offers[key])
                today = (tidy(float(offer.price)), offer.scu)
                if today != (line.price, line.available):
                    (line.price, line.available), line.basis, line.seen = today, offer.basis, []
    return copies


def as_shown(
    progress: Progress, found: Setback | None, reservations: list[Reservation]
) -> Progress:
    """Return the progress as it is shown, which is with today's figures after a setback."""
    if found is None:
        return progress
    stops = at_todays_figures(progress.stops, reservations)
    expected = tidy(progress.earned + found.now)
    return progress.model_copy(update={"stops": stops, "expected": expected})


def reprice_current_stop(
    progress: Progress, reservations: list[Reservation], only: tuple[int, str] | None = None
) -> None:
    """Give the current stop today's prices, or `only` its line for one commodity and side."""
    [today] = at_todays_figures(progress.stops[:1], reservations)
    for key, line in progress.stops[0].lines_by_offer().items():
        if only in (None, (key.commodity, key.side)):
            price = today.lines_by_offer()[key].price
            gain = (price - line.price) * line.scu * (1 if key.side == "sell" else -1)
            line.price, progress.expected = price, tidy(progress.expected + gain)


def proposal(flight: Flight, progress: Progress, reservations: list[Reservation]) -> Progress:
    """Return the progress as a replanning now would leave it, and store nothing."""
    question = (flight.question, flight.parameters)
    return costly.run(replanned, *question, progress, reservations, timezone.now(), "")
