"""The best load between two terminals: a knapsack with two limits, by branch and bound."""

from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from math import ceil, floor, inf
from operator import mul
from typing import Protocol

from planner.solver.boxes import Boxes
from planner.solver.clock import Clock, Pile, box_pile, pile_of, pile_per_scu, total_of
from planner.solver.relaxation import Knapsack, Load, Relaxation, relax

FIRST_TURN = 600  # Work is counted, not timed. A unit of it is about a microsecond.
RATE_TOLERANCE = 1.008  # No load is looked for that would beat the best rate by less.


class Objective(Protocol):
    """What makes one load better than another."""

    knapsack: Knapsack
    work_per_good: int  # For one step of the search.

    def score(self, load: Load) -> float:
        """Return what is to be maximised, or 0 if the load cannot be paid for."""

    def relax(self, low: Load, high: Load, best: float) -> tuple[Relaxation, float] | None:
        """Return a range's relaxation and highest score, unless nothing in it beats `best`."""

    def split(self, relaxed: Relaxation, low: Load, high: Load, depth: int) -> tuple[int, int]:
        """Return a good whose range is open, and the quantity to divide that range at."""


class LoadSearch:
    """A search that can be paused. `load` is the best so far, and none scores over `bound`."""

    def __init__(self, objective: Objective) -> None:
        self.objective, goods = objective, objective.knapsack.goods
        self.load, self.score, self.work = [0] * len(goods), 0.0, 0
        self._serial = count(step=-1)  # Among equal bounds the newest range goes first.
        self._open = [(-inf, 0, 0, self.load, [good.most for good in goods])]
        self._branch()

    @property
    def bound(self) -> float:
        return max(self.score, -self._open[0][0]) if self._open else self.score

    @property
    def is_solved(self) -> bool:
        return self.bound == self.score

    def run(self, more_work: int) -> None:
        """Go on until the search is solved, or has done about this much more work."""
        limit = self.work + more_work
        while self.work < limit and not self.is_solved:
            self._branch()
        # A tolerance can leave in a line that does not pay for itself.
        lines = range(len(self.load))
        while any(self._consider(with_scu(self.load, i, 0)) for i in lines if self.load[i]):
            pass

    def _consider(self, load: Load) -> bool:
        if (score := self.objective.score(load)) <= self.score:
            return False
        self.load, self.score = load, score
        return True

    def _branch(self) -> None:
        *_, depth, low, high = heappop(self._open)
        while True:  # A better load may rule out this whole range.
            self.work += self.objective.work_per_good * (4 + len(low))
            if (found := self.objective.relax(low, high, self.score)) is None:
                return
            relaxed, bound = found
            if not self._consider(relaxed.rounded()):
                break
        low, high = relaxed.narrowed()
        if low == high:
            if sum(low) <= self.objective.knapsack.hold:
                self._consider(low)
            return
        i, scu = self.objective.split(relaxed, low, high, depth)
        boxes, scu = relaxed.knapsack.goods[i].boxes, min(max(scu, low[i]), high[i] - 1)
        above = with_scu(low, i, boxes.at_least(scu + 1)), high
        below = low, with_scu(high, i, boxes.at_most(scu))
        for part in (below, above):
            heappush(self._open, (-bound, next(self._serial), depth + 1, *part))


class MostProfit:
    """The objective of the highest profit, with no regard to time."""

    work_per_good = 8

    def __init__(self, knapsack: Knapsack) -> None:
        self.knapsack = knapsack

    def score(self, load: Load) -> float:
        return self.knapsack.profit(load) if self.knapsack.cost(load) <= self.knapsack.cash else 0

    def relax(self, low: Load, high: Load, best: float) -> tuple[Relaxation, float] | None:
        relaxed = relax(self.knapsack, low, high, int(best))
        return (relaxed, relaxed.bound) if relaxed else None

    def split(self, relaxed: Relaxation, low: Load, high: Load, depth: int) -> tuple[int, int]:
        goods, free = self.knapsack.goods, [i for i in range(len(low)) if low[i] < high[i]]
        # Splitting at a cut box achieves nothing if a like good takes its place. So every other
        # split pins down the good that is least like the rest, until only like ones are left.
        odd = max(free, key=lambda i: abs(relaxed.gains[i]))
        if depth % 2 and relaxed.gains[odd]:
            return odd, (low[odd] + high[odd]) // 2
        i = max(free, key=lambda i: (i in relaxed.cut, goods[i].margin * goods[i].boxes.step))
        return i, relaxed.point[i]


