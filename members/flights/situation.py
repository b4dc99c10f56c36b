"""A flight's question asked again from where the pilot is, with what they now have."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any

from catalog.models import Commodity
from catalog.queries.atlas import atlas
from catalog.queries.kinds import named
from members.flights.progress import Progress
from members.flights.written import LONGEST_MINUTES, largest_hold
from planner.hauling import Cargo, Haul, Schedule, space_for
from planner.market import Market, live_terminals
from planner.questions.options import HaulQuestion
from planner.questions.sell import SellQuestion
from planner.questions.session import SessionQuestion
from planner.questions.trade import TradeQuestion
from planner.reservations import Asker, Reservation, Reservations

FLYABLE: dict[str, type[HaulQuestion]] = {
    each.name: each for each in (TradeQuestion, SessionQuestion, SellQuestion)
}
# A trade has no time limit, so its rest may take this much longer than planned, and these minutes.
TRADE_STRETCH, TRADE_SLACK_MINUTES = 1.25, 10


class QuestionError(Exception):
    """A flight's question cannot be answered. The message names each parameter at fault."""


def asked(name: str, parameters: Mapping[str, Any], asker: Asker = None) -> HaulQuestion:
    question = FLYABLE[name].asked(parameters, asker)
    question.spelling = str
    if faults := question.faults():
        raise QuestionError(" ".join(f"{name}: {message}" for name, message in faults))
    return question


class Situation:
    """A situation holds the market and the limits for the rest of one flight."""

    def __init__(
        self,
        question: str,
        parameters: Mapping[str, Any],
        progress: Progress,
        reservations: Iterable[Reservation],
        now: datetime,
    ) -> None:
        self.question, self.progress, self.now = asked(question, parameters), progress, now
        self.reserved = Reservations(reservations)
        self.market = self.market_for(self.haul())

    def market_for(self, haul: Haul) -> Market:
        return Market(haul, self.reserved)

    def haul(self) -> Haul:
        first, progress, known = self.question.haul(), self.progress, atlas().by_kind["terminal"]
        cargo = self.cargo()
        skipped = filter(None, (known.get(v.terminal) for v in progress.visited if v.skipped))
        return replace(
            first,
            hold=max(min(first.hold, largest_hold()), space_for(cargo)),
            budget=Decimal(str(max(progress.cash, 0))),
            at=known.get(progress.at or 0, first.at),
            is_docked=progress.is_docked and progress.at in known,
            cargo=cargo,
            stops=replace(first.stops, avoid=(*first.stops.avoid, *skipped)),
            may_buy=first.may_buy and not self.is_trade_loaded(),
        )

    def cargo(self) -> list[Cargo]:
        aboard = {each.commodity: each for each in self.progress.aboard}
        found = []
        for row in Commodity.objects.filter(uex_id__in=aboard).order_by("uex_id"):
            held = aboard[row.uex_id]
            scu = Decimal(str(held.scu))
            found.append(Cargo(named(row), scu, held.boxes, Decimal(str(held.cost)) / scu))
        return found

    def is_trade_loaded(self) -> bool:
        """Return whether this is a trade whose pilot has left its seller, and only has to sell."""
        deals = (deal for visit in self.progress.visited for deal in visit.deals)
        return self.question.name == "trade" and any(deal.side == "buy" for deal in deals)

    @cached_property
    def schedule(self) -> Schedule:
        progress, given = self.progress, self.question.cleaned_data
        if progress.deadline:
            minutes = max((progress.deadline - self.now) / timedelta(minutes=1), 1)
        else:
            planned = progress.stop_minutes + progress.minutes_after_this_stop
            minutes = min(planned * TRADE_STRETCH + TRADE_SLACK_MINUTES, LONGEST_MINUTES)
        if self.question.name == "trade":
            return Schedule(minutes, 2)
        called = {visit.terminal for visit in progress.visited if not visit.skipped}
        most_stops = max(int(given["stops"]) - sum(not v.skipped for v in progress.visited), 1)
        if not isinstance(self.question, SessionQuestion):
            return Schedule(minutes, most_stops)
        first = self.question.schedule()
        called |= {progress.at} if progress.at else set()
        via = [
            place
            for place in first.via
            if called.isdisjoint(each.uex_id for each in live_terminals(place))
            and self.market.stops_in(place)  # Or the pilot has skipped it.
        ]
        return Schedule(minutes, most_stops, first.end, via)

    @cached_property
    def required_terminals(self) -> frozenset[int]:
        """Return the terminals that the pilot asked to call at, even with nothing to trade."""
        places = filter(None, (self.schedule.end, *self.schedule.via))
        return frozenset(each.uex_id for place in places for each in self.market.stops_in(place))
