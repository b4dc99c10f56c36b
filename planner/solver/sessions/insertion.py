"""The stops that are most worth adding to a tour, at the prices that its programme gives limits."""

import numpy as np

from planner.solver.model import Tour
from planner.solver.sessions.estimates import Array, SpreadTable
from planner.solver.sessions.programme import Relaxed


class Insertions:
    """A new stop goes in the gap after a stop of the tour. Arrays have a row for each gap."""

    def __init__(self, table: SpreadTable, relaxed: Relaxed, cash: float, rate: float) -> None:
        """The session has about this much cash to spend, and earns about this much a second."""
        self.table, self.tour, self.cash = table, relaxed.tour, cash
        # Time to spare is free to the programme, but a better stop may want it.
        least = table.tuning.flight_value * rate
        self.per_second, self.per_handling = (
            max(relaxed.second, least),
            max(relaxed.second, least / 2),
        )
        self.gaps = np.arange(len(self.tour))[:, None]
        self.interest = np.array(relaxed.cash)
        self.rent = np.cumsum([0, *relaxed.hold])  # Of one SCU of the hold, up to each stop.
        self.quotes = np.zeros(len(table.amounts))
        for quote, value in relaxed.quotes.items():
            self.quotes[table.number[quote]] = value
        for quote, penalty in table.problem.penalties.items():
            self.quotes[table.number[quote]] -= penalty

        # Each terminal's latest stop before the gap and its first one after, or -1.
        columns = [table.column[terminal] for terminal in self.tour]
        self.before, self.after = np.full((2, len(columns), table.count + 1), -1)
        for stop, column in enumerate(columns):
            self.before[stop:, column] = stop
        for stop, column in reversed(list(enumerate(columns))):
            self.after[:stop, column] = stop
        self.there = table.hops[columns]
        self.back = np.zeros_like(self.there)  # To the next stop, less the hop that is saved.
        saved = table.hops[columns[:-1], columns[1:]]
        self.back[:-1] = table.hops[:-1, columns[1:]].T - saved[:, None]
        self.slack = table.problem.rules.seconds - saved.sum()

    def best(self) -> list[Tour]:
        """Return tours with one more stop, or a seller and its buyer, the most promising first."""
        table, tour, terminals = self.table, self.tour, self.table.problem.terminals
        spreads = table.promising(self.cash)
        worth = self._as_seller(spreads) + self._as_buyer(
            np.concatenate([table.for_cargo, spreads])
        )
        singles = self._net(worth, self.there + self.back)

        spreads = spreads[: table.tuning.candidate_pairs]
        sellers, buyers = table.seller[spreads], table.buyer[spreads]
        extra = self.there[:, sellers] + table.hops[sellers, buyers] + self.back[:, buyers]
        pairs = self._net(self._gains(spreads, self.gaps, self.gaps + 1), extra)

        scores, tours = np.hstack([singles, pairs]), []
        cells = np.flatnonzero(scores > -np.inf)
        cells = cells[np.argsort(-scores.ravel()[cells], kind="stable")]
        for cell in cells[: table.tuning.candidate_stops].tolist():
            gap, column = divmod(cell, scores.shape[1])
            pair = column - table.count
            new = (column,) if pair < 0 else (sellers[pair], buyers[pair])
            tours.append((*tour[: gap + 1], *(terminals[each] for each in new), *tour[gap + 1 :]))
        return list(filter(table.problem.allows, dict.fromkeys(tours)))

    def _net(self, worth: Array, seconds: Array) -> Array:
        is_possible = (worth > 0) & (seconds <= self.slack)
        return np.where(is_possible, worth - self.per_second * seconds, -np.inf)

    def _gains(self, spreads: Array, bought: Array, sold: Array) -> Array:
        """Return each spread's profit between these stops, less the value of all that it uses."""
        table, price = self.table, self.table.price[spreads]
        gain = (price + table.margin[spreads]) * self.interest[sold] - price * self.interest[bought]
        gain -= (self.rent[sold] - self.rent[bought]) * (price > 0)
        gain -= self.per_handling * table.per_scu[spreads]
        gain -= self.quotes[table.stock[spreads]] + self.quotes[table.room[spreads]]
        is_ordered = (bought >= 0) & (sold >= 0)
        return np.asarray(
            gain.clip(0) * table.alone(spreads, table.amounts, self.cash) * is_ordered
        )

    def _as_seller(self, spreads: Array) -> Array:
        spreads = spreads[self.after[0, self.table.buyer[spreads]] >= 0]
        gains = self._gains(spreads, self.gaps, self.after[:, self.table.buyer[spreads]])
        return self._by_terminal(gains, self.table.seller[spreads])

    def _as_buyer(self, spreads: Array) -> Array:
        spreads = spreads[self.before[-1, self.table.seller[spreads]] >= 0]
        gains = self._gains(spreads, self.before[:, self.table.seller[spreads]], self.gaps + 1)
        return self._by_terminal(gains, self.table.buyer[spreads])

    def _by_terminal(self, gains: Array, terminals: Array) -> Array:
        """Return each new stop's best gain plus a quarter of the rest, which compete with that."""
        cells, best = (self.gaps * self.table.count + terminals).ravel(), np.zeros(self.there.size)
        np.maximum.at(best, cells, gains.ravel())
        rest = np.bincount(cells, gains.ravel(), best.size) - best
        return np.asarray(best + np.minimum(rest, 2 * best) / 4).reshape(self.there.shape)
