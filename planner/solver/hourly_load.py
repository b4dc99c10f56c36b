"""The load that earns the most an hour between two terminals, after fees.

A load beats a rate if it earns more than its fees and its time are worth at that rate. With the
handling of each good charged to its margin, that is the usual knapsack, but for the waste of boxes
smaller than the largest. So the search narrows each good's range until its waste is known.

The budget must cover the seller's fee too, which is due before anything is sold.
"""

from functools import lru_cache
from math import ceil, floor
from operator import mul
from typing import NamedTuple

from planner.solver.boxes import Boxes
from planner.solver.relaxation import Load, Problem, Relaxation, relax
from planner.solver.timing import (
    AUTO_LOAD_SECONDS,
    Clock,
    Pile,
    box_pile,
    heaped,
    pile_of,
    pile_per_scu,
)

TOLERANCE = 1.008  # No load is looked for that would beat the best by less.


class Tariff(NamedTuple):
    """The problem at one rate, with auto-load at a certain number of its two ends."""

    problem: Problem  # Its prices and margins count the handling of the largest boxes.
    weights: Pile  # The worth of a box, of a second of auto-load and of its fee.
    overhead: float  # The worth of the time that does not depend on the load.

    def worth(self, pile: Pile) -> float:
        return float(sum(map(mul, self.weights, pile)))


@lru_cache(maxsize=1 << 14)
def least_waste(boxes: Boxes, low: int, high: int) -> Pile:
    """The least that a quantity in this range takes beyond its share of the largest boxes."""
    last = min(high, max(low, boxes.regular_from) + boxes.sizes[0])
    shares = pile_per_scu(boxes)
    wastes = [
        [part - scu * share for part, share in zip(pile_of(boxes, scu), shares, strict=True)]
        for scu in range(low, last + 1)
        if boxes.add_up_to(scu)
    ]
    return Pile(*map(min, zip(*wastes, strict=True)))


def least_fee(boxes: Boxes) -> int:
    """For auto-loading one SCU."""
    return floor(min(box_pile(size).fee / size for size in boxes.sizes))


