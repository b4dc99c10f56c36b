"""A session's question, and the part of the market that it can reach, laid out for the search."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from planner.solver.boxes import Boxes, accepted_by
from planner.solver.timing import AUTO_LOAD_SECONDS, Clock, Handling, Pile, pile_per_scu
from planner.solver.trades import Limits, OrderBook, Quote

MOST_STOPS = 30
MOST_TERMINALS = 200  # The nearest, in a market that has more.
UNSOLD = 1e15  # Counted against a whole good aboard that must be sold, and is not.
ABOARD = -1  # In place of a seller, for the cargo that the pilot starts with.
START = -1  # In place of a terminal, for where the pilot is.

Order = tuple[int, ...]  # Stops, by their terminals' numbers on the board.


class Brief(NamedTuple):
    """What the pilot asks for."""

    at: Hashable  # A position, as the clock knows it.
    limits: Limits
    seconds: float
    cargo: Mapping[int, int] = {}  # SCU aboard, by commodity.
    ends: frozenset[int] = frozenset()  # If there are any, the last stop is one of these terminals.
    vias: Sequence[frozenset[int]] = ()  # One terminal of each is a stop.
    most_stops: int = MOST_STOPS
    must_empty: bool = True  # Selling all the cargo aboard comes before any profit.


class Deal(NamedTuple):
    """One good that one terminal sells, or that is aboard, and that another buys for more."""

    seller: int
    buyer: int
    stock: int  # The number of the seller's quote on the board.
    room: int  # And of the buyer's.
    price: int
    margin: int
    boxes: Boxes


class Board:
    """Terminals and quotes are numbered from 0, so that arrays can be indexed by them."""

    def __init__(self, market: OrderBook, clock: Clock, brief: Brief) -> None:
        self.clock, self.brief = clock, brief
        self.terminals = within_reach(market, clock, brief)
        self._numbers = {terminal: number for number, terminal in enumerate(self.terminals)}
        self.hops = self._time_hops()
        self.is_auto = [terminal in clock.auto_loaders for terminal in self.terminals]
        self._per_scu = cache(self._time_per_scu)
        self.ends = self._numbered(brief.ends)
        self.vias = [self._numbered(terminals) for terminals in brief.vias]

        self.quotes: list[Quote] = []
        self.deals: dict[tuple[int, int], list[Deal]] = defaultdict(list)  # By seller and buyer.
        # The cargo aboard comes first, as stock that costs nothing.
        aboard = [Quote(ABOARD, good, 0, scu) for good, scu in brief.cargo.items()]
        on_sale = [quote for each in self.terminals for quote in market.sellers.get(each, ())]
        self._list_deals(market, aboard + on_sale)
        unlimited = brief.limits.hold * brief.most_stops
        self.amounts = [unlimited if quote.scu is None else quote.scu for quote in self.quotes]
        self.may_buy = bool(on_sale)
        self.aboard = range(len(aboard))
        self.best_prices = [0] * len(aboard)
        for deal in self.deals_from(ABOARD):
            self.best_prices[deal.stock] = max(self.best_prices[deal.stock], deal.margin)
        # By quote, what it costs a score to keep one SCU of it.
        self.penalties = [0.0] * len(self.quotes)
        for stock in self.aboard:
            if brief.must_empty and self.best_prices[stock]:
                self.penalties[stock] = UNSOLD / self.amounts[stock]

    def without(self, stocks: Iterable[int]) -> "Board":
        """As if these had sold out."""
        board = copy(self)
        board.amounts = self.amounts.copy()
        for stock in stocks:
            board.amounts[stock] = 0
        return board

    def _numbered(self, terminals: frozenset[int]) -> list[int]:
        return [number for number, terminal in enumerate(self.terminals) if terminal in terminals]

    def _time_hops(self) -> list[list[float]]:
        """From each terminal to each, with the stop there. The last row is from the start."""
        clock = self.clock
        positions = [clock.position(terminal) for terminal in self.terminals]
        stops = [clock.stop(terminal) for terminal in self.terminals]
        rows = {}
        for start in {*positions, self.brief.at}:
            travel = {end: clock.travel(start, end) for end in set(positions)}
            rows[start] = [travel[end] + stop for end, stop in zip(positions, stops, strict=True)]
        return [rows[start] for start in (*positions, self.brief.at)]

    def _list_deals(self, market: OrderBook, supplies: list[Quote]) -> None:
        sizes = self.brief.limits.sizes
        self.quotes = supplies.copy()
        rooms: dict[tuple[int, int], int] = {}
        for stock, supply in enumerate(supplies):
            seller = self._numbers.get(supply.terminal, ABOARD)
            for demand in market.bids_for(supply):
                buyer = self._numbers.get(demand.terminal)
                boxes = accepted_by(supply.sizes, demand.sizes, sizes)
                if buyer is None or boxes is None:
                    continue
                room = rooms.setdefault((buyer, demand.commodity), len(self.quotes))
                if room == len(self.quotes):
                    self.quotes.append(demand)
                margin = demand.price - supply.price
                deal = Deal(seller, buyer, stock, room, supply.price, margin, boxes)
                self.deals[seller, buyer].append(deal)

    @property
    def stride(self) -> float:
        """The seconds that a stop may take on average, if all that are allowed are made."""
        return self.brief.seconds / self.brief.most_stops

    def deals_from(self, seller: int) -> Iterator[Deal]:
        for buyer in range(len(self.terminals)):
            yield from self.deals.get((seller, buyer), ())

    def handling(self, terminal: int, pile: Pile) -> Handling:
        return self.clock.handling(self.terminals[terminal], pile)

    def seconds_per_scu(self, deal: Deal) -> float:
        """To load and unload it, roughly: as part of a full hold of the largest boxes."""
        by_hand, by_auto = self._per_scu(deal.boxes)
        unloading = by_auto if self.is_auto[deal.buyer] else by_hand
        if deal.seller == ABOARD:
            return unloading
        return unloading + (by_auto if self.is_auto[deal.seller] else by_hand)

    def _time_per_scu(self, boxes: Boxes) -> tuple[float, float]:
        share = pile_per_scu(boxes)
        by_hand = share.boxes * self.clock.box_seconds
        return by_hand, min(by_hand, share.seconds + AUTO_LOAD_SECONDS / self.brief.limits.hold)

    def seconds_of(self, order: Order) -> float:
        """With nothing to load."""
        return sum(self.hops[start][end] for start, end in pairwise((START, *order)))

    def first_stops(self) -> list[int]:
        return [each for each, hop in enumerate(self.hops[START]) if hop <= self.brief.seconds]

    def orders(self) -> Iterator[Order]:
        """Every order that there is time for, allowed or not."""
        open_orders: list[tuple[Order, float]] = [((), 0)]
        while open_orders:
            order, seconds = open_orders.pop()
            at = order[-1] if order else START
            for terminal, hop in enumerate(self.hops[at]):
                if terminal != at and seconds + hop <= self.brief.seconds:
                    yield (*order, terminal)
                    if len(order) + 1 < self.brief.most_stops:
                        open_orders.append(((*order, terminal), seconds + hop))

    def allows(self, order: Order) -> bool:
        brief = self.brief
        return (
            0 < len(order) <= brief.most_stops
            and (not brief.ends or order[-1] in self.ends)
            and all(any(terminal in order for terminal in via) for via in self.vias)
            and all(here != there for here, there in pairwise(order))
            and self.seconds_of(order) <= brief.seconds
        )


def within_reach(market: OrderBook, clock: Clock, brief: Brief) -> list[int]:
    """Of those where it may trade or must stop."""
    quotes = [quote for quotes in market.buyers.values() for quote in quotes]
    goods = {quote.commodity for quotes in market.sellers.values() for quote in quotes}
    goods.update(brief.cargo)
    useful = {quote.terminal for quote in quotes if quote.commodity in goods}

    def nearest(terminals: Iterable[int], count: int) -> list[int]:
        times = [(clock.travel(brief.at, clock.position(each)), each) for each in terminals]
        reached = [(time, each) for time, each in times if time <= brief.seconds]
        return [each for _, each in sorted(reached)[:count]]

    chosen = set(nearest(useful | set(market.sellers), MOST_TERMINALS))
    needs = [{quote.terminal for quote in market.buyers.get(good, ())} for good in brief.cargo]
    for terminals in (brief.ends, *brief.vias, *needs):
        if not chosen & terminals:
            chosen.update(nearest(terminals, 3))
    return sorted(chosen)
