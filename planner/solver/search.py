"""The most profitable load for one hold and one budget: a knapsack with two limits."""

from heapq import heappop, heappush
from itertools import count

from planner.solver.relaxation import Load, Problem, Relaxation, relax

FIRST_TURN = 600


class LoadSearch:
    """Branch and bound that can be put down and taken up again.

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
        before, turn = self.work, max(min(self._turn, most_work), 1)
        while self.work < before + turn and not self.is_solved:
            self._branch()
        self._turn *= 3
        return self.work - before

    def _explore(self, low: Load, high: Load, depth: int) -> None:
        self.work += 30 + 8 * len(low)
        if relaxed := relax(self.problem, low, high, self.profit):
            self._consider(relaxed.rounded(self.problem))
            heappush(self._open, (-relaxed.bound, next(self._serial), depth, relaxed))

    def _consider(self, load: Load) -> None:
        if (profit := self.problem.profit(load)) > self.profit:
            self.load, self.profit = load, profit

    def _branch(self) -> None:
        *_, depth, relaxed = heappop(self._open)
        goods = self.problem.goods
        low, high = relaxed.narrowed(self.problem, self.profit)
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
