"""The best load if boxes could be cut, which no load of whole boxes can beat."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd
from operator import gt, mul
from typing import NamedTuple

from planner.solver.boxes import Boxes, round_up

Load = list[int]  # SCU of each good.


class Good(NamedTuple):
    """One kind of cargo that a knapsack may hold."""

    price: int  # Of one SCU, and above 0.
    margin: int  # Likewise.
    most: int  # In SCU.
    boxes: Boxes


class Knapsack(NamedTuple):
    """The goods that could be carried on one haul, and the two limits on them."""

    goods: Sequence[Good]
    hold: int
    cash: int

    def cost(self, load: Load) -> int:
        return sum(good.price * scu for good, scu in zip(self.goods, load, strict=True))

    def profit(self, load: Load) -> int:
        return sum(good.margin * scu for good, scu in zip(self.goods, load, strict=True))


@dataclass(slots=True)
class Relaxation:
    """What is known of the loads between `low` and `high` that earn more than `to_beat`."""

    knapsack: Knapsack
    low: Load
    high: Load
    to_beat: int
    bound: int  # None of them earns more.
    point: Load  # The best load of cut boxes, rounded down to whole SCU.
    cut: list[int]  # The goods that it holds a cut box of.
    # The rest count in 1/scale, which keeps them whole.
    scale: int
    value: int  # The profit at the point.
    # What one more SCU of each good earns beyond the worth of the room and money that it takes.
    # Each SCU below `high` of a good with a gain, or above `low` of one with a loss, forfeits it.
    gains: list[int]

    def rounded(self) -> Load:
        """Return the point less its cut boxes, topped up with whatever fits."""
        goods, hold, cash = self.knapsack
        load = [good.boxes.at_most(scu) for good, scu in zip(goods, self.point, strict=True)]
        hold, cash = hold - sum(load), cash - self.knapsack.cost(load)
        for i in sorted(range(len(goods)), key=self.gains.__getitem__, reverse=True):
            price, _, most, boxes = goods[i]
            room = min(most - load[i], hold, cash // price)
            if room >= boxes.step:
                more = boxes.at_most(load[i] + room) - load[i]
                load[i], hold, cash = load[i] + more, hold - more, cash - more * price
        return load

    def narrowed(self) -> tuple[Load, Load]:
        """Return the range, less the quantities that forfeit too much to earn over `to_beat`."""
        allowance = self.value - (self.to_beat + 1) * self.scale
        low, high = self.low.copy(), self.high.copy()
        for i, (good, gain) in enumerate(zip(self.knapsack.goods, self.gains, strict=True)):
            if gain > 0:
                low[i] = good.boxes.at_least(max(low[i], high[i] - allowance // gain))
            elif gain < 0:
                high[i] = good.boxes.at_most(min(high[i], low[i] + allowance // -gain))
        return low, high


def relax(knapsack: Knapsack, low: Load, high: Load, to_beat: int) -> Relaxation | None:
    """Return the relaxation of a range of loads, or None if none earns more than `to_beat`."""
    goods = knapsack.goods
    hold, cash = knapsack.hold - sum(low), knapsack.cash - knapsack.cost(low)
    if hold < 0 or cash < 0 or any(map(gt, low, high)):
        return None
    high = [
        good.boxes.at_most(min(most, least + hold, least + cash // good.price))
        for good, least, most in zip(goods, low, high, strict=True)
    ]
    spans = [most - least for least, most in zip(low, high, strict=True)]
    prices, margins = [good.price for good in goods], [good.margin for good in goods]
    steps = [good.boxes.step if span else 0 for good, span in zip(goods, spans, strict=True)]

    # The limits are first drawn in to what whole boxes can reach. Otherwise a bound that is out
    # of reach by one odd SCU or credit would leave every load of like goods to be tried.
    base, step = knapsack.profit(low), gcd(*steps) or 1
    cash -= cash % (gcd(*map(mul, steps, prices)) or 1)
    most = min(hold, scu_within(cash, sorted(zip(prices, spans, strict=True))))
    richest_first = sorted(zip(margins, spans, strict=True), reverse=True)
    least = 0  # The fewest SCU that could earn more than `to_beat`.
    if to_beat >= base:
        least = scu_within(to_beat - base, richest_first) + 1
    totals = range(round_up(least, step), most - most % step + 1)
    if not totals:
        return None

    gains, scale, within, beyond = solve_dual(prices, margins, spans, totals, cash)
    # The best load is the blend of the two that spends the cash, counted in 1/whole SCU.
    spent = sum(map(mul, prices, within))
    whole = sum(map(mul, prices, beyond)) - spent or 1
    mix = [a * whole + (b - a) * (cash - spent) for a, b in zip(within, beyond, strict=True)]
    point = [least + share // whole for least, share in zip(low, mix, strict=True)]
    cut = [i for i, g in enumerate(goods) if mix[i] % whole or not g.boxes.add_up_to(point[i])]
    value = sum(map(mul, margins, mix)) * scale // whole
    grain = gcd(*map(mul, steps, margins)) or 1
    bound = base + value // scale // grain * grain  # Whole boxes earn a multiple of the grain.
    if bound <= to_beat:
        return None
    return Relaxation(
        knapsack, low, high, to_beat, bound, point, cut, scale, base * scale + value, gains
    )


def scu_within(money: int, goods: list[tuple[int, int]]) -> int:
    """Return the most SCU that this money covers, taking (money per SCU, SCU) pairs in order."""
    total = 0
    for rate, span in goods:
        if rate * span > money:
            return total + money // rate
        total += span
        money -= rate * span
    return total


def solve_dual(
    prices: list[int], margins: list[int], spans: Load, totals: range, cash: int
) -> tuple[list[int], int, Load, Load]:
    """Find the interest on money at which the best way to fill the hold just spends the cash.

    Return the gains, their scale, and two loads that are best at that rate: one within the cash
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
        if cost <= cash and not overspent:
            return [worth - rent for worth in worths], scale, load, load
        if overspent and (profit - earned) * scale == (cost - spent) * interest:
            return [worth - rent for worth in worths], scale, within, beyond
        if cost <= cash:
            within, spent, earned = load, cost, profit
        else:
            beyond, overspent, overearned = load, cost, profit
        interest, scale = overearned - earned, overspent - spent


def fill(worths: list[int], spans: Load, totals: range) -> tuple[Load, int]:
    """Return the most valuable load whose SCU is among the totals, and what an SCU of room adds."""
    wanted = sum(span for worth, span in zip(worths, spans, strict=True) if worth > 0)
    load, total = [0] * len(spans), min(max(wanted, totals[0]), totals[-1])
    room = total
    for i in sorted(range(len(spans)), key=worths.__getitem__, reverse=True):
        load[i] = min(spans[i], room)
        room -= load[i]
        if not room and spans[i]:
            break
    return load, 0 if total == wanted else worths[i]
