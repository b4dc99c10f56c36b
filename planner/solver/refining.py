"""Which ores to refine, and which buyers are worth the time that it takes to reach them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, product
from math import inf
from operator import attrgetter

from planner.solver.boxes import Sizes, accepted_by
from planner.solver.clock import Clock
from planner.solver.load import LoadSearch, MostProfit
from planner.solver.model import OrderBook, Quote, Spread, Tour, spread_of
from planner.solver.relaxation import Good, Knapsack

MOST_WORK = 20_000  # For dividing one good among its buyers, in the load search's units.
MOST_ORDERED = 7  # Up to this many stops are put in the quickest order of all.

Stocks = tuple[Quote, ...]  # One good aboard: its whole SCU and its fraction.
Shares = list[tuple[Spread, int]]  # What each buyer takes, in SCU.


def worth_of(shares: Shares) -> int:
    return sum(spread.margin * scu for spread, scu in shares)


def ores_to_refine(count: int, worth: Callable[[Sequence[bool]], float]) -> Sequence[bool]:
    """Return whether to refine each of the ores of one metal, given what a choice is worth.

    They are chosen together, since their metal competes for the same buyers' room. Where the worth
    is the same, an ore is refined only if it would fetch nothing raw.
    """

    def merit(choice: Sequence[bool]) -> tuple[float, int]:
        value = worth(choice)
        return value, -sum(choice) if value else sum(choice)

    return max(product((False, True), repeat=count), key=merit)


class Buyers:
    """The buyers that one ship may sell to. A start is a terminal that the clock knows."""

    def __init__(self, book: OrderBook, clock: Clock, sizes: Sizes) -> None:
        self.book, self.clock, self.sizes = book, clock, sizes
        self._best_prices_at = Counter(
            quote.terminal
            for quotes in book.buyers.values()
            for quote in quotes
            if quote.price == quotes[0].price
        )
        self._terminals = {
            good: frozenset(quote.terminal for quote in quotes)
            for good, quotes in book.buyers.items()
        }
        self._divide, self._quickest = cache(self._find_shares), cache(self._find_quickest)
        self._shares, self._detour = cache(self._shares_among), cache(self._find_detour)
        self.with_stops_for = cache(self._add_stops)

    def shares(self, start: int, stocks: Stocks, tour: Tour | None = None) -> Shares:
        """Return the sale that fetches most for one good, anywhere or at the stops of a tour."""
        if not stocks or not (among := self._terminals.get(stocks[0].commodity)):
            return []
        return self._shares(start, stocks, among if tour is None else among.intersection(tour[1:]))

    def _shares_among(self, start: int, stocks: Stocks, among: frozenset[int]) -> Shares:
        return self._divide(stocks, tuple(self._dearest(start, stocks, among)))

    def best_tour(self, start: int, goods: Sequence[Stocks], time_value: float) -> Tour:
        """Return the start and the stops for selling these goods, if each second has a value.

        It takes the better of two tours: one to all the dearest buyers, and one that is built up
        from the most valuable good down. Then it drops any stop that does not pay for its time.
        """

        @cache
        def score(tour: Tour) -> float:
            takings = sum(worth_of(self.shares(start, each, tour)) for each in goods)
            return takings - time_value * self.clock.empty_tour(tour)

        dearest: Tour = (start,)
        built = dearest
        for stocks in sorted(goods, key=lambda each: -worth_of(self.shares(start, each))):
            built = self.with_stops_for(stocks, built, time_value)
            for spread, _ in self.shares(start, stocks):
                dearest = self._with_stop(dearest, spread.demand.terminal)
        tour = max(built, dearest, key=score)
        for stop in tour[:0:-1]:
            tour = max(tour, (start, *(each for each in tour[1:] if each != stop)), key=score)
        used = (spread.demand.terminal for s in goods for spread, _ in self.shares(start, s, tour))
        return start, *self.in_order(start, used)

    def _add_stops(self, stocks: Stocks, tour: Tour, time_value: float) -> Tour:
        """Return a tour with more buyers of one good, each of which pays for its detour."""
        start, scu = tour[0], sum(each.scu * each.cscu for each in stocks) / 100
        shares, best, best_gain = self.shares(start, stocks, tour), tour, 0.0
        is_sold = sum(n for _, n in shares) == sum(each.scu for each in stocks)
        lowest = min((spread.demand.price for spread, _ in shares), default=0) if is_sold else 0
        for quote in self.book.buyers[stocks[0].commodity] if stocks else ():
            # Buyers come dearest first, and none can add more than this.
            if (at_most := scu * (quote.price - lowest)) <= best_gain:
                break
            if quote.terminal in tour[1:]:
                continue
            cost = time_value * self._detour(tour, quote.terminal)[0]
            if at_most - cost > best_gain:
                longer = self._with_stop(tour, quote.terminal)
                gain = worth_of(self.shares(start, stocks, longer)) - worth_of(shares) - cost
                best, best_gain = (longer, gain) if gain > best_gain else (best, best_gain)
        return tour if best is tour else self.with_stops_for(stocks, best, time_value)

    def _with_stop(self, tour: Tour, terminal: int) -> Tour:
        """Return a tour that stops at this terminal, wherever that adds the least time."""
        if terminal in tour[1:]:
            return tour
        _, place = self._detour(tour, terminal)
        return *tour[:place], terminal, *tour[place:]

    def _find_detour(self, tour: Tour, terminal: int) -> tuple[float, int]:
        """Return the fewest seconds that a stop adds to a tour, and the place where it does."""
        detours = self.clock.detours(tour, terminal)
        return (least := min(detours)), 1 + detours.index(least)

    def _dearest(self, start: int, stocks: Stocks, among: frozenset[int]) -> Iterator[Quote]:
        """Yield a good's buyers, dearest first, until those who take any amount have room for it.

        Of equal prices, one that can save a stop comes first, and then the nearest.
        """

        def order(quote: Quote) -> tuple[int, float]:
            return -self._best_prices_at[quote.terminal], self.clock.hop(start, quote.terminal)

        left = sum(each.scu for each in stocks)
        quotes = (q for q in self.book.buyers[stocks[0].commodity] if q.terminal in among)
        for _, equals in groupby(quotes, attrgetter("price")):
            for quote in sorted(equals, key=order):
                if self.clock.hop(start, quote.terminal) < inf:
                    yield quote
                    boxes = accepted_by(stocks[0].sizes, quote.sizes, self.sizes)
                    left -= quote.scu if boxes and 1 in boxes.sizes else 0
                if left <= 0:
                    return

    def _find_shares(self, stocks: Sequence[Quote], buyers: Sequence[Quote]) -> Shares:
        whole = [s for stock in stocks if stock.cscu == 100 for s in self._spreads(stock, buyers)]
        best = divide_stock(whole)
        taken = {spread.demand: scu for spread, scu in best}
        # The fraction is a part-full box, which takes one SCU of its buyer's room.
        choices = [best]
        for spread in (s for q in stocks if q.cscu < 100 for s in self._spreads(q, buyers)):
            if taken.get(spread.demand, 0) < spread.demand.scu:
                choices.append([*best, (spread, 1)])
                break
            choices.append([*divide_stock(whole, less_one=spread.demand), (spread, 1)])
        return max(reversed(choices), key=worth_of)

    def _spreads(self, stock: Quote, buyers: Iterable[Quote]) -> Iterator[Spread]:
        for buyer in buyers:
            if buyer.scu and (boxes := accepted_by(stock.sizes, buyer.sizes, self.sizes)):
                yield spread_of(stock, buyer, boxes)

    def in_order(self, start: int, terminals: Iterable[int]) -> Tour:
        """Return the terminals in the quickest order. Of very many, the nearest go first."""
        ahead, first = set(terminals), []
        while len(ahead) > MOST_ORDERED:
            _, start = min((self.clock.hop(start, each), each) for each in ahead)
            ahead.remove(start)
            first.append(start)
        return (*first, *self._quickest(start, frozenset(ahead))[1])

    def _find_quickest(self, start: int, ahead: frozenset[int]) -> tuple[float, Tour]:
        ways = []
        for terminal in ahead:
            seconds, rest = self._quickest(terminal, ahead - {terminal})
            ways.append((self.clock.hop(start, terminal) + seconds, (terminal, *rest)))
        return min(ways, default=(0, ()))


def divide_stock(spreads: Sequence[Spread], less_one: Quote | None = None) -> Shares:
    """Divide one stock among its buyers, given dearest first. One may have an SCU less of room."""
    left = scu = spreads[0].supply.scu if spreads else 0
    rooms = [min(each.demand.scu - (each.demand is less_one), scu) for each in spreads]
    load, is_best = [], True
    for spread, room in zip(spreads, rooms, strict=True):
        load.append(spread.boxes.at_most(min(left, room)))
        is_best = is_best and load[-1] == min(left, room)
        left -= load[-1]
    if not is_best:  # A buyer takes only large boxes, so a dearer one may do better with less.
        goods = [
            Good(1, spread.margin, spread.boxes.at_most(room), spread.boxes)
            for spread, room in zip(spreads, rooms, strict=True)
        ]
        knapsack = Knapsack(goods, scu, scu)
        search = LoadSearch(MostProfit(knapsack))
        search.run(MOST_WORK)
        load = max(load, search.load, key=knapsack.profit)
    return [(spread, each) for spread, each in zip(spreads, load, strict=True) if each]