class RateSearch:
    """Branch and bound. `load` is the best so far, and earns `rate` a second."""

    def __init__(
        self, problem: Problem, clock: Clock, ends: tuple[int, int], seconds: float, to_beat: float
    ) -> None:
        """`seconds` is what the trip takes with nothing to load. The load stays empty if none
        earns more than `to_beat` a second."""
        self.problem, self.clock, self.ends, self.seconds = problem, clock, ends, seconds
        self.load = [0] * len(problem.goods)
        self.rate = to_beat
        self.work = 0
        self._tariffs: dict[int, Tariff] = {}
        auto_ends = sum(end in clock.auto_loaders for end in ends)
        self._may_auto_load = auto_ends > 0
        # For each good, the least seconds that auto-load saves on one SCU.
        self._saved = [
            min((clock.box_seconds - box_pile(size).seconds) / size for size in good.boxes.sizes)
            for good in problem.goods
        ]
        most = [good.most for good in problem.goods]
        self._open = [(0, self.load, list(map(self._most_by_hand, self._saved, most)))]
        if auto_ends:
            self._open.append((auto_ends, self.load, most))

    @property
    def is_solved(self) -> bool:
        return not self._open

    def run(self, most_work: int) -> None:
        while self._open and self.work < most_work:
            self._explore(*self._open.pop())
        self._drop_idle_lines()

    def pile(self, load: Load) -> Pile:
        return heaped(map(pile_of, (good.boxes for good in self.problem.goods), load))

    def _consider(self, load: Load) -> bool:
        pile = self.pile(load)
        loading, unloading = (self.clock.handling(end, pile) for end in self.ends)
        net = self.problem.profit(load) - loading.fee - unloading.fee
        rate = net / (self.seconds + loading.seconds + unloading.seconds)
        if rate <= self.rate or self.problem.cost(load) + loading.fee > self.problem.budget:
            return False
        self.load, self.rate = load, rate
        self._tariffs.clear()
        return True

    def _drop_idle_lines(self) -> None:
        """Those that do not pay for their own fee and time, though within the tolerance."""
        goods = range(len(self.load))
        while any(self._consider(with_scu(self.load, i, 0)) for i in goods if self.load[i]):
            pass

    def _tariff(self, auto_ends: int) -> Tariff:
        if auto_ends not in self._tariffs:
            rate = self.rate * TOLERANCE
            by_hand = (2 - auto_ends) * self.clock.box_seconds
            weights = Pile(by_hand * rate, auto_ends * rate, auto_ends)
            seller_charges = auto_ends and self.ends[0] in self.clock.auto_loaders
            goods = []
            for good in self.problem.goods:
                share = pile_per_scu(good.boxes)
                margin = ceil(good.margin - sum(map(mul, weights, share)))
                price = good.price + (least_fee(good.boxes) if seller_charges else 0)
                priced = good._replace(price=price, margin=margin)
                goods.append(priced if margin > 0 else good._replace(most=0))
            hold = self.problem.hold
            if not auto_ends:
                hold = self._most_by_hand(min(self._saved), hold)
            overhead = rate * (self.seconds + auto_ends * AUTO_LOAD_SECONDS)
            problem = Problem(goods, hold, self.problem.budget)
            self._tariffs[auto_ends] = Tariff(problem, weights, overhead)
        return self._tariffs[auto_ends]

    def _is_past_hand_loading(self, low: Load) -> bool:
        """Whether this much, or any more, would be quicker by auto-load, whose fee is then due."""
        saved = sum(map(mul, self._saved, low))
        return self._may_auto_load and min(self._saved) > 0 and saved > AUTO_LOAD_SECONDS

    def _most_by_hand(self, saved: float, most: int) -> int:
        if self._may_auto_load and min(self._saved) > 0:
            return min(most, ceil(AUTO_LOAD_SECONDS / saved))
        return most

    def _explore(self, auto_ends: int, low: Load, high: Load) -> None:
        self.work += 60 + 16 * len(low)
        tariff = self._tariff(auto_ends)
        goods = tariff.problem.goods
        high = [g.boxes.at_most(min(scu, g.most)) for g, scu in zip(goods, high, strict=True)]
        if any(least > most for least, most in zip(low, high, strict=True)):
            return
        if not auto_ends and self._is_past_hand_loading(low):
            return
        wastes = list(map(tariff.worth, map(least_waste, (g.boxes for g in goods), low, high)))
        to_beat = floor(tariff.overhead + sum(wastes))
        relaxed = relax(tariff.problem, low, high, to_beat)
        if relaxed is None:
            return
        load = relaxed.rounded(tariff.problem)
        if self._consider(load):  # The higher rate may rule this range out.
            self._open.append((auto_ends, low, high))
            return
        low, high = relaxed.narrowed(tariff.problem, to_beat)
        free = [i for i in range(len(goods)) if low[i] < high[i]]
        if not free:
            if sum(low) <= self.problem.hold:
                self._consider(low)
            return
        i, scu = split(tariff, relaxed, free, wastes)
        scu = min(max(scu, low[i]), high[i] - 1)
        boxes = goods[i].boxes
        self._open.append((auto_ends, with_scu(low, i, boxes.at_least(scu + 1)), high))
        self._open.append((auto_ends, low, with_scu(high, i, boxes.at_most(scu))))


def split(
    tariff: Tariff, relaxed: Relaxation, free: list[int], wastes: list[float]
) -> tuple[int, int]:
    """The good whose bound is furthest from the truth, and the quantity to part its range at."""

    def error(i: int) -> float:
        _, margin, _, boxes = tariff.problem.goods[i]
        scu = boxes.at_most(relaxed.point[i])
        waste = tariff.worth(least_waste(boxes, scu, scu))
        return waste - wastes[i] + (margin * boxes.step if i in relaxed.cut else 0)

    i = max(free, key=error)
    scu = relaxed.point[i]
    # Just above a round quantity there is always another box to count.
    for size in tariff.problem.goods[i].boxes.sizes:
        if relaxed.low[i] <= scu - scu % size < relaxed.high[i]:
            return i, scu - scu % size
    return i, scu


def with_scu(load: Load, good: int, scu: int) -> Load:
    return [*load[:good], scu, *load[good + 1 :]]
