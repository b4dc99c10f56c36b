"""The most profitable load for one hold and one budget: a knapsack with two limits."""

from bisect import bisect_left
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count

from planner.solver.boxes import Boxes
from planner.solver.halves import meet
from planner.solver.relaxation import Load, Problem, Relaxation, relax

FIRST_TURN = 600
SHAVED_FROM = 500  # Narrower lists are quicker to make than to shorten.


class LoadSearch:
    """Branch and bound, in turns with `meet`, that can be put down and taken up again.

    `load` is the best so far, and none earns more than `bound`. Work is counted, not timed, so
    the same problem always gets the same answer. A unit of it is about a microsecond.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.load = [0] * len(problem.goods)
        self.profit = self.work = 0
        self._open: list[tuple[int, int, int, Relaxation]] = []
        self._serial = count(step=-1)  # Among equal bounds the newest goes first.
        self._turn = FIRST_TURN
        self._explore(self.load, [good.most for good in problem.goods], depth=0)

    @property
    def bound(self) -> int:
        return max(self.profit, -self._open[0][0]) if self._open else self.profit

    @property
    def is_solved(self) -> bool:
        return self.bound == self.profit

    def run(self, most_work: int) -> None:
        """Until it is solved, or has done about this much in all."""
        while self.work < most_work and not self.is_solved:
            self.advance(most_work - self.work)

    def advance(self, most_work: int) -> int:
        """Take one turn, longer than the last if there is work to spare. Gives the work done."""
        before, turn = self.work, max(min(self._turn, most_work // 4), 1)
        while self.work < before + turn and not self.is_solved:
            self._branch()
        if not self.is_solved and most_work > 0:
            self._meet(1 + min(self._turn // 3, most_work // 8), most_work - turn)
        self._turn *= 3
        return self.work - before

    def _relax(self, low: Load, high: Load) -> Relaxation | None:
        self.work += 30 + 8 * len(low)
        return relax(self.problem, low, high, self.profit)

    def _explore(self, low: Load, high: Load, depth: int) -> None:
        if relaxed := self._relax(low, high):
            self._consider(self._rounded(relaxed))
            heappush(self._open, (-relaxed.bound, next(self._serial), depth, relaxed))

    def _consider(self, load: Load) -> None:
        if (profit := self.problem.profit(load)) > self.profit:
            self.load, self.profit = load, profit

    def _rounded(self, relaxed: Relaxation) -> Load:
        """The point less its cut boxes, topped up with whatever fits."""
        goods, hold, budget = self.problem
        load = [good.boxes.at_most(scu) for good, scu in zip(goods, relaxed.point, strict=True)]
        hold, budget = hold - sum(load), budget - self.problem.cost(load)
        for i in sorted(range(len(goods)), key=relaxed.gains.__getitem__, reverse=True):
            price, _, most, boxes = goods[i]
            if (room := min(most - load[i], hold, budget // price)) >= boxes.step:
                more = boxes.at_most(load[i] + room) - load[i]
                load[i], hold, budget = load[i] + more, hold - more, budget - more * price
        return load

    def _narrowed(self, relaxed: Relaxation) -> tuple[Load, Load]:
        """Its range, less the quantities that forfeit too much to beat the best load."""
        allowance = relaxed.allowance(self.profit)
        low, high = relaxed.low.copy(), relaxed.high.copy()
        for i, (good, gain) in enumerate(zip(self.problem.goods, relaxed.gains, strict=True)):
            if gain > 0:
                low[i] = good.boxes.at_least(max(low[i], high[i] - allowance // gain))
            elif gain < 0:
                high[i] = good.boxes.at_most(min(high[i], low[i] + allowance // -gain))
        return low, high

    def _branch(self) -> None:
        *_, depth, relaxed = heappop(self._open)
        goods = self.problem.goods
        low, high = self._narrowed(relaxed)
        i = max(relaxed.cut, key=lambda i: goods[i].margin * goods[i].boxes.step)
        scu = relaxed.point[i]
        # Splitting at a cut box achieves nothing if a like good takes its place. So every other
        # split pins down the good that is least like the rest, until only like ones are left.
        if depth % 2:
            free = (i for i in range(len(goods)) if low[i] < high[i])
            odd = max(free, key=lambda i: abs(relaxed.gains[i]))
            if relaxed.gains[odd]:
                i, scu = odd, (low[odd] + high[odd]) // 2
        below, above = high.copy(), low.copy()
        below[i], above[i] = goods[i].boxes.at_most(scu), goods[i].boxes.at_least(scu + 1)
        self._explore(low, below, depth + 1)
        self._explore(above, high, depth + 1)

    def _meet(self, width: int, most_work: int) -> None:
        """LoadSearch the one range that spans all that are still open."""
        ranges = [self._narrowed(each) for *_, each in self._open if each.bound > self.profit]
        low = [min(column) for column in zip(*(low for low, _ in ranges), strict=True)]
        high = [max(column) for column in zip(*(high for _, high in ranges), strict=True)]
        self.work += len(ranges) * len(low) // 2
        if (relaxed := self._relax(low, high)) and width > SHAVED_FROM:
            relaxed = self._relax(*self._shaved(relaxed))
        if relaxed:
            low, high = self._narrowed(relaxed)
            relaxed = replace(relaxed, low=low, high=high)
            meeting = meet(self.problem, relaxed, self.load, self.profit, width, most_work)
            self.work += meeting.work
            self._consider(meeting.load or self.load)
            if not meeting.is_exhaustive:
                return
        self._open.clear()

    def _shaved(self, relaxed: Relaxation) -> tuple[Load, Load]:
        """Cut goods forfeit nothing, so their ranges can only be narrowed by trial."""
        low, high = self._narrowed(relaxed)

        def is_hopeless(i: int, least: int, most: int) -> bool:
            trial = low.copy(), high.copy()
            trial[0][i], trial[1][i] = least, most
            return not self._relax(*trial)

        def shave(i: int, boxes: Boxes) -> None:
            up = range(relaxed.point[i] + 1, high[i] + 1)
            n = bisect_left(up, True, key=lambda scu: is_hopeless(i, boxes.at_least(scu), high[i]))
            high[i] = boxes.at_most(up.start + n - 1)
            down = range(relaxed.point[i], low[i] - 1, -1)
            n = bisect_left(down, True, key=lambda scu: is_hopeless(i, low[i], boxes.at_most(scu)))
            low[i] = boxes.at_least(down.start - n + 1)

        for i in relaxed.cut[:2]:
            if low[i] <= high[i]:
                shave(i, self.problem.goods[i].boxes)
        return low, high
