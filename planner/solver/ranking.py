"""The best trades over all pairs of terminals, found by bounding pairs and solving only a few."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count, product
from math import inf
from typing import NamedTuple

from planner.solver.boxes import Boxes, accepted_by
from planner.solver.clock import SHORTEST_TRIP, Clock, Pile, pile_per_scu
from planner.solver.evaluate import Itinerary
from planner.solver.load import FIRST_TURN, BestRate, LoadSearch, MostProfit, Objective
from planner.solver.model import START, OrderBook, Quote, Ship, Spread, spread_of
from planner.solver.relaxation import Good, Knapsack

WORK = 800_000  # In LoadSearch's units, for one question. Real prices need a small part of it.
ANY_BUYER = -2

Rank = tuple[float, ...]  # Lower is better.
Modes = tuple[bool, bool]  # Whether the seller auto-loads, and whether the buyer does.


class Trade(NamedTuple):
    """The best load that was found between one seller and one buyer."""

    itinerary: Itinerary  # Of two stops.
    bound: int  # No load earns more between the two. It is the profit, once that is proven best.


class Ranking(NamedTuple):
    trades: list[Trade]
    is_exact: bool  # False if the work ran out before every load and place was proven.


class ByProfit:
    """This aim ranks trades by profit or, if it has a `stop_cost`, by profit per distance.

    Time is no part of this aim, so it never pays a fee to save any.
    """

    most_per_seller = inf

    def __init__(self, clock: Clock, stop_cost: int | None, *, needs_way: bool) -> None:
        self.clock, self.stop_cost, self.needs_way = clock, stop_cost, needs_way

    def best_case(self, seller: int, buyer: int, profit: int, spreads: list[Spread]) -> float:
        """Return the highest score that this much profit could be."""
        return profit

    def objectives(self, seller: int, buyer: int, load: Knapsack) -> dict[Modes, Objective]:
        return {(False, False): MostProfit(load)}

    def rank(self, seller: int, buyer: int, score: float) -> Rank | None:
        """Return a pair's place in the list, or None if it is not to be listed."""
        distance = 0
        if buyer != ANY_BUYER:
            approach, haul = self.clock.passage(START, seller), self.clock.passage(seller, buyer)
            if approach is None or haul is None:
                return None if self.needs_way else (self.stop_cost is not None, -score, inf)
            distance = approach.distance + haul.distance
        if self.stop_cost is not None:  # The shift keeps apart any two ratios that differ.
            score = (int(score) << 128) // (distance + self.stop_cost)
        return False, -score, distance


class ByRate:
    """This aim ranks trades by profit after fees per second, and lists several sellers."""

    most_per_seller = 2  # While other sellers have any trades.

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self._quickest_stop = min(map(clock.stop, clock.sites))

    def _empty_trip(self, seller: int, buyer: int) -> float:
        onward = self._quickest_stop if buyer == ANY_BUYER else self.clock.hop(seller, buyer)
        return max(self.clock.hop(START, seller) + onward, SHORTEST_TRIP)

    def best_case(self, seller: int, buyer: int, profit: int, spreads: list[Spread]) -> float:
        """Return the rate if this profit came from the fewest and largest boxes, with no fee."""
        scu = profit / max(spread.margin for spread in spreads)
        boxes, handling, fee = least_per_scu(frozenset(spread.boxes for spread in spreads))
        pile = Pile(scu * boxes, scu * handling, scu * fee)
        seconds = self._empty_trip(seller, buyer)
        if buyer == ANY_BUYER:
            buyer = next(iter(self.clock.auto_loaders), seller)
        quickest = self.clock.best_handling
        seconds += quickest(seller, pile, inf).seconds + quickest(buyer, pile, inf).seconds
        return profit / seconds

    def objectives(self, seller: int, buyer: int, load: Knapsack) -> dict[Modes, Objective]:
        clock, seconds = self.clock, self._empty_trip(seller, buyer)
        ways = ({False, end in clock.auto_loaders} for end in (seller, buyer))
        return {(on, off): BestRate(load, clock, seconds, (on, off)) for on, off in product(*ways)}

    def rank(self, seller: int, buyer: int, score: float) -> Rank | None:
        return (-score,)


@lru_cache(maxsize=1024)
def least_per_scu(choices: frozenset[Boxes]) -> Pile:
    """Return the fewest boxes, seconds and fee that one SCU can take in any of these box sizes."""
    return Pile(*map(min, zip(*map(pile_per_scu, choices), strict=True)))


class Entry(NamedTuple):
    """A seller, a pair or a pair's search, at the best rank that it could still reach."""

    rank: Rank
    seller: int
    buyer: int
    serial: int
    spreads: list[Spread]
    search: LoadSearch | None = None
    modes: Modes = (False, False)


