"""Meeting in the middle: list the part-loads of two halves of the goods, and match them up.

Lists of n part-loads stand for n² loads. That finds the one which spends the last credit when
goods are too much alike for bounds to tell them apart.
"""

from bisect import bisect_left, bisect_right
from operator import itemgetter
from typing import NamedTuple

from planner.solver.relaxation import Load, Problem, Relaxation

# Cost, SCU, minus the profit, forfeit, remoteness, and each good's SCU in BITS bits. A plain tuple
# for speed, laid out so that a part sorts after all that beat it.
Part = tuple[int, int, int, int, int, int]
FORFEIT, REMOTENESS, BITS = 3, 4, 32
# To stray from the centre by the price of this many of the dearest boxes is as
# unpromising as to forfeit the whole allowance.
STRAY = 128


class Meeting(NamedTuple):
    load: Load | None  # The best found.
    is_exhaustive: bool  # No load that earns more than both this and `profit` was passed over.
    work: int


class Staircase:
    """Of the parts added, the most profitable within any number of SCU."""

    def __init__(self) -> None:
        self._scus: list[int] = []
        self._parts: list[Part] = []

    def best(self, scu: int) -> Part | None:
        position = bisect_right(self._scus, scu)
        return self._parts[position - 1] if position else None

    def add(self, part: Part) -> bool:
        """False if one as small earns as much."""
        scus, parts = self._scus, self._parts
        start = end = bisect_right(scus, part[1])
        if start and parts[start - 1][2] <= part[2]:
            return False
        if start and scus[start - 1] == part[1]:
            start -= 1
        while end < len(parts) and parts[end][2] >= part[2]:
            end += 1
        scus[start:end], parts[start:end] = (part[1],), (part,)
        return True


def meet(
    problem: Problem, relaxed: Relaxation, centre: Load, profit: int, width: int, most_work: int
) -> Meeting:
    """Look for a load that earns more than `profit`, with lists of about `width` parts. If that
    is too few for all, they are those nearest to the centre."""
    allowance = relaxed.allowance(profit)
    choices, is_exhaustive = choices_around(problem, relaxed, centre, allowance, width)
    work = sum(map(len, choices))
    halves: list[list[Part]] = [[(0, 0, 0, 0, 0, 0)], [(0, 0, 0, 0, 0, 0)]]
    choices.sort(key=len)
    for turn, parts in enumerate(choices):
        half = halves[turn % 2]
        counts = partners(half, parts, FORFEIT, allowance)
        is_exhaustive &= sum(counts) <= width and work < most_work
        # Once that is lost, the last goods make up the width, which spares the work of the rest.
        share = width >> min((len(choices) - 1 - turn) // 2, 5)
        if not is_exhaustive and sum(counts) > share:
            counts = nearest_partners(half, parts, share)
        sums = [
            (cost + c, scu + s, debit + d, forfeit + f, remoteness + r, load + picked)
            for (cost, scu, debit, forfeit, remoteness, load), count in zip(
                parts, counts, strict=True
            )
            for c, s, d, f, r, picked in half[:count]
            if forfeit + f <= allowance
        ]
        halves[turn % 2] = list(filter(Staircase().add, sorted(sums)))
        work += len(sums) + len(half) // 4
    return Meeting(best_match(problem, *halves), is_exhaustive, work + sum(map(len, halves)))


def choices_around(
    problem: Problem, relaxed: Relaxation, centre: Load, allowance: int, width: int
) -> tuple[list[list[Part]], bool]:
    """Each good's quantities as parts, and whether those are all of them."""
    ranges = list(zip(problem.goods, relaxed.low, relaxed.high, relaxed.gains, strict=True))
    boxes = [good.price * good.boxes.step for good, low, high, _ in ranges if low < high]
    stray, reach = STRAY * max(boxes, default=1), 1 + width // (len(boxes) + 1)
    choices, is_all = [], True
    for index, (good, low, high, gain) in enumerate(ranges):
        middle, step = min(max(centre[index], low), high), good.boxes.step
        first, last = max(low, middle - reach * step), min(high, middle + reach * step)
        is_all &= (first, last) == (low, high)
        parts = []
        for scu in filter(good.boxes.add_up_to, range(first, last + 1, step)):
            forfeit = gain * ((high if gain > 0 else low) - scu)
            remoteness = forfeit * stray + abs(scu - middle) * good.price * (allowance + 1)
            picked = scu << BITS * index
            parts.append((good.price * scu, scu, -good.margin * scu, forfeit, remoteness, picked))
        choices.append(parts)
    return choices, is_all


def partners(half: list[Part], parts: list[Part], field: int, limit: int) -> list[int]:
    """Sort the half by a field, and count for each part how many keep their sum within a limit."""
    key = itemgetter(field)
    half.sort(key=key)
    return [bisect_right(half, limit - part[field], key=key) for part in parts]


def nearest_partners(half: list[Part], parts: list[Part], width: int) -> list[int]:
    half.sort(key=itemgetter(REMOTENESS))
    near = [part[REMOTENESS] for part in half]
    least = min(part[REMOTENESS] for part in parts)

    def counts(level: int) -> list[int]:
        return [bisect_right(near, least + level - part[REMOTENESS]) for part in parts]

    levels = sorted([*near, *(part[REMOTENESS] - least + near[0] for part in parts)])
    position = bisect_left(levels, width, hi=len(levels) - 1, key=lambda level: sum(counts(level)))
    return counts(levels[position])


def best_match(problem: Problem, left: list[Part], right: list[Part]) -> Load | None:
    """Both lists are in order of cost."""
    affordable, taken, matches = Staircase(), 0, []
    for cost, scu, debit, _, _, picked in reversed(left):
        while taken < len(right) and cost + right[taken][0] <= problem.budget:
            affordable.add(right[taken])
            taken += 1
        if other := affordable.best(problem.hold - scu):
            matches.append((debit + other[2], cost + other[0], picked + other[5]))
    if not matches:
        return None
    *_, picked = min(matches)
    return [(picked >> BITS * index) % (1 << BITS) for index in range(len(problem.goods))]
