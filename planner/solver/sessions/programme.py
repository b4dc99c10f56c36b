"""The best cargo for one tour if boxes could be cut: a linear programme, for HiGHS."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from math import inf
from typing import NamedTuple

import highspy

from planner.solver.evaluate import Itinerary
from planner.solver.model import Lot, Quote, Tour
from planner.solver.sessions.problem import Problem
from planner.solver.units import PARTS

MONEY = 1000 * PARTS  # HiGHS's tolerances suit small numbers.


class Relaxed(NamedTuple):
    """A programme's solution, with what one more unit of each limit would add to its score."""

    tour: Tour
    score: float  # About what whole boxes could score.
    lots: list[Lot]  # Rounded down to whole boxes, the richest first.
    second: float
    hold: list[float]  # On leaving each stop.
    cash: list[float]  # In hand at each stop, and after the last. It is 1 or more.
    quotes: dict[Quote, float]


def possible_lots(problem: Problem, empty: Itinerary) -> Iterator[Lot]:
    """Yield each lot at its largest. None passes its buyer, or its seller a second time."""
    tour, hold = empty.tour, problem.ship.hold
    for sold, buyer in enumerate(tour):
        sources = [] if buyer in tour[:sold] else [0]
        for bought in reversed(range(1, sold)[-problem.tuning.longest_carry :]):
            if tour[bought] == buyer:
                break
            if tour[bought] not in tour[bought + 1 : sold]:
                sources.append(bought)
        for bought in sources:
            for spread in problem.spreads.get((tour[bought], buyer), ()):
                most = min(hold, empty.left(spread.supply), empty.left(spread.demand))
                if most >= spread.boxes.step:
                    yield Lot(spread, bought, sold, most)


class Programme:
    """Solves the programme of any tour of one problem, once."""

    def __init__(self, problem: Problem, start: Itinerary, example: Itinerary | None) -> None:
        """The example shows how much time a stop loses beyond the estimate, to small boxes."""
        self.problem, self.start, self.work, self._waste = problem, start, 0, 0.0
        self.highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self.highs.silent()
        self.highs.setOptionValue("presolve", "off")
        self.solve = cache(self._solve)
        if example:
            ideal = problem.clock.empty_tour(example.tour)
            ideal += sum(lot.scu * self._handling(lot)[0] for lot in example.lots)
            self._waste = max(example.seconds - ideal, 0) / (len(example.tour) - 1)

    def _handling(self, lot: Lot) -> tuple[float, float, float]:
        """Return the estimated seconds for one SCU of a lot, the seller's fee and the buyer's."""
        (supply, demand, _, boxes), estimate = lot.spread, self.problem.clock.estimate_per_scu
        hold, time_value = self.problem.ship.hold, self.start.time_value
        loading, sellers_fee = estimate(supply.terminal, boxes, hold, time_value)
        unloading, buyers_fee = estimate(demand.terminal, boxes, hold, time_value)
        return loading + unloading, sellers_fee, buyers_fee

    def _solve(self, tour: Tour) -> Relaxed:
        empty, count = self.start.along(tour), len(tour)
        lots, unsold = list(possible_lots(self.problem, empty)), self.problem.score(empty)
        quote_rows = self._pose(empty, lots)
        self.highs.run()
        # With no lots the model is empty. Any other failure only costs the search this tour.
        if self.highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return Relaxed(tour, unsold, [], 0, [0] * count, [1] * (count + 1), {})
        solution = self.highs.getSolution()
        amounts, duals = solution.col_value, solution.row_dual
        lots = [
            Lot(spread, bought, sold, spread.boxes.at_most(int(scu + 1e-4)))
            for (spread, bought, sold, _), scu in zip(lots, amounts, strict=True)
            if scu > 0.5
        ]
        return Relaxed(
            tour,
            (self.highs.getObjectiveValue() - duals[0] * self._waste * (count - 1)) * MONEY
            + unsold,
            sorted(lots, key=lambda lot: -lot.spread.margin),
            duals[0] * MONEY,
            [dual * MONEY for dual in duals[1 : 1 + count]],
            list(accumulate(reversed(duals[1 + count : 1 + 2 * count]), initial=1))[::-1],
            {quote: duals[row] * MONEY for quote, row in quote_rows.items()},
        )

    def _pose(self, empty: Itinerary, lots: list[Lot]) -> dict[Quote, int]:
        """Give HiGHS a row for the time, each stop's hold, each stop's cash, and each quote."""
        count, time_left = len(empty.tour), max(self.problem.rules.seconds - empty.seconds, 0)
        limits = [time_left, *empty.free]
        limits += [cash / MONEY for cash in empty.cash]
        holds, purses = range(1, 1 + count), range(1 + count, 1 + 2 * count)
        quote_rows: dict[Quote, int] = {}
        starts, gains, rows, values = [], [], list[int](), list[float]()
        for lot in lots:
            (supply, demand, margin, _), bought, sold, _ = lot
            seconds, sellers_fee, buyers_fee = self._handling(lot)
            net = (margin - sellers_fee - buyers_fee) / MONEY
            for quote in (supply, demand):
                if quote not in quote_rows:
                    quote_rows[quote] = len(limits)
                    limits.append(empty.left(quote))
            starts.append(len(rows))
            rows += (0, quote_rows[supply], quote_rows[demand], *purses[sold:])
            values += (seconds, 1, 1, *[-net] * (count - sold))
            if bought:
                rows += (*holds[bought:sold], *purses[bought:sold])
                outlay = (supply.price + sellers_fee) / MONEY
                values += [1] * (sold - bought) + [outlay] * (sold - bought)
            else:
                rows += holds[sold:]
                values += [-1] * (count - sold)
                net += self.problem.penalties.get(supply, 0) / MONEY
            gains.append(net)

        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = len(lots), len(limits)
        model.sense_, model.col_cost_ = highspy.ObjSense.kMaximize, gains
        model.col_lower_, model.col_upper_ = [0] * len(lots), [lot.scu for lot in lots]
        model.row_lower_, model.row_upper_ = [-inf] * len(limits), limits
        model.a_matrix_.start_ = [*starts, len(rows)]
        model.a_matrix_.index_, model.a_matrix_.value_ = rows, values
        if self.highs.passModel(model) == highspy.HighsStatus.kError:
            raise RuntimeError("HiGHS refused a session's programme.")
        self.work += 220 + 5 * len(lots) + len(rows) // 3
        return quote_rows