class TradeRanking:
    """This search takes the best entry from one queue, and lists it or tightens its bound."""

    solver = LoadSearch  # A benchmark replaces this with HiGHS.

    def __init__(self, book: OrderBook, ship: Ship, aim: ByProfit | ByRate) -> None:
        self.book, self.ship, self.aim = book, ship, aim
        self._queue: list[Entry] = []
        self._serial = count()
        for seller in book.sellers:
            self._push_bound(seller, ANY_BUYER, list(self._best_spreads(seller)))

    def best(self, top: int) -> Ranking:
        found: dict[tuple[int, int], Entry] = {}
        listed: Counter[int] = Counter()
        waiting: list[Entry] = []  # Of sellers that have had their share of the list.
        share, work_left, is_exact = self.aim.most_per_seller, WORK + top * WORK // 400, True
        while (self._queue or waiting) and len(found) < top:
            if not self._queue:
                self._queue, waiting = sorted(waiting), []
                share += max(1, (top - len(found)) // len({each.seller for each in self._queue}))
            _, seller, buyer, _, spreads, search, _ = entry = heappop(self._queue)
            if (seller, buyer) in found:  # By a better way of loading.
                continue
            if listed[seller] >= share:
                waiting.append(entry)
            elif buyer == ANY_BUYER:
                stocks = self.book.sellers[seller]
                for buyer, spreads in self.book.spreads_by_buyer(stocks, self.ship.sizes).items():
                    self._push_bound(seller, buyer, spreads)
            elif search is None:
                work_left -= self._start_searches(entry)
            elif not search.is_solved and work_left > 0:
                work_before = search.work
                search.run(min(FIRST_TURN + 2 * search.work, work_left))
                work_left -= search.work - work_before
                self._push(entry, search.bound)
            else:  # Once the work has run out, the rest are taken as they come.
                is_exact &= search.is_solved
                search.run(WORK // 4 // top)
                if search.score and (rank := self.aim.rank(seller, buyer, search.score)):
                    found[seller, buyer] = entry._replace(rank=rank)
                    listed[seller] += 1
        return Ranking(list(map(self._trade, sorted(found.values()))), is_exact)

    def _best_spreads(self, seller: int) -> Iterator[Spread]:
        """Yield each good's best price anywhere, as if it were paid for any amount in any box."""
        for supply in self.book.sellers[seller]:
            demand = next(self.book.bids_for(supply), None)
            if demand and (boxes := accepted_by(supply.sizes, self.ship.sizes)):
                anywhere = Quote(ANY_BUYER, supply.commodity, demand.price)
                yield spread_of(supply, anywhere, boxes)

    def _push_bound(self, seller: int, buyer: int, spreads: list[Spread]) -> None:
        if profit := profit_bound(spreads, self.ship):
            entry = Entry((), seller, buyer, next(self._serial), spreads)
            self._push(entry, self.aim.best_case(seller, buyer, profit, spreads))

    def _push(self, entry: Entry, score: float) -> None:
        if score and (rank := self.aim.rank(entry.seller, entry.buyer, score)):
            heappush(self._queue, Entry(rank, *entry[1:]))

    def _start_searches(self, pair: Entry) -> int:
        """Queue a search for each way of loading the pair, and return the work done."""
        empty = Itinerary(self.aim.clock, self.ship, (START, pair.seller, pair.buyer))
        (spreads, load), work = knapsack_for(empty, pair.spreads), 0
        for modes, objective in self.aim.objectives(*pair[1:3], load).items() if spreads else ():
            search = self.solver(objective)
            entry = Entry((), pair.seller, pair.buyer, next(self._serial), spreads, search, modes)
            self._push(entry, search.bound)
            work += search.work
        return work

    def _trade(self, entry: Entry) -> Trade:
        _, seller, buyer, _, spreads, search, (is_auto_on, is_auto_off) = entry
        assert search
        trip = Itinerary(self.aim.clock, self.ship, (START, seller, buyer))
        lines = zip(spreads, search.load, strict=True)
        for spread, scu in sorted(lines, key=lambda line: -line[0].margin * line[1]):
            trip.add(spread, 1, 2, scu)
        profit = trip.net
        trip.set_handling(trip.loading, 1, is_auto=is_auto_on)
        trip.set_handling(trip.unloading, 2, is_auto=is_auto_off)
        if search.is_solved:
            return Trade(trip, profit)
        is_profit = isinstance(search.objective, MostProfit)
        return Trade(trip, int(search.bound) if is_profit else profit_bound(spreads, self.ship))


def knapsack_for(empty: Itinerary, spreads: list[Spread]) -> tuple[list[Spread], Knapsack]:
    """Return the spreads of which an empty trade can carry a box, and their knapsack."""
    most = {spread: scu for spread in spreads if (scu := empty.capacity(spread, 1, 2))}
    goods = [Good(each.supply.price, each.margin, scu, each.boxes) for each, scu in most.items()]
    return [*most], Knapsack(goods, empty.ship.hold, empty.ship.cash)


def profit_bound(spreads: list[Spread], ship: Ship) -> int:
    """Return the least of what the stock, the hold and the cash would each allow on its own."""
    hold, cash = ship.hold, ship.cash
    by_stock = best_margin = by_cash = 0
    for supply, demand, margin, _ in spreads:  # This runs for every spread, so it avoids calls.
        price = supply.price
        if most := min(hold, cash // price, supply.scu, demand.scu):
            by_stock += margin * most
            if margin > best_margin:
                best_margin = margin
            if margin * cash > by_cash * price:
                by_cash = margin * cash // price
    return min(by_stock, best_margin * hold, by_cash)
