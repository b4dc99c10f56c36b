"""Rough figures for every spread and next stop at once, in arrays, to choose a few by."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from math import ceil, log2
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Quote
from planner.solver.sessions.problem import Problem

Array = NDArray[Any]
NEVER = 1e9  # Seconds. Unlike infinity it can be multiplied by 0.


class Loads(NamedTuple):
    """Estimated loads, with a row for each partial tour."""

    gain: Array
    scu: Array
    cost: Array
    seconds: Array  # Of handling.


class SpreadTable:
    """A problem's spreads as columns of figures. Terminals and quotes are numbered from 0."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.tuning, self.hold = problem, problem.tuning, problem.ship.hold
        clock, terminals = problem.clock, problem.terminals
        self.count = len(terminals)
        self.column = {terminal: n for n, terminal in enumerate(terminals)} | {START: -1}
        # Terminals at one position share a row. The last row is from the start.
        sources = {clock.sites[each].position: each for each in terminals}
        rows = {at: [clock.hop(each, end) for end in terminals] for at, each in sources.items()}
        hops = [rows[clock.sites[each].position] for each in terminals]
        self.hops = np.minimum([*hops, [clock.hop(START, end) for end in terminals]], NEVER)
        np.fill_diagonal(self.hops, NEVER)

        self.spreads = [spread for each in problem.spreads.values() for spread in each]
        self.row = {spread: n for n, spread in enumerate(self.spreads)}
        self.rows = {pair: [self.row[s] for s in each] for pair, each in problem.spreads.items()}
        quotes = dict.fromkeys([*problem.ship.cargo, *(q for s in self.spreads for q in s[:2])])
        self.number = {quote: n for n, quote in enumerate(quotes)}
        self.amounts = np.array([quote.scu for quote in quotes], dtype=float)
        self.penalties = np.array([problem.penalties.get(quote, 0.0) for quote in quotes])
        self.stock = np.array([self.number[spread.supply] for spread in self.spreads])
        self.room = np.array([self.number[spread.demand] for spread in self.spreads])
        at = np.array([self.column[quote.terminal] for quote in quotes])
        self.seller, self.buyer = at[self.stock], at[self.room]
        self.price = np.array([spread.supply.price for spread in self.spreads], dtype=float)
        self.gross = np.array([spread.margin for spread in self.spreads], dtype=float)
        self.step = np.array([spread.boxes.step for spread in self.spreads])
        self.trip = self.hops[self.seller, self.buyer] + self.tuning.usual_hop
        self.for_sale = np.flatnonzero(self.seller != START)
        self.for_cargo = np.flatnonzero(self.seller == START)
        self.best_price = np.zeros(len(problem.ship.cargo))  # Of each stock of the cargo.
        np.maximum.at(self.best_price, self.stock[self.for_cargo], self.gross[self.for_cargo])
        self.set_time_value(0)

    def set_time_value(self, time_value: float) -> None:
        """Estimate each spread's handling, with auto-load wherever it pays at this value."""
        self.time_value, self._promising = time_value, dict[int, Array]()
        sizes = {boxes: n for n, boxes in enumerate({spread.boxes: 0 for spread in self.spreads})}
        size = np.array([sizes[spread.boxes] for spread in self.spreads])
        estimate, ends = self.problem.clock.estimate_per_scu, (*self.problem.terminals, START)
        costs = np.array(
            [[estimate(t, boxes, self.hold, time_value) for boxes in sizes] for t in ends]
        )
        loading, unloading = costs[self.seller, size].T, costs[self.buyer, size].T
        self.per_scu, self.outlay = loading[0] + unloading[0], self.price + loading[1]
        self.margin = self.gross - loading[1] - unloading[1]

    def without(self, quotes: Collection[Quote]) -> "SpreadTable":
        """Return a table in which these quotes are used up."""
        table = copy(self)
        table.amounts, table._promising = self.amounts.copy(), {}
        table.amounts[[self.number[quote] for quote in quotes]] = 0
        return table

    def left(self, tours: Sequence[Itinerary]) -> Array:
        """Return the stock and room that each itinerary has not used."""
        left = np.tile(self.amounts, (len(tours), 1))
        for row, each in zip(left, tours, strict=True):
            row[[self.number[quote] for quote in each.traded]] = list(map(each.left, each.traded))
        return left

    def alone(self, spreads: Array, left: Array, cash: float) -> Array:
        """Return the SCU of each spread, if it were the whole load."""
        most = np.minimum(left[self.stock[spreads]], left[self.room[spreads]])
        most = np.minimum(most, np.minimum(self.hold, cash / self.price[spreads].clip(1e-9)))
        return np.where(most >= self.step[spreads], most, 0)

    def promising(self, cash: float) -> Array:
        """Return the spreads for sale with the best rate for about this much cash, best first."""
        if (level := ceil(log2(max(cash, 1)))) not in self._promising:
            scu = self.alone(self.for_sale, self.amounts, 2.0**level)
            rate = scu * self.margin[self.for_sale] / self.trip[self.for_sale]
            best = np.argsort(-rate, kind="stable")[: self.tuning.promising]
            self._promising[level] = self.for_sale[best]
        return self._promising[level]


