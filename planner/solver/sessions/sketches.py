"""Unfinished sessions, which grow a stop at a time.

A sketch buys in hindsight: on reaching a buyer, it goes back to the stops that had hold and cash to
spare, and buys there what sells here. So cargo stays aboard past a stop, with no guessing ahead.
Its figures are close, but not exact: `cargo` makes them so.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from planner.solver.relaxation import Good, Problem, relax
from planner.solver.sessions.board import ABOARD, START, Board, Deal, Order
from planner.solver.timing import NO_PILE, Pile, pile_of

MOST_STOPS_ABOARD = 6  # How far back a sketch looks.


class Lot(NamedTuple):
    """Boxes that are bought at one stop and sold at a later one."""

    deal: Deal
    bought: int  # The stop's place in the order, or ABOARD.
    sold: int
    scu: int


@dataclass(slots=True)
class Sketch:
    order: Order
    seconds: float
    # On leaving each stop, after the start:
    free: list[int]  # SCU.
    purse: list[int]
    loaded: list[Pile]
    lots: tuple[Lot, ...]
    left: dict[int, int]  # Of the quotes that it has drawn on.

    @classmethod
    def at_start(cls, board: Board) -> "Sketch":
        hold, budget, _ = board.brief.limits
        return cls((), 0, [hold - sum(board.brief.cargo.values())], [budget], [NO_PILE], (), {})

    @property
    def at(self) -> int:
        return self.order[-1] if self.order else START

    @property
    def cash(self) -> int:
        return self.purse[-1]

    def open_stops(self) -> Iterator[tuple[int, int, int, int]]:
        """The latest first: its place, its terminal, and the SCU and cash to spare ever since."""
        free, spare = self.free[-1], self.cash
        for place in reversed(range(len(self.order))[-MOST_STOPS_ABOARD:]):
            free, spare = min(free, self.free[place + 1]), min(spare, self.purse[place + 1])
            if free <= 0:
                return
            if self.order[place] not in self.order[place + 1 :]:
                yield place, self.order[place], free, spare


class Arrival:
    """A sketch's next stop, while what it sells there is being chosen."""

    def __init__(self, board: Board, before: Sketch, terminal: int, rate: float, deadline: float):
        self.board, self.terminal, self.rate, self.deadline = board, terminal, rate, deadline
        self.sketch = Sketch(
            (*before.order, terminal),
            before.seconds + board.hops[before.at][terminal],
            [*before.free, before.free[-1]],
            [*before.purse, before.cash],
            [*before.loaded, NO_PILE],
            before.lots,
            before.left.copy(),
        )
        self.unloaded = NO_PILE
        for deal in board.deals.get((ABOARD, terminal), ()):
            self._add(deal, ABOARD, self._in_time(deal, self._available(deal)))
        sources = [
            (max(deal.margin for deal in deals), place, deals)
            for place, seller, _, _ in before.open_stops()
            if (deals := board.deals.get((seller, terminal)))
        ]
        for _, place, deals in sorted(sources, reverse=True):
            self._buy(place, deals)

    def _available(self, deal: Deal) -> int:
        left, amounts = self.sketch.left, self.board.amounts
        stock, room = deal.stock, deal.room
        return min(left.get(stock, amounts[stock]), left.get(room, amounts[room]))

    def _in_time(self, deal: Deal, scu: int) -> int:
        per_scu = self.board.seconds_per_scu(deal)
        if per_scu:
            scu = min(scu, int((self.deadline - self.sketch.seconds) / per_scu))
        return deal.boxes.at_most(max(scu, 0))

    def _buy(self, place: int, deals: list[Deal]) -> None:
        sketch = self.sketch
        free, spare = min(sketch.free[place + 1 : -1]), min(sketch.purse[place + 1 : -1])
        if free <= 0 or spare <= 0:
            return
        goods, chosen = [], []
        for deal in deals:
            most = min(self._available(deal), free, spare // deal.price)
            if most >= deal.boxes.step:
                net = int(deal.margin - self.rate * self.board.seconds_per_scu(deal))
                if net > 0:
                    goods.append(Good(deal.price, net, most, deal.boxes))
                    chosen.append(deal)
        load = [good.most for good in goods]
        problem = Problem(goods, free, spare)
        if len(goods) > 1 and (sum(load) > free or problem.cost(load) > spare):
            relaxed = relax(problem, [0] * len(goods), load, 0)
            load = relaxed.rounded(problem) if relaxed else [0] * len(goods)
        for deal, scu in zip(chosen, load, strict=True):
            if scu:
                self._add(deal, place, self._worthwhile(deal, self._in_time(deal, scu)))

    def _worthwhile(self, deal: Deal, scu: int) -> int:
        """Less the small boxes that are not worth their time."""
        box = self.rate * self.board.seconds_per_scu(deal) * deal.boxes.sizes[0]
        least = box / deal.margin
        for size in deal.boxes.sizes[::-1]:
            if size >= least:
                return deal.boxes.at_most(scu - scu % size) if scu % size < least else scu
        return 0

    def _add(self, deal: Deal, place: int, scu: int) -> None:
        if not scu:
            return
        board, sketch, pile = self.board, self.sketch, pile_of(deal.boxes, scu)
        here = len(sketch.order) - 1
        outlay = deal.price * scu
        if place == ABOARD:
            sketch.free[-1] += scu
        else:
            was = board.handling(deal.seller, sketch.loaded[place + 1])
            sketch.loaded[place + 1] = sketch.loaded[place + 1].plus(pile)
            now = board.handling(deal.seller, sketch.loaded[place + 1])
            sketch.seconds += now.seconds - was.seconds
            outlay += now.fee - was.fee
            for leg in range(place + 1, here + 1):
                sketch.free[leg] -= scu
                sketch.purse[leg] -= outlay
        was = board.handling(deal.buyer, self.unloaded)
        self.unloaded = self.unloaded.plus(pile)
        now = board.handling(deal.buyer, self.unloaded)
        sketch.seconds += now.seconds - was.seconds
        sketch.purse[-1] += (deal.price + deal.margin) * scu - outlay - (now.fee - was.fee)
        for quote in (deal.stock, deal.room):
            sketch.left[quote] = sketch.left.get(quote, board.amounts[quote]) - scu
        sketch.lots += (Lot(deal, place, here, scu),)
