"""The stops that are most worth adding to an order, by what its programme says limits are worth."""

import numpy as np

from planner.solver.sessions.board import ABOARD, START, Order
from planner.solver.sessions.outlook import Array, Outlook
from planner.solver.sessions.programme import Solution

NEW_PAIRS = 300  # Deals that are tried with both their seller and their buyer as new stops.
OTHER_DEALS = 0.25  # A stop is worth its best deal and this share of the rest, which compete.


class Detours:
    """A new stop goes in a gap: before the first stop, between two, or after the last.

    Arrays are by gap, and then by terminal or by deal.
    """

    def __init__(self, outlook: Outlook, solution: Solution, cash: float, rate: float) -> None:
        """For a session that has about this much to spend, and earns about this much a second."""
        self.outlook, self.solution, self.cash = outlook, solution, cash
        self.order = order = solution.order
        # Time to spare is free to the programme, but a better stop may want it.
        self.per_second = max(solution.second, 0.6 * rate)
        self.per_handling_second = max(solution.second, 0.3 * rate)
        self.gaps = np.arange(len(order) + 1)[:, None]
        self.previous = np.maximum(self.gaps - 1, 0)
        self.credit = np.array(solution.credit)
        self.rent = np.cumsum([0, *solution.hold])  # Of one SCU of the hold, up to each stop.
        self.quotes = -np.array([*outlook.board.penalties, 0])
        self.quotes[list(solution.quotes)] += list(solution.quotes.values())

        # Each terminal's latest stop before the gap and its first one after, or -1.
        self.before, self.after = np.full((2, len(order) + 1, outlook.count + 1), -1)
        self.before[:, ABOARD] = 0
        for place, terminal in enumerate(order):
            self.before[place + 1 :, terminal] = place
        for place, terminal in reversed(list(enumerate(order))):
            self.after[: place + 1, terminal] = place

        starts, hops = [START, *order], outlook.hops
        self.there = hops[starts]
        self.back = np.zeros_like(self.there)  # To the next stop, less the hop that is saved.
        self.back[:-1] = hops[:-1, list(order)].T - hops[starts[:-1], list(order)][:, None]
        self.slack = outlook.board.brief.seconds - outlook.board.seconds_of(order)

    def best(self, count: int) -> list[Order]:
        """Orders with one more stop, or with a seller and its buyer, the most promising first."""
        outlook = self.outlook
        deals = outlook.promising(self.cash)
        worth = self._as_seller(deals) + self._as_buyer(np.concatenate([outlook.for_cargo, deals]))
        singles = self._net(worth, self.there + self.back)

        deals = deals[:NEW_PAIRS]
        sellers, buyers = outlook.seller[deals], outlook.buyer[deals]
        extra = self.there[:, sellers] + outlook.hops[sellers, buyers] + self.back[:, buyers]
        pairs = self._net(self._gains(deals, self.previous, self.gaps), extra)

        scores = np.hstack([singles, pairs])
        cells = np.flatnonzero(scores > -np.inf)
        orders = []
        for cell in cells[np.argsort(-scores.ravel()[cells], kind="stable")[:count]].tolist():
            gap, column = divmod(cell, scores.shape[1])
            pair = column - outlook.count
            new = (column,) if pair < 0 else (int(sellers[pair]), int(buyers[pair]))
            orders.append((*self.order[:gap], *new, *self.order[gap:]))
        return list(dict.fromkeys(orders))

    def _net(self, worth: Array, seconds: Array) -> Array:
        is_possible = (worth > 0) & (seconds <= self.slack)
        return np.where(is_possible, worth - self.per_second * seconds, -np.inf)

    def _gains(self, deals: Array, bought: Array, sold: Array) -> Array:
        """From each deal between these stops, less the worth of all that it would use."""
        outlook = self.outlook
        stock, room, price = outlook.stock[deals], outlook.room[deals], outlook.price[deals]
        gain = (price + outlook.margin[deals]) * self.credit[sold] - price * self.credit[bought]
        gain -= (self.rent[sold] - self.rent[bought]) * (outlook.seller[deals] != ABOARD)
        gain -= self.per_handling_second * outlook.per_scu[deals]
        gain -= self.quotes[stock] + self.quotes[room]
        return np.asarray(gain.clip(0) * outlook.alone(deals, outlook.amounts, self.cash))

    def _as_seller(self, deals: Array) -> Array:
        deals = deals[self.after[0, self.outlook.buyer[deals]] >= 0]
        sold = self.after[:, self.outlook.buyer[deals]]
        gains = np.where(sold >= 0, self._gains(deals, self.previous, sold), 0)
        return self._by_terminal(gains, self.outlook.seller[deals])

    def _as_buyer(self, deals: Array) -> Array:
        deals = deals[self.before[-1, self.outlook.seller[deals]] >= 0]
        bought = self.before[:, self.outlook.seller[deals]]
        gains = np.where(bought >= 0, self._gains(deals, bought, self.gaps), 0)
        return self._by_terminal(gains, self.outlook.buyer[deals])

    def _by_terminal(self, gains: Array, terminals: Array) -> Array:
        cells = (self.gaps * self.outlook.count + terminals).ravel()
        best = np.zeros(self.there.size)
        np.maximum.at(best, cells, gains.ravel())
        rest = np.bincount(cells, gains.ravel(), best.size) - best
        return np.asarray(best + OTHER_DEALS * np.minimum(rest, 2 * best)).reshape(self.there.shape)