class BestRate:
    """The objective of the highest profit a second after fees, for one way to load and unload.

    A load beats a rate if it earns more than its fees and its time are worth at that rate. With
    each good's handling charged to its margin, that is the usual knapsack, but for the waste of
    boxes smaller than the largest. So the search narrows each good's range until that is known.
    """

    work_per_good = 16

    def __init__(
        self, knapsack: Knapsack, clock: Clock, empty_trip: float, is_auto: tuple[bool, bool]
    ) -> None:
        self.knapsack, self.clock, self.is_auto = knapsack, clock, is_auto
        self._empty_trip, self._rate = empty_trip, -1.0
        self._least_seconds = self._costs(Pile())[0]

    def _costs(self, pile: Pile) -> tuple[float, float, float]:
        """Return the whole trip's seconds, the seller's fee and the buyer's."""
        on, off = (self.clock.handling(pile, is_auto) for is_auto in self.is_auto)
        return self._empty_trip + on.seconds + off.seconds, on.fee, off.fee

    def score(self, load: Load) -> float:
        pile = total_of(map(pile_of, (good.boxes for good in self.knapsack.goods), load))
        seconds, sellers_fee, buyers_fee = self._costs(pile)
        if self.knapsack.cost(load) + sellers_fee > self.knapsack.cash:
            return 0
        return (self.knapsack.profit(load) - sellers_fee - buyers_fee) / seconds

    def _charge_at(self, rate: float) -> None:
        """Work out what each part of a pile is worth at this rate, and charge the goods that."""
        self._rate, self._weights, goods = rate, [], []
        for unit in (Pile(1, 0, 0), Pile(0, 1, 0), Pile(0, 0, 1)):
            seconds, *fees = self._costs(unit)
            self._weights.append(rate * (seconds - self._least_seconds) + sum(fees))
        for good in self.knapsack.goods:
            margin = ceil(good.margin - self._worth(pile_per_scu(good.boxes)))
            price = good.price + (least_fee(good.boxes) if self.is_auto[0] else 0)
            goods.append(good._replace(price=price, margin=max(margin, 1)))
            if margin <= 0:
                goods[-1] = goods[-1]._replace(most=0)
        self._charged = self.knapsack._replace(goods=goods)

    def _worth(self, pile: Pile) -> float:
        return float(sum(map(mul, self._weights, pile)))

    def relax(self, low: Load, high: Load, best: float) -> tuple[Relaxation, float] | None:
        if self._rate != best * RATE_TOLERANCE:
            self._charge_at(best * RATE_TOLERANCE)
        goods = self._charged.goods
        high = [min(scu, good.most) for good, scu in zip(goods, high, strict=True)]
        waste = total_of(map(least_waste, (good.boxes for good in goods), low, high))
        to_beat = floor(self._rate * self._least_seconds + self._worth(waste))
        if (relaxed := relax(self._charged, low, high, to_beat)) is None:
            return None
        return (relaxed, self._rate + (relaxed.bound - to_beat) / self._least_seconds)

    def split(self, relaxed: Relaxation, low: Load, high: Load, depth: int) -> tuple[int, int]:
        def error(i: int) -> float:
            _, margin, _, boxes = self._charged.goods[i]
            scu = boxes.at_most(relaxed.point[i])
            waste, counted = least_waste(boxes, scu, scu), least_waste(boxes, low[i], high[i])
            cut = margin * boxes.step if i in relaxed.cut else 0
            return self._worth(waste) - self._worth(counted) + cut

        i = max((i for i in range(len(low)) if low[i] < high[i]), key=error)
        scu = relaxed.point[i]
        # Just above a round quantity there is always another box to count.
        rounds = (scu - scu % size for size in self._charged.goods[i].boxes.sizes)
        return i, next((each for each in rounds if low[i] <= each < high[i]), scu)


@lru_cache(maxsize=1 << 14)
def least_waste(boxes: Boxes, low: int, high: int) -> Pile:
    """Return the least that a quantity in this range takes beyond its share of largest boxes."""
    last = min(high, max(low, boxes.regular_from) + boxes.sizes[0])
    shares = pile_per_scu(boxes)
    wastes = [
        [part - scu * share for part, share in zip(pile_of(boxes, scu), shares, strict=True)]
        for scu in range(low, last + 1)
        if boxes.add_up_to(scu)
    ]
    return Pile(*map(min, zip(*wastes, strict=True)))


@lru_cache(maxsize=256)
def least_fee(boxes: Boxes) -> int:
    """Return the least that it can cost to auto-load one SCU."""
    return floor(min(box_pile(size).fee / size for size in boxes.sizes))


def with_scu(load: Load, good: int, scu: int) -> Load:
    return [*load[:good], scu, *load[good + 1 :]]
