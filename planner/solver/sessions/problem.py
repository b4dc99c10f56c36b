"""A session's constraints, the part of the market that it can reach, and how plans are scored."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from planner.solver.clock import Clock
from planner.solver.evaluate import Itinerary
from planner.solver.model import START, OrderBook, Quote, Ship, Spread, Tour
from planner.solver.sessions.parameters import Parameters

MOST_STOPS = 30
UNSOLD_PENALTY = 1e15  # For a whole good aboard that must be sold, and is not.

Rank = tuple[float, float]


class Constraints(NamedTuple):
    """What the pilot asks of a session."""

    seconds: float
    ends: frozenset[int] = frozenset()  # If there are any, the last stop is one of these terminals.
    vias: Sequence[frozenset[int]] = ()  # One terminal of each is a stop.
    most_stops: int = MOST_STOPS
    must_empty: bool = True  # Selling all the cargo aboard comes before any profit.


class Problem:
    """One session to be planned."""

    def __init__(
        self, book: OrderBook, clock: Clock, ship: Ship, rules: Constraints, tuning: Parameters
    ) -> None:
        self.clock, self.ship, self.rules, self.tuning = clock, ship, rules, tuning
        self.seconds_per_stop = rules.seconds / rules.most_stops  # If the stops are spread evenly.
        self.terminals = self._within_reach(book)
        self.spreads: dict[tuple[int, int], list[Spread]] = {}  # By seller and buyer.
        self.penalties: dict[Quote, float] = {}  # For keeping one SCU of the cargo aboard.
        reached = set(self.terminals)
        for seller in (START, *self.terminals):
            stocks = ship.cargo if seller == START else book.sellers.get(seller, ())
            for buyer, spreads in book.spreads_by_buyer(stocks, ship.sizes).items():
                if buyer in reached:
                    self.spreads[seller, buyer] = spreads
                    for supply, *_ in spreads if seller == START and rules.must_empty else ():
                        self.penalties[supply] = UNSOLD_PENALTY / supply.scu
        self.may_buy = any(seller != START for seller, _ in self.spreads)

    def _within_reach(self, book: OrderBook) -> list[int]:
        """Return the nearest terminals at which the pilot may trade or must stop."""

        def nearest(terminals: Iterable[int], count: int) -> list[int]:
            times = sorted((self.clock.hop(START, each), each) for each in terminals)
            return [each for time, each in times[:count] if time <= self.rules.seconds]

        stocks = chain(self.ship.cargo, *book.sellers.values())
        goods = {quote.commodity for quote in stocks}
        buyers = {good: {quote.terminal for quote in book.buyers[good]} for good in goods}
        trading = set(book.sellers).union(*buyers.values())
        chosen = set(nearest(trading, self.tuning.most_terminals))
        for_cargo = (buyers[quote.commodity] for quote in self.ship.cargo)
        for terminals in (self.rules.ends, *self.rules.vias, *for_cargo):
            chosen.update(() if chosen & terminals else nearest(terminals, 3))
        return sorted(chosen)

    def allows(self, tour: Tour) -> bool:
        seconds, ends, vias, most_stops, _ = self.rules
        return (
            1 < len(tour) <= most_stops + 1
            and (not ends or tour[-1] in ends)
            and not any(via.isdisjoint(tour) for via in vias)
            and all(here != there for here, there in pairwise(tour))
            and self.clock.empty_tour(tour) <= seconds
        )

    def tours(self) -> Iterator[Tour]:
        """Yield every tour that there is time for, whether or not it is allowed."""
        unfinished: list[tuple[Tour, float]] = [((START,), 0)]
        while unfinished:
            tour, seconds = unfinished.pop()
            for terminal in self.terminals:
                then = seconds + self.clock.hop(tour[-1], terminal)
                if terminal != tour[-1] and then <= self.rules.seconds:
                    yield (*tour, terminal)
                    if len(tour) < self.rules.most_stops:
                        unfinished.append(((*tour, terminal), then))

    def score(self, itinerary: Itinerary) -> float:
        """Return the net profit, less penalties for unsold cargo and needless lots and stops."""
        parts = len(itinerary.lots) + len(itinerary.tour)
        charge = self.tuning.least_gain * parts * self.may_buy
        unsold = sum(each * itinerary.left(quote) for quote, each in self.penalties.items())
        return itinerary.net * (1 - charge) - unsold

    def rank(self, itinerary: Itinerary) -> Rank:
        """Return a key by which the better plan is greater, and of equals the quicker."""
        return self.score(itinerary), -itinerary.seconds