class Forecast:
    """A forecast says when some partial tours could leave each next stop, and their worth then.

    A tour's worth is its cash and cargo, and the best trade from there less the value of its time.
    """

    def __init__(self, table: SpreadTable, tours: list[Itinerary], rate: float, end: Array) -> None:
        """Estimate it all. `end` is when each next stop must be left, to make those still due."""
        self.table, self.left, limit = table, table.left(tours), table.problem.rules.seconds
        self.cash = np.array([[each.cash[-1]] for each in tours], dtype=float)
        loads = self._pair_loads(rate)
        sellers, buyers = self.sellers, self.buyers
        gain, handling = self._bought_earlier(tours, loads)
        arrives = table.hops[[table.column[each.tour[-1]] for each in tours]]
        arrives = arrives + np.array([[each.seconds] for each in tours])

        # Cargo aboard counts for less and less of its best price, as the time to sell it runs out.
        cargo, rows = table.for_cargo, np.arange(len(tours))[:, None]
        scu = np.minimum(self.left[:, table.stock[cargo]], self.left[:, table.room[cargo]])
        scu -= scu % table.step[cargo]
        figures = table.margin[cargo], table.per_scu[cargo], table.best_price[table.stock[cargo]]
        cells = rows, table.buyer[cargo]
        takings, unloading, sold = (self._by_buyer(*cells, scu * each) for each in figures)
        share = table.tuning.cargo_value * (1 - arrives / limit)
        aboard = self.left[:, : len(table.best_price)] @ table.best_price

        in_time = ((end - arrives) / (handling + unloading + 1e-9)).clip(0, 1)
        self.seconds = arrives + (handling + unloading) * in_time
        gain = (gain + takings - share * sold) * in_time + share * aboard[:, None]
        flight = table.hops[sellers, buyers]
        slack = end[:, buyers] - self.seconds[:, sellers] - flight
        in_time = (slack / (loads.seconds + 1e-9)).clip(0, 1)
        surplus = (loads.gain - rate * loads.seconds) * in_time - rate * flight
        # With no trade from there, it flies on empty, or stops early.
        ahead = -rate * (limit - self.seconds).clip(0, 2 * table.tuning.usual_hop)
        if len(starts := np.flatnonzero(np.diff(sellers, prepend=-1))):
            best = np.maximum.reduceat(surplus, starts, axis=1)
            ahead[:, sellers[starts]] = np.maximum(ahead[:, sellers[starts]], best)
        self.worth = self.cash + gain + ahead

    def _pair_loads(self, rate: float) -> Loads:
        """Shortlist pairs of terminals, as `sellers` and `buyers`, and fill each one greedily."""
        table, cash = self.table, max(float(self.cash.max()), 1)
        spreads = table.promising(cash)
        net = table.margin[spreads] - rate * table.per_scu[spreads]
        worth = table.alone(spreads, table.amounts, cash) * net / table.trip[spreads]
        best = np.argsort(-worth, kind="stable")[: min(table.tuning.shortlisted, (worth > 0).sum())]
        spreads = spreads[best]
        # A load takes first what earns most for its share of the hold and of the cash.
        density = net[best] / np.maximum(1 / table.hold, table.price[spreads] / cash)
        pair = table.seller[spreads] * table.count + table.buyer[spreads]
        order = np.lexsort((-density, pair))
        pairs, firsts, columns = np.unique(pair[order], return_index=True, return_inverse=True)
        self.sellers, self.buyers = np.divmod(pairs, table.count)
        turns = np.arange(len(order)) - firsts[columns]

        gain, scu, cost, seconds = np.zeros((4, len(self.left), len(pairs)))
        for turn in range(min(table.tuning.goods_per_pair, turns.max(initial=-1) + 1)):
            at, taken = columns[turns == turn], spreads[order[turns == turn]]
            most = np.minimum(self.left[:, table.stock[taken]], self.left[:, table.room[taken]])
            affordable = (self.cash - cost[:, at]) / table.price[taken]
            more = np.minimum(np.minimum(most, affordable), table.hold - scu[:, at])
            more = np.floor(more / table.step[taken]) * table.step[taken]
            gain[:, at] += more * table.margin[taken]
            scu[:, at] += more
            cost[:, at] += more * table.price[taken]
            seconds[:, at] += more * table.per_scu[taken]
        return Loads(gain, scu, cost, seconds)

    def _by_buyer(self, rows: Array, buyers: Array, values: Array) -> Array:
        count, cells = self.table.count, rows * self.table.count + buyers
        return np.bincount(cells.ravel(), values.ravel(), len(self.left) * count).reshape(-1, count)

    def _bought_earlier(self, tours: list[Itinerary], loads: Loads) -> tuple[Array, Array]:
        """Return the gain and the seconds at each buyer, from stops with hold and cash to spare."""
        free, spare = np.zeros((2, len(tours), self.table.count))
        for row, each in enumerate(tours):
            for stop, scu, cash in open_stops(each, self.table.tuning.lookback):
                column = self.table.column[each.tour[stop]]
                free[row, column], spare[row, column] = scu, cash
        rows, pairs = cells = np.nonzero(free[:, self.sellers] * loads.scu)
        at = rows, self.sellers[pairs]
        share = np.minimum(free[at] / loads.scu[cells], spare[at] / loads.cost[cells]).clip(0, 1)
        total = Loads(*(self._by_buyer(rows, self.buyers[pairs], x[cells] * share) for x in loads))
        excess = np.maximum(total.scu / self.table.hold, total.cost / self.cash.clip(1)).clip(1)
        return total.gain / excess, total.seconds / excess


def open_stops(itinerary: Itinerary, lookback: int) -> Iterator[tuple[int, int, int]]:
    """Yield recent stops, the latest first, with the SCU and the cash to spare ever since."""
    tour, free, cash = itinerary.tour, itinerary.free[-1], itinerary.cash[-1]
    for stop in reversed(range(1, len(tour))[-lookback:]):
        free, cash = min(free, itinerary.free[stop]), min(cash, itinerary.cash[stop])
        if free <= 0:
            return
        if tour[stop] not in tour[stop + 1 :]:
            yield stop, free, cash
