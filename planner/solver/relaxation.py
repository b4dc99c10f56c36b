"""The best load if boxes could be cut, which no load of whole boxes can beat."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd
from operator import gt, mul
from typing import NamedTuple

from planner.solver.boxes import Boxes, round_up

Load = list[int]  # SCU of each good.


class Good(NamedTuple):
    price: int  # Of one SCU, and above 0.
    margin: int  # Likewise.
    most: int  # In SCU.
    boxes: Boxes


class Problem(NamedTuple):
    goods: Sequence[Good]
    hold: int
    budget: int

    def cost(self, load: Load) -> int:
        return sum(good.price * scu for good, scu in zip(self.goods, load, strict=True))

    def profit(self, load: Load) -> int:
        return sum(good.margin * scu for good, scu in zip(self.goods, load, strict=True))


@dataclass(slots=True)
class Relaxation:
    """What can be said of the better loads with between `low` and `high` SCU of each good."""

    low: Load
    high: Load
    bound: int  # None of them earns more.
    point: Load  # The best load of cut boxes, rounded down to whole SCU.
    cut: list[int]  # The goods that it holds a cut box of.
    # The rest count in 1/scale, which keeps them whole.
    scale: int
    value: int  # The profit at the point.
    # What one more SCU of each good earns beyond the worth of the room and money that it takes.
    # Each SCU below `high` of a good with a gain, or above `low` of one with a loss, forfeits it.
    gains: list[int]

    def rounded(self, problem: Problem) -> Load:
        """The point less its cut boxes, topped up with whatever fits."""
        goods, hold, budget = problem
        load = [good.boxes.at_most(scu) for good, scu in zip(goods, self.point, strict=True)]
        hold, budget = hold - sum(load), budget - problem.cost(load)
        for i in sorted(range(len(goods)), key=self.gains.__getitem__, reverse=True):
            price, _, most, boxes = goods[i]
            room = min(most - load[i], hold, budget // price)
            if room >= boxes.step:
                more = boxes.at_most(load[i] + room) - load[i]
                load[i], hold, budget = load[i] + more, hold - more, budget - more * price
        return load

    def narrowed(self, problem: Problem, to_beat: int) -> tuple[Load, Load]:
        """Its range, less the quantities that forfeit too much to earn more than `to_beat`."""
        allowance = self.value - (to_beat + 1) * self.scale
        low, high = self.low.copy(), self.high.copy()
        for i, (good, gain) in enumerate(zip(problem.goods, self.gains, strict=True)):
            if gain > 0:
                low[i] = good.boxes.at_least(max(low[i], high[i] - allowance // gain))
            elif gain < 0:
                high[i] = good.boxes.at_most(min(high[i], low[i] + allowance // -gain))
        return low, high


def relax(problem: Problem, low: Load, high: Load, to_beat: int) -> Relaxation | None:
    """None if no load between the two earns more than `to_beat`."""
    goods = problem.goods
    hold, budget = problem.hold - sum(low), problem.budget - problem.cost(low)
    if hold < 0 or budget < 0 or any(map(gt, low, high)):
        return None
    high = [
        good.boxes.at_most(min(most, least + hold, least + budget // good.price))
        for good, least, most in zip(goods, low, high, strict=True)
    ]
    spans = [most - least for least, most in zip(low, high, strict=True)]
    prices, margins = [good.price for good in goods], [good.margin for good in goods]
    steps = [good.boxes.step if span else 0 for good, span in zip(goods, spans, strict=True)]

    # The limits are first drawn in to what whole boxes can reach. Otherwise a bound that is out
    # of reach by one odd SCU or credit would leave every load of like goods to be tried.
    base, step = problem.profit(low), gcd(*steps) or 1
    budget -= budget % (gcd(*map(mul, steps, prices)) or 1)
    most = min(hold, scu_within(budget, sorted(zip(prices, spans, strict=True))))
    richest_first = sorted(zip(margins, spans, strict=True), reverse=True)
    least = 0  # The fewest SCU that could earn more than `to_beat`.
    if to_beat >= base:
        least = scu_within(to_beat - base, richest_first) + 1
    totals = range(round_up(least, step), most - most % step + 1)
    if not totals:
        return None

    gains, scale, within, beyond = price_the_limits(prices, margins, spans, totals, budget)
    # The best load is the blend of the two that spends the budget, counted in 1/whole SCU.
    spent = sum(map(mul, prices, within))
    whole = sum(map(mul, prices, beyond)) - spent or 1
    mix = [a * whole + (b - a) * (budget - spent) for a, b in zip(within, beyond, strict=True)]
    point = [least + share // whole for least, share in zip(low, mix, strict=True)]
    cut = [i for i, g in enumerate(goods) if mix[i] % whole or not g.boxes.add_up_to(point[i])]
    value = sum(map(mul, margins, mix)) * scale // whole
    grain = gcd(*map(mul, steps, margins)) or 1
    bound = base + value // scale // grain * grain  # Whole boxes earn a multiple of the grain.
    if bound <= to_beat:
        return None
    return Relaxation(low, high, bound, point, cut, scale, base * scale + value, gains)


def scu_within(money: int, goods: list[tuple[int, int]]) -> int:
    """The most SCU that come to no more than this, from (money per SCU, SCU) taken in order."""
    total = 0
    for rate, span in goods:
        if rate * span > money:
            return total + money // rate
        total += span
        money -= rate * span
    return total


def price_the_limits(
    prices: list[int], margins: list[int], spans: Load, totals: range, budget: int
) -> tuple[list[int], int, Load, Load]:
    """Charge interest on money, at the rate where the best way to fill the hold crosses the budget.

    Gives the gains, their scale, and two loads that are best at that rate: one within the budget
    and one beyond it, or the same twice if money is no limit. This is Newton's method on the
    linear programme's dual, in whole numbers.
    """
    within, _ = fill([-price for price in prices], spans, totals)
    spent, earned = sum(map(mul, prices, within)), sum(map(mul, margins, within))
    beyond, overspent, overearned = within, 0, 0
    interest, scale = 0, 1
    while True:
        worths = [m * scale - p * interest for p, m in zip(prices, margins, strict=True)]
        load, rent = fill(worths, spans, totals)
        cost, profit = sum(map(mul, prices, load)), sum(map(mul, margins, load))
        if cost <= budget and not overspent:
            return [worth - rent for worth in worths], scale, load, load
        if overspent and (profit - earned) * scale == (cost - spent) * interest:
            return [worth - rent for worth in worths], scale, within, beyond
        if cost <= budget:
            within, spent, earned = load, cost, profit
        else:
            beyond, overspent, overearned = load, cost, profit
        interest, scale = overearned - earned, overspent - spent


def fill(worths: list[int], spans: Load, totals: range) -> tuple[Load, int]:
    """The worthiest load whose SCU come to one of the totals, and the worth of its room per SCU."""
    wanted = sum(span for worth, span in zip(worths, spans, strict=True) if worth > 0)
    load, total = [0] * len(spans), min(max(wanted, totals[0]), totals[-1])
    room = total
    for i in sorted(range(len(spans)), key=worths.__getitem__, reverse=True):
        load[i] = min(spans[i], room)
        room -= load[i]
        if not room and spans[i]:
            break
    return load, 0 if total == wanted else worths[i]
