"""The best cargo for one tour if boxes could be cut: a linear programme, for HiGHS."""

from functools import cache
from typing import Any, NamedTuple

import highspy
import numpy as np

from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Lot, Tour
from planner.solver.sessions.estimates import Array, SpreadTable
from planner.solver.units import PARTS

MONEY = 1000 * PARTS  # HiGHS's tolerances suit small numbers.
PRIMAL = 4
BY_COLUMN, MAXIMISE = int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMaximize)


class Relaxed(NamedTuple):
    """The solution of a tour's programme."""

    bound: float  # What cut boxes would score.
    score: float  # About what whole boxes could.
    lots: list[Lot]  # The richest first.
    interest: list[float]  # What a credit that is earned at each stop grows to by the end.


class Programme:
    """This solver works out the linear programme of any tour of one problem, and keeps each."""

    def __init__(self, table: SpreadTable, example: Itinerary) -> None:
        """Set up HiGHS. The example shows how much time small boxes add to a stop's estimate."""
        self.table, self.problem, self.work = table, table.problem, 0
        self.highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self.highs.silent()
        self.highs.setOptionValue("presolve", "off")
        self.highs.setOptionValue("simplex_strategy", PRIMAL)  # Carrying nothing is feasible.
        self.solve, self._start = cache(self._solve), example.with_lots((START,))
        ideal = example.clock.empty_tour(example.tour)
        ideal += sum(lot.scu * table.per_scu[table.row[lot.spread]] for lot in example.lots)
        self._waste = max(example.seconds - ideal, 0) / (len(example.tour) - 1)

    def possible_lots(self, tour: Tour) -> Array:
        """Return each lot's spread and stops. None passes its buyer, or its seller again."""
        lots: list[tuple[int, int, int]] = []
        for sold, buyer in enumerate(tour):
            for bought in range(sold):
                between = tour[bought + 1 : sold]
                is_near = len(between) < self.table.tuning.longest_carry or not bought
                if is_near and buyer not in between and tour[bought] not in between:
                    rows = self.table.rows.get((tour[bought], buyer), ())
                    lots += [(row, bought, sold) for row in rows]
        return np.array(lots, dtype=int).reshape(-1, 3).T

    def _solve(self, tour: Tour) -> Relaxed:
        table, count, (spreads, bought, sold) = self.table, len(tour), self.possible_lots(tour)
        self._pose(tour, spreads, bought, sold)
        self.highs.run()
        if self.highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return Relaxed(-np.inf, -np.inf, [], [1] * count)  # Its figures mean nothing.
        solution = self.highs.getSolution()
        duals, scus = solution.row_dual, solution.col_value
        used, lots = np.flatnonzero(np.array(scus[: len(spreads)]) > 0.5), []
        for n in used[np.argsort(-table.margin[spreads[used]], kind="stable")].tolist():
            spread = table.spreads[spreads[n]]
            lots.append(Lot(spread, bought.item(n), sold.item(n), int(scus[n] + 1e-4)))
        bound = self.highs.getObjectiveValue() * MONEY - self.problem.ship.cash
        bound += self.problem.score(self._start)
        waste = duals[0] * MONEY * self._waste * (count - 1)
        return Relaxed(bound, bound - waste, lots, duals[count + 2 : 2 * count + 2])

    def _pose(self, tour: Tour, spreads: Array, bought: Array, sold: Array) -> None:
        """Pass HiGHS the programme of these lots.

        The rows are the time, the free hold at each stop, the cash at each stop, and the quotes.
        The columns are the lots, and then the hold and the cash that each stop passes on.
        """
        table, count = self.table, len(tour) + 1
        stock, room, outlay = table.stock[spreads], table.room[spreads], table.outlay[spreads]
        quotes, rows = np.unique(np.concatenate([stock, room]), return_inverse=True)
        limits = np.concatenate([np.zeros(1 + 2 * count), table.amounts[quotes]])
        limits[0] = max(self.problem.rules.seconds - self.problem.clock.empty_tour(tour), 0)
        limits[[1, 1 + count]] = self._start.free[0], self._start.cash[0] / MONEY
        # Each lot's column has an entry for the time, two for the hold and two for the cash, and
        # one each for its stock and its room.
        index, values = np.zeros((7, len(spreads)), dtype=int), np.ones((7, len(spreads)))
        index[1:3] = 1 + bought, 1 + sold
        index[3:5], index[5:] = index[1:3] + count, 1 + 2 * count + rows.reshape(2, -1)
        values[0], values[1], values[2] = table.per_scu[spreads], bought > 0, -1
        values[3], values[4] = outlay / MONEY, -(outlay + table.margin[spreads]) / MONEY
        more_starts, more_index, more_values, more_gains = carried_over(count)
        starts = np.concatenate([np.arange(0, index.size, 7), index.size + more_starts])
        index = np.concatenate([index.ravel("F"), more_index])
        values = np.concatenate([values.ravel("F"), more_values])
        gains = np.concatenate([table.penalties[stock] / MONEY, more_gains])
        zeros, sizes = np.zeros(len(gains), dtype=int), (len(gains), len(limits), len(index))
        model: list[Any] = [*sizes, BY_COLUMN, MAXIMISE, 0, gains]
        model += [zeros, zeros + np.inf, limits - np.inf, limits]  # Bounds of columns, then rows.
        model += [starts, index, values, zeros]  # No column is an integer.
        self.highs.passModel(*model)
        self.work += 330 + 3 * len(spreads)


@cache
def carried_over(count: int) -> tuple[Array, Array, Array, Array]:
    """Return the starts, rows, values and gains of the columns that pass on the hold and the cash.

    Each links one of `count` rows to the next. The last is the final cash, which is maximised.
    """
    rows = np.delete(np.arange(1, 2 * count), count - 1)
    starts = np.cumsum([0, *[2] * len(rows), 1])
    index = np.append(np.ravel([rows, rows + 1], "F"), 2 * count)
    return starts, index, np.array([1, -1] * len(rows) + [1]), np.append(0 * rows, 1)
