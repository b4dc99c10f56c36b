"""Valuing a flight's remaining stops (its "rest") in today's market, and finding better ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from catalog.queries.atlas import atlas
from members.flights.changes import change_between
from members.flights.progress import Number, Progress, Stop, tidy
from members.flights.situation import Situation
from members.flights.written import WrittenStop, as_written
from planner.hauling import Haul, Schedule
from planner.itinerary import minutes_of, planned
from planner.market import Market
from planner.reservations import OfferKey, Reservation, key_of
from planner.solver.evaluate import Itinerary
from planner.solver.model import START
from planner.solver.sessions import find_sessions
from planner.solver.sessions.problem import Problem
from planner.solver.units import PARTS
from planner.wording import duration

EFFORT = 0.3  # Of a planner's, since the pilot is waiting at a kiosk.
WORTH_A_CHANGE = 0.01  # The share of the profit that a new plan must add.
TOLERATED_LOSS = 0.1  # The share of its profit that a plan may lose before the pilot is told.
GRACE_MINUTES = 5  # A plan that is being flown may run this late.
OVERTIME_MINUTES = (20, 60, 240)  # Each is tried when the cargo cannot be sold in time.
LONGEST_TRADE_MINUTES = 120
MOST_SALE_STOPS = 4


class Rest(NamedTuple):
    """A rest is one way to fly the remainder of a flight."""

    itinerary: Itinerary
    market: Market
    note: str | None = None

    @property
    def minutes(self) -> float:
        return self.itinerary.seconds / 60

    @property
    def unsold_scu(self) -> Number:
        cargo = self.market.ship.cargo
        return tidy(sum(self.itinerary.left(each) * each.cscu for each in cargo) / 100)

    def described(self) -> tuple[list[Stop], Number]:
        """Return the stops, and their profit over what the cargo aboard cost."""
        if self.itinerary.lots:
            plan = planned(self.itinerary, self.market)
            return [Stop.model_validate(stop) for stop in plan["stops"]], plan["net_profit"]
        return [empty_stop(each.terminal, each.leaves) for each in self.itinerary.visits()], 0


def is_much_worse(now: float, planned: float) -> bool:
    return now < planned - max(TOLERATED_LOSS * abs(planned), 1)


def empty_stop(terminal: int, seconds: float) -> Stop:
    name = atlas().by_kind["terminal"][terminal].name
    return Stop(terminal=terminal, name=name, minute=minutes_of(seconds))


def valued(stops: Sequence[WrittenStop], market: Market, keep: frozenset[int]) -> Rest:
    """Return these stops as they can be flown today.

    A stop with nothing left to trade is dropped, unless its terminal is in `keep`.
    """
    book, known = market.book, atlas().by_kind["terminal"]
    sides = {"buy": book.sellers.values(), "sell": book.buyers.values()}
    stops = [stop for stop in stops if stop.terminal in known]
    terminals = {stop.terminal for stop in stops}
    quotes: dict[Any, Any] = {
        (quote.terminal, quote.commodity, side): quote
        for side, lists in sides.items()
        for quote in (quote for each in lists for quote in each if quote.terminal in terminals)
    }
    clock = market.clock(known[each] for each in terminals | keep)
    flown = as_written(stops, clock, market.ship, quotes.get)
    used = {stop for lot in flown.lots for stop in (lot.bought, lot.sold)}
    needed = [stop for n, stop in enumerate(stops, 1) if n in used or stop.terminal in keep]
    if len(needed) < len(stops):
        flown = as_written(needed, clock, market.ship, quotes.get)
    return Rest(flown, market)


class Replanner:
    """A replanner chooses the remaining stops of one flight."""

    def __init__(self, situation: Situation) -> None:
        self.situation, self.progress = situation, situation.progress
        self.market, self.schedule = situation.market, situation.schedule

    @cached_property
    def written(self) -> Rest:
        """Return the present plan, as far as today's market allows it."""
        return valued(self.progress.stops, self.market, self.situation.required_terminals)

    def best(self) -> Rest:
        rest = self.best_in_time()
        if rest.unsold_scu:
            rest = self.selling_late(rest)
        elif not rest.itinerary.lots:
            rest = self.anything_else() or rest
        return self.with_ending(rest)

    def best_in_time(self) -> Rest:
        """Return the best rest within the question's limits. The present plan wins a near tie."""
        problem = self.problem(self.market, self.schedule)
        idle = Rest(Itinerary(problem.clock, self.market.ship, (START,)), self.market)
        found = self.search(problem, self.market)
        best = max(filter(None, [found, idle]), key=lambda each: problem.score(each.itinerary))
        if self.written.minutes > self.schedule.minutes + self.grace():
            return best
        cost = sum(each.cost for each in self.progress.aboard) * PARTS
        margin = WORTH_A_CHANGE * max(best.itinerary.net - cost, 0)
        margin += max(best.minutes - self.written.minutes, 0) * self.minute_price() * PARTS
        is_beaten = problem.score(best.itinerary) > problem.score(self.written.itinerary) + margin
        return best if is_beaten else self.written

    def minute_price(self) -> float:
        """Return what each extra minute must earn for a longer plan to replace the present one.

        A session is meant to fill its time. The pilot of a trade or a sale chose it for its length
        too, and that choice stands while it earns about what it promised.
        """
        question, progress = self.situation.question, self.progress
        if question.name == "session" or question.cleaned_data.get("rank") == "profit":
            return 0
        has_failed = is_much_worse(self.written.described()[1], progress.expected - progress.earned)
        return 0 if has_failed else progress.per_minute

    def grace(self) -> float:
        """Return the minutes that the present plan may overrun, counting a hop that is begun."""
        progress = self.progress
        if progress.is_docked or not progress.stops:
            return GRACE_MINUTES
        hop = min(self.situation.now, progress.due_at) - progress.left_at
        return GRACE_MINUTES + max(hop / timedelta(minutes=1), 0)

    def selling_late(self, in_time: Rest) -> Rest:
        """Return a sale of the cargo that breaks the limits of time and place, if that pays.

        Each minute over the pilot's time is charged at what the flight was to earn in a minute.
        """
        haul, left = self.market.haul, self.schedule.minutes
        market = self.situation.market_for(replace(haul, may_buy=False, sell_in=None))
        stuck = (each for each in self.market.ship.cargo if in_time.itinerary.left(each))
        if not any(market.book.buyers.get(each.commodity) for each in stuck):
            return in_time._replace(note="No known buyer has room for all of your cargo.")

        def worth(rest: Rest) -> float:
            overtime = max(rest.minutes - left, 0)
            return rest.itinerary.net / PARTS - overtime * self.progress.per_minute

        sales = [valued(self.progress.stops, market, frozenset())]
        for more in OVERTIME_MINUTES:
            schedule = Schedule(left + more, MOST_SALE_STOPS)
            if found := self.search(self.problem(market, schedule), market):
                sales.append(found)
                if not found.unsold_scu:
                    break
        options = [each for each in (in_time, *sales) if each.itinerary.lots]
        best = max(options, key=worth, default=in_time)
        if best is in_time:
            return in_time._replace(note="No buyer within reach takes all of your cargo.")
        if not self.progress.deadline or best.minutes <= left:
            return best._replace(note="Selling your cargo takes you outside your plan's limits.")
        late = duration(best.minutes - left)
        return best._replace(note=f"Selling your cargo takes {late} more than you have left.")

    def anything_else(self) -> Rest | None:
        """Return something to fly for a pilot who has an empty hold and no trade within limits."""
        if self.written.itinerary.net > 0:
            late = duration(self.written.minutes - self.schedule.minutes)
            return self.written._replace(note=f"Nothing fits in your time. This runs {late} over.")
        for haul, note in self.wider_trades():
            market = self.situation.market_for(haul)
            for minutes in sorted({self.schedule.minutes, LONGEST_TRADE_MINUTES}):
                problem = self.problem(market, self.schedule._replace(minutes=minutes))
                if (found := self.search(problem, market)) and found.itinerary.net > 0:
                    return found._replace(note=note)
        return None

    def wider_trades(self) -> Iterator[tuple[Haul, str | None]]:
        """Yield a trade's haul, and then the same with its choice of seller and buyer given up."""
        haul = self.market.haul
        if self.situation.question.name != "trade" or not haul.may_buy:
            return
        yield haul, None
        if place := haul.buy_in:
            haul = replace(haul, buy_in=None)
            yield haul, f"Nothing is left to buy in {place.name}, so this buys elsewhere."
        if place := haul.sell_in:
            yield replace(haul, sell_in=None), f"No trade is left that sells in {place.name}."

    def with_ending(self, rest: Rest) -> Rest:
        """Return the rest with a last hop to where the pilot asked to end, if it lacks one."""
        end, tour = self.schedule.end, rest.itinerary.tour
        ends = {each.uex_id for each in self.market.stops_in(end)} if end else set()
        if not ends or (tour[-1] if len(tour) > 1 else self.progress.at) in ends:
            return rest
        known = atlas().by_kind["terminal"]
        rest.itinerary.clock = clock = rest.market.clock(known[n] for n in {*ends, *tour[1:]})
        nearest = min(sorted(ends), key=lambda each: clock.hop(tour[-1], each))
        return rest._replace(itinerary=rest.itinerary.extended(nearest))

    def problem(self, market: Market, schedule: Schedule) -> Problem:
        declined = set[OfferKey | None](self.progress.declined)
        offers = (offer for offer in market.offers if key_of(offer) not in declined)
        return market.session(schedule, EFFORT, market.order_book(offers) if declined else None)

    @staticmethod
    def search(problem: Problem, market: Market) -> Rest | None:
        return next((Rest(each, market) for each in find_sessions(problem, 1).sessions), None)


def replanned(
    question: str,
    parameters: dict[str, Any],
    progress: Progress,
    reservations: list[Reservation],
    now: datetime,
    reason: str,
) -> Progress:
    """Return the progress with its best rest, and what that changed. This is a costly call."""
    replanner = Replanner(Situation(question, parameters, progress, reservations, now))
    best, written = replanner.best(), replanner.written
    stops, profit = best.described()
    # A pilot who is at a kiosk stays on its stop, since they may have more to report.
    haul = replanner.market.haul
    if haul.is_docked and haul.at and (not stops or stops[0].terminal != haul.at.uex_id):
        stops.insert(0, empty_stop(haul.at.uex_id, 0))
    new = progress.model_copy(deep=True)
    new.follow(stops, profit, best.unsold_scu, now)
    is_new_plan = best.itinerary.lots != written.itinerary.lots
    gain = tidy(profit - written.described()[1]) if is_new_plan else 0
    new.change = change_between(progress, new, reason, gain, best.note, is_new_plan=is_new_plan)
    if is_new_plan and written.itinerary.lots and 1 <= best.minutes - written.minutes < inf:
        new.change.extra_minutes = round(best.minutes - written.minutes)
    return new
