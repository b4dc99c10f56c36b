"""Rough figures for every next stop of many unfinished sessions at once, to choose a few by."""

from collections.abc import Sequence
from copy import copy
from functools import cache
from math import ceil, log2
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.solver.sessions.board import ABOARD, Board
from planner.solver.sessions.sketches import Sketch

Array = NDArray[Any]
PROMISING = 2500  # Deals that are looked at with one level of cash.
SHORTLIST = 500  # And how many of them in one round.
GOODS = 4  # And for one seller and buyer.
USUAL_HOP = 360  # Seconds, to a seller that is not yet chosen.
NEVER = 1e9  # Seconds. Unlike infinity it can be multiplied by nothing.


class Loads(NamedTuple):
    """By sketch, and by pair of terminals or by buyer."""

    gain: Array
    scu: Array
    cost: Array
    seconds: Array  # Of handling.


class Shortlist(NamedTuple):
    """The deals that are worth most, in pairs of terminals that are in order of their sellers."""

    sellers: Array
    buyers: Array
    layers: Array  # Each pair's best deal, then its second best, and so on. -1 is none.


class Forecast(NamedTuple):
    """By sketch and next stop."""

    gain: Array  # From what could be sold there.
    seconds: Array  # To get there and handle that.
    ahead: Array  # The best trade from there, less the worth of its time.


