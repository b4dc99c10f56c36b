"""The quickest way to share a list's cargo between the sellers that one tour passes."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from planner.solver.boxes import LARGEST_BOX, NO_BOXES
from planner.solver.clock import AUTO_LOAD_SECONDS, pile_of
from planner.solver.shopping.purchases import Demand, Problem, Split, Supply, Trip, filled

Seconds = NDArray[np.float64]  # By the number of SCU.
Loader = tuple[Supply, bool]  # A seller, and whether it auto-loads.

MOST_WORK = 100_000_000  # In sums. Timing a quantity, and trying who auto-loads, count as:
QUANTITY_WORK, CHOICE_WORK = 4_000, 20_000
TIE_SECONDS = 0.001  # About the most that a price adds to a time, so that it settles only a tie.


class OutOfWorkError(Exception):
    """The limit of work was reached before the quickest way was known."""


class LoadingSearch:
    """This search finds the quickest loading exactly, by dynamic programming over quantities.

    Once it is chosen which terminals auto-load, each good can be shared out by itself.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.work = problem, 0
        self._alone, self._together = cache(self._time_alone), cache(self._time_together)

    def cargo_along(self, terminals: Sequence[int]) -> list[Demand]:
        """Return the lines that come in boxes, each with only the sellers that a tour passes."""
        return [
            Demand(quantity, tuple(each for each in supplies if each.terminal in terminals))
            for quantity, supplies in self.problem.demands
            if supplies[0].boxes is not NO_BOXES
        ]

    def quickest(self, terminals: Sequence[int], under: float) -> Trip | None:
        """Return the trip that loads quickest along a tour, if that takes under so many seconds."""
        lines, best = self.cargo_along(terminals), None
        sellers = {each.terminal for line in lines for each in line.supplies}
        offered = sorted(sellers & self.problem.clock.auto_loaders)
        for choice in product((False, True), repeat=len(offered)):
            self._spend(CHOICE_WORK * len(lines))
            auto = {terminal for terminal, is_auto in zip(offered, choice, strict=True) if is_auto}
            loaders = {
                line: tuple((s, s.terminal in auto) for s in line.supplies) for line in lines
            }
            waits = AUTO_LOAD_SECONDS * len(auto)
            if waits + sum(self._at_least(n.quantity, loaders[n]) for n in lines) >= under:
                continue
            seconds = waits + sum(self._together(n.quantity, loaders[n])[-1] for n in lines)
            if seconds < under:
                best, under = loaders, seconds
        if best is None:
            return None
        splits = {line: self._split(line.quantity, each) for line, each in best.items()}
        return self.problem.trip_with(
            terminals, lambda *line: splits.get(Demand(*line)) or self.problem.split(*line)
        )

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise OutOfWorkError

    def _at_least(self, quantity: int, loaders: tuple[Loader, ...]) -> float:
        """Return the seconds that a good would take if its boxes could be divided."""
        a_box = self.problem.clock.seconds_a_box
        rates = (
            (min(a_box(size, is_auto) / size for size in supply.boxes.sizes), supply.stock)
            for supply, is_auto in loaders
        )
        return filled(quantity, sorted(rates))

    def _time_alone(self, quantity: int, loader: Loader) -> Seconds:
        """Return the seconds to load each share from one seller, rounded up to whole boxes."""
        (_, price, stock, boxes), is_auto = loader
        self._spend(QUANTITY_WORK * min(stock, quantity))
        a_box = self.problem.clock.seconds_a_box(1, False)
        amounts = [boxes.at_least(share) for share in range(min(stock, quantity) + 1)]
        piles = (pile_of(boxes, amount) for amount in amounts)
        seconds = np.array([pile.seconds if is_auto else pile.boxes * a_box for pile in piles])
        dearest = max(s.price for line in self.problem.demands for s in line.supplies)
        share_of_bill = np.array(amounts) * (price / max(dearest * (quantity + LARGEST_BOX), 1))
        with_price: Seconds = seconds + TIE_SECONDS * share_of_bill
        return with_price

    def _time_together(self, quantity: int, loaders: tuple[Loader, ...]) -> Seconds:
        """Return the fewest seconds to load each quantity from these sellers between them."""
        if not loaders:
            return np.zeros(1)
        parts = self._together(quantity, loaders[:-1]), self._alone(quantity, loaders[-1])
        shorter, longer = sorted(parts, key=len)
        self._spend(len(shorter) * (len(longer) + QUANTITY_WORK))
        fewest = np.full(len(shorter) + len(longer) - 1, np.inf)
        for share, seconds in enumerate(shorter):
            window = fewest[share : share + len(longer)]
            np.minimum(window, longer + seconds, out=window)
        return fewest[: quantity + 1]

    def _split(self, quantity: int, loaders: tuple[Loader, ...]) -> Split:
        """Return the shares that give the fewest seconds, by going back through the sellers."""
        amounts, rest = [], quantity
        for index, loader in reversed(list(enumerate(loaders))):
            before, own = self._together(quantity, loaders[:index]), self._alone(quantity, loader)
            shares = np.arange(max(rest - len(before) + 1, 0), min(rest + 1, len(own)))
            if share := int(shares[np.argmin(own[shares] + before[rest - shares])]):
                amounts.append((loader[0], loader[0].boxes.at_least(share)))
                rest -= share
        return Split(sum(supply.price * amount for supply, amount in amounts), tuple(amounts))
