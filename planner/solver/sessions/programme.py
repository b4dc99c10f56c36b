"""The best cargo for one order of stops if boxes could be cut: a linear programme, for HiGHS."""

from functools import cache
from itertools import accumulate
from math import inf
from typing import NamedTuple

import highspy

from planner.solver.boxes import Boxes
from planner.solver.sessions.board import ABOARD, Board, Order
from planner.solver.sessions.cargo import Tour, possible_lots
from planner.solver.sessions.sketches import Lot
from planner.solver.timing import pile_of, pile_per_scu
from planner.solver.units import PARTS

MONEY = 1000 * PARTS  # HiGHS's tolerances suit small numbers.


class Solution(NamedTuple):
    order: Order
    score: float  # About what whole boxes could score.
    wishes: list[Lot]  # Rounded down to whole boxes, the richest first.
    # What one more unit of each limit would add to the score:
    second: float
    hold: list[float]  # On leaving each stop.
    credit: list[float]  # In hand at each stop, and after the last. It is 1 or more.
    quotes: dict[int, float]


class Programme:
    def __init__(self, board: Board, example: Tour | None) -> None:
        """The example shows the time that a stop loses to small boxes and to starting auto-load."""
        self.board, self.work = board, 0
        self.highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self.highs.silent()
        self.highs.setOptionValue("presolve", "off")
        self.solve = cache(self._solve)
        self._handling = cache(self._handling_per_scu)
        self._waste = 0.0
        if example:
            ideal = board.seconds_of(example.order)
            for deal, _, _, scu in example.lots:
                ideal += scu * sum(self._handling(end, deal.boxes)[0] for end in deal[:2])
            self._waste = max(example.seconds - ideal, 0) / len(example.order)

    def _handling_per_scu(self, terminal: int, boxes: Boxes) -> tuple[float, float]:
        """Seconds and fee, in the way that a full hold would be moved."""
        board, share = self.board, pile_per_scu(boxes)
        if terminal == ABOARD:
            return 0, 0
        if board.handling(terminal, pile_of(boxes, boxes.at_most(board.brief.limits.hold))).is_auto:
            return share.seconds, share.fee
        return share.boxes * board.clock.box_seconds, 0

    def _solve(self, order: Order) -> Solution:
        board, count = self.board, len(order)
        lots = list(possible_lots(board, order))
        unsold = sum(board.penalties[i] * board.amounts[i] for i in board.aboard)
        if not lots:
            return Solution(order, -unsold, [], 0, [0] * count, [1] * (count + 1), {})
        quote_rows = self._pose(order, lots)
        self.highs.run()
        solution = self.highs.getSolution()
        wishes = [
            lot._replace(scu=lot.deal.boxes.at_most(int(scu + 1e-4)))
            for lot, scu in zip(lots, solution.col_value, strict=True)
            if scu > 0.5
        ]
        wishes.sort(key=lambda lot: -lot.deal.margin)
        duals = solution.row_dual
        return Solution(
            order,
            self.highs.getObjectiveValue() * MONEY - unsold,
            wishes,
            duals[0] * MONEY,
            [dual * MONEY for dual in duals[1 : 1 + count]],
            list(accumulate(reversed(duals[1 + count : 1 + 2 * count]), initial=1))[::-1],
            {quote: duals[row] * MONEY for quote, row in quote_rows.items()},
        )

    def _pose(self, order: Order, lots: list[Lot]) -> dict[int, int]:
        """Rows: the time, the hold and then the cash on leaving each stop, and the quotes."""
        board, count = self.board, len(order)
        hold, budget, _ = board.brief.limits
        time_left = max(board.brief.seconds - board.seconds_of(order), 0)
        limits = [max(time_left - self._waste * count, time_left / 2)]
        limits += [hold - sum(board.brief.cargo.values())] * count
        limits += [budget / MONEY] * count
        holds, purses = range(1, 1 + count), range(1 + count, 1 + 2 * count)
        quote_rows: dict[int, int] = {}
        starts, gains = [], []
        rows: list[int] = []
        values: list[float] = []
        for (seller, buyer, stock, room, price, margin, boxes), bought, sold, _ in lots:
            loading, loading_fee = self._handling(seller, boxes)
            unloading, unloading_fee = self._handling(buyer, boxes)
            net = (margin - loading_fee - unloading_fee) / MONEY
            for quote in (stock, room):
                if quote not in quote_rows:
                    quote_rows[quote] = len(limits)
                    limits.append(board.amounts[quote])
            starts.append(len(rows))
            rows += (0, quote_rows[stock], quote_rows[room], *purses[sold:])
            values += (loading + unloading, 1, 1, *[-net] * (count - sold))
            if bought == ABOARD:
                rows += holds[sold:]
                values += [-1] * (count - sold)
                net += board.penalties[stock] / MONEY
            else:
                rows += (*holds[bought:sold], *purses[bought:sold])
                values += [1] * (sold - bought) + [(price + loading_fee) / MONEY] * (sold - bought)
            gains.append(net)

        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = len(lots), len(limits)
        model.sense_, model.col_cost_ = highspy.ObjSense.kMaximize, gains
        model.col_lower_, model.col_upper_ = [0] * len(lots), [lot.scu for lot in lots]
        model.row_lower_, model.row_upper_ = [-inf] * len(limits), limits
        model.a_matrix_.start_ = [*starts, len(rows)]
        model.a_matrix_.index_, model.a_matrix_.value_ = rows, values
        self.highs.passModel(model)
        self.work += 220 + 5 * len(lots) + len(rows) // 3
        return quote_rows