class Outlook:
    def __init__(self, board: Board) -> None:
        self.board, self.hold = board, board.brief.limits.hold
        self.count = len(board.terminals)
        self.hops = np.minimum(np.array(board.hops), NEVER)
        np.fill_diagonal(self.hops, NEVER)
        self.amounts = np.array([*board.amounts, 0], dtype=float)
        deals = [deal for each in board.deals.values() for deal in each]
        # The last row is a deal with no stock, for the gaps in a shortlist.
        rows = [*(deal[:4] for deal in deals), (0, 0, -1, -1)]
        self.seller, self.buyer, self.stock, self.room = np.array(rows).T
        self.price = np.array([*(deal.price for deal in deals), 1], dtype=float)
        self.margin = np.array([*(deal.margin for deal in deals), 0], dtype=float)
        self.step = np.array([*(deal.boxes.step for deal in deals), 1], dtype=float)
        self.per_scu = np.array([*map(board.seconds_per_scu, deals), 0])
        self.for_sale = np.flatnonzero((self.seller != ABOARD) & (self.stock >= 0))
        self.for_cargo = np.flatnonzero(self.seller == ABOARD)
        self._at_level = cache(self._best_at_level)

    def without(self, stocks: list[int]) -> "Outlook":
        """As if these had sold out."""
        outlook = copy(self)
        outlook.board = self.board.without(stocks)
        outlook.amounts = np.array([*outlook.board.amounts, 0], dtype=float)
        outlook._at_level = cache(outlook._best_at_level)
        return outlook

    def left(self, sketches: Sequence[Sketch]) -> Array:
        """The stock and room that each has not used."""
        left = np.tile(self.amounts, (len(sketches), 1))
        for row, sketch in zip(left, sketches, strict=True):
            row[list(sketch.left)] = list(sketch.left.values())
        return left

    def alone(self, deals: Array, left: Array, cash: float) -> Array:
        """The SCU of each, if it were the whole load."""
        most = np.minimum(left[self.stock[deals]], left[self.room[deals]])
        most = np.minimum(most, np.minimum(self.hold, cash / self.price[deals].clip(1e-9)))
        return np.where(most >= self.step[deals], most, 0)

    def promising(self, cash: float) -> Array:
        """The deals for sale that earn most with about this much cash, best first."""
        return self._at_level(ceil(log2(max(cash, 1))))

    def _best_at_level(self, level: int) -> Array:
        profit = self.alone(self.for_sale, self.amounts, 2.0**level) * self.margin[self.for_sale]
        return self.for_sale[np.argsort(-profit, kind="stable")[:PROMISING]]

    def best_rate(self, sketch: Sketch) -> float:
        """What a second earns on the best trade of one good, with the flight to its seller."""
        deals = self.promising(sketch.cash)
        scu = self.alone(deals, self.left([sketch])[0], sketch.cash)
        seller, buyer = self.seller[deals], self.buyer[deals]
        approach = np.where(seller == sketch.at, 0, self.hops[sketch.at][seller])
        seconds = approach + self.hops[seller, buyer] + scu * self.per_scu[deals]
        rates = scu * self.margin[deals] / np.maximum(seconds, self.board.stride)
        return float(rates.max(initial=0))

    def scarcity(self, cash: float, rate: float) -> Array:
        """By quote, what an SCU of stock is worth to keep: its share of a trade's surplus."""
        deals = self.promising(cash)
        scu = self.alone(deals, self.amounts, 2 * cash)
        flights = self.hops[self.seller[deals], self.buyer[deals]] + USUAL_HOP
        surplus = scu * (self.margin[deals] - rate * self.per_scu[deals]) - rate * flights
        best = np.zeros(len(self.amounts))
        np.maximum.at(best, self.stock[deals], surplus)
        return np.asarray(best / np.maximum(self.amounts, 1))

    def shortlist(self, cash: float, rate: float) -> Shortlist:
        deals = self.promising(cash)
        scu = self.alone(deals, self.amounts, cash)
        net = self.margin[deals] - rate * self.per_scu[deals]
        worth = scu * net
        best = np.argsort(-worth, kind="stable")[:SHORTLIST]
        best = best[worth[best] > 0]
        deals = deals[best]
        # A load takes first what earns most for its share of the hold and of the cash.
        density = net[best] / np.maximum(1 / self.hold, self.price[deals] / max(cash, 1))
        pair = self.seller[deals] * self.count + self.buyer[deals]
        order = np.lexsort((-density, pair))
        pairs, firsts, column = np.unique(pair[order], return_index=True, return_inverse=True)
        layer = np.arange(len(order)) - firsts[column]
        layers, kept = np.full((GOODS, len(pairs)), -1), layer < GOODS
        layers[layer[kept], column[kept]] = deals[order][kept]
        return Shortlist(pairs // self.count, pairs % self.count, layers)

    def _loads(self, shortlist: Shortlist, left: Array, cash: Array, worths: Array) -> Loads:
        gain, scu, cost, seconds = np.zeros((4, len(left), len(shortlist.sellers)))
        for layer in shortlist.layers:
            pairs = np.flatnonzero(layer >= 0)
            deals = layer[pairs]
            most = np.minimum(left[:, self.stock[deals]], left[:, self.room[deals]])
            affordable = (cash - cost[:, pairs]) / self.price[deals]
            more = np.minimum(np.minimum(most, affordable), self.hold - scu[:, pairs])
            gain[:, pairs] += more * (self.margin[deals] - worths[self.stock[deals]])
            scu[:, pairs] += more
            cost[:, pairs] += more * self.price[deals]
            seconds[:, pairs] += more * self.per_scu[deals]
        return Loads(gain, scu, cost, seconds)

    def _by_buyer(self, values: Array, buyers: Array) -> Array:
        cells = np.arange(len(values))[:, None] * self.count + buyers
        sums = np.bincount(cells.ravel(), values.ravel(), len(values) * self.count)
        return sums.reshape(len(values), self.count)

    def _fitted(self, loads: Loads, cash: Array) -> Array:
        """The share of each that the hold and the cash allow."""
        excess = np.maximum(loads.scu / self.hold, loads.cost / np.maximum(cash, 1))
        return np.asarray(1 / np.maximum(excess, 1))

    def _carried(
        self, sketches: Sequence[Sketch], shortlist: Shortlist, loads: Loads, cash: Array
    ) -> Loads:
        """To each buyer, from the stops so far that had hold and cash to spare."""
        free, spare = np.zeros((2, len(sketches), self.count))
        for row, sketch in enumerate(sketches):
            for _, terminal, scu, money in sketch.open_stops():
                free[row, terminal], spare[row, terminal] = scu, money
        rows, pairs = np.nonzero(free[:, shortlist.sellers] * loads.scu)
        sellers = shortlist.sellers[pairs]
        share = np.minimum(
            free[rows, sellers] / loads.scu[rows, pairs],
            spare[rows, sellers] / loads.cost[rows, pairs],
        ).clip(0, 1)
        cells, shape = rows * self.count + shortlist.buyers[pairs], free.shape
        sums = (np.bincount(cells, part[rows, pairs] * share, free.size) for part in loads)
        total = Loads(*(each.reshape(shape) for each in sums))
        fitted = self._fitted(total, cash)
        return Loads(*(part * fitted for part in total))

    def _sales(self, left: Array, worths: Array) -> tuple[Array, Array]:
        """The gain, over its worth aboard, and the seconds from selling cargo at each stop."""
        deals = self.for_cargo
        scu = np.minimum(left[:, self.stock[deals]], left[:, self.room[deals]])
        scu -= scu % self.step[deals]
        gains = (self.margin[deals] - worths[self.stock[deals]]).clip(0)
        buyers = self.buyer[deals]
        seconds = scu * self.per_scu[deals]
        return self._by_buyer(scu * gains, buyers), self._by_buyer(seconds, buyers)

    def forecast(
        self, sketches: Sequence[Sketch], rate: float, worths: Array, deadlines: Array
    ) -> Forecast:
        """`deadlines` are when each must leave each next stop, to make those that it still must."""
        cash = np.array([[sketch.cash] for sketch in sketches], dtype=float)
        left, shortlist = self.left(sketches), self.shortlist(float(cash.max()), rate)
        sellers, buyers, _ = shortlist
        loads = self._loads(shortlist, left, cash, worths)
        carried = self._carried(sketches, shortlist, loads, cash)
        sold, unloading = self._sales(left, worths)

        travel = self.hops[[sketch.at for sketch in sketches]]
        now = np.array([[sketch.seconds] for sketch in sketches])
        slack = deadlines - now - travel
        handling = carried.seconds + unloading
        in_time = (slack / (handling + 1e-9)).clip(0, 1)
        gain, seconds = (carried.gain + sold) * in_time, travel + handling * in_time

        # The next trade is its own load or, instead of selling at its seller, that and the carried.
        joint = Loads(*(own + more[:, buyers] for own, more in zip(loads, carried, strict=True)))
        fitted = self._fitted(joint, cash)
        is_joint = joint.gain * fitted - gain[:, sellers] > loads.gain
        onward = np.where(is_joint, joint.gain * fitted - gain[:, sellers], loads.gain)
        flight = self.hops[sellers, buyers]
        then = now + seconds
        slack = deadlines[:, buyers] - then[:, sellers] - flight
        in_time = (slack / (loads.seconds + 1e-9)).clip(0, 1)
        surplus = (onward - rate * loads.seconds) * in_time - rate * flight
        # With no trade from there, it flies on empty, or stops early.
        ahead = -rate * (self.board.brief.seconds - then).clip(0, 2 * USUAL_HOP)
        if len(sellers):
            starts = np.flatnonzero(np.diff(sellers, prepend=-1))
            best = np.maximum.reduceat(surplus, starts, axis=1)
            ahead[:, sellers[starts]] = np.maximum(ahead[:, sellers[starts]], best)
        return Forecast(gain, seconds, ahead)
