"""What a tour buys where, and what that costs in money and in time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from math import inf
from typing import Literal, NamedTuple

from planner.solver.boxes import NO_BOXES, Boxes
from planner.solver.clock import Clock, Handling, Passage, pile_of, total_of
from planner.solver.model import START

Rank = Literal["time", "stops", "price"]

MOST_SPLITS_TRIED = 5_000  # For one good. Only sellers that lack small boxes need more than one.


class Supply(NamedTuple):
    """One terminal's stock of one good."""

    terminal: int
    price: int
    stock: int  # A quantity that whole boxes add up to.
    boxes: Boxes = NO_BOXES  # An item or a ship is in none.


class Demand(NamedTuple):
    """One line of the list. Its sellers have enough between them."""

    quantity: int
    supplies: tuple[Supply, ...]


class Purchase(NamedTuple):
    line: int  # The index of its demand.
    supply: Supply
    quantity: int


class Stop(NamedTuple):
    """One terminal of a tour."""

    terminal: int
    passage: Passage | None  # From the stop before. None if the two share a landing.
    arrives: float
    purchases: list[Purchase]
    loading: Handling
    leaves: float


class Trip(NamedTuple):
    stops: list[Stop]
    cost: int  # Of the goods, without fees.
    seconds: float


class Split(NamedTuple):
    """How much of one good to buy from each seller."""

    cost: float
    amounts: tuple[tuple[Supply, int], ...]
    is_exact: bool = True


Splitter = Callable[[int, tuple[Supply, ...]], Split]


def filled(quantity: int, stocks: Iterable[tuple[float, int]]) -> float:
    """Return the cost of taking from each stock in turn, at its cost for one, or infinity."""
    total = 0.0
    for cost, stock in stocks:
        total += cost * min(quantity, stock)
        if (quantity := quantity - stock) <= 0:
            return total
    return inf


def cheapest_split(quantity: int, supplies: Iterable[Supply]) -> Split:
    """Return the cheapest whole boxes that hold at least the quantity, by branch and bound."""
    ordered = sorted(supplies, key=lambda each: (each.price, -each.stock, -each.boxes.sizes[0]))
    best, tried = Split(inf, ()), 0

    def cost_if_loose(rest: int, first: int) -> float:
        return filled(rest, ((each.price, each.stock) for each in ordered[first:]))

    def branch(rest: int, first: int, taken: Split) -> None:
        """Try each seller from `first` on as the next to buy from, with the most first."""
        nonlocal best, tried
        for index, supply in enumerate(ordered[first:], first):
            amount = min(supply.boxes.at_least(rest), supply.stock)
            while amount and tried < MOST_SPLITS_TRIED:
                tried += 1
                cost = taken.cost + amount * supply.price
                more = Split(cost, (*taken.amounts, (supply, amount)))
                if amount >= rest:
                    best = more if cost < best.cost else best
                elif cost + cost_if_loose(rest - amount, index + 1) < best.cost:
                    branch(rest - amount, index + 1, more)
                else:
                    break
                amount = supply.boxes.at_most(amount - 1)
            if taken.cost + cost_if_loose(rest, index + 1) >= best.cost:
                return

    branch(quantity, 0, Split(0, ()))
    return best._replace(is_exact=tried < MOST_SPLITS_TRIED)


class Problem:
    """A list, its sellers and the clock. It alone works out what a tour costs."""

    def __init__(
        self,
        demands: Sequence[Demand],
        clock: Clock,
        landings: Mapping[int, int],  # For each terminal, the one that stands for its place.
        rank: Rank,
    ) -> None:
        self.demands, self.clock, self.rank = demands, clock, rank
        self.landings = {START: START, **landings}
        self.split, self.rate = cache(cheapest_split), cache(self._rate)
        self._quickest_split = cache(self._split_by_rate)
        # Auto-load has a fee, so the lowest bill is loaded by hand.
        self.time_value = 0 if rank == "price" else inf

    def trip(self, terminals: Sequence[int]) -> Trip:
        """Return the trip that buys the list along these terminals, less any it does not need.

        It buys from the cheapest sellers, unless those that load fastest make it better.
        """
        cheapest = self._purchases(set(terminals), self.split)
        trips = [self._timed(terminals, cheapest)]
        if self.rank != "price":
            quickest = self._purchases(set(terminals), self._quickest_split)
            trips += [self._timed(terminals, quickest)] if quickest != cheapest else []
        return min(trips, key=lambda trip: (self.rank == "stops" and len(trip.stops), trip.seconds))

    def trip_with(self, terminals: Sequence[int], split: Splitter) -> Trip:
        """Return the trip along these terminals that shares out each good as `split` does."""
        return self._timed(terminals, self._purchases(set(terminals), split))

    def _timed(self, terminals: Sequence[int], bought: Mapping[int, list[Purchase]]) -> Trip:
        clock = self.clock
        stops, here, seconds = [], START, 0.0
        for terminal in filter(bought.__contains__, terminals):
            passage, arrives, landing = None, seconds, self.landings[terminal]
            if landing != here:
                passage = clock.passage(here, landing)
                arrives += sum(clock.flight_and_jumps(here, landing))
                seconds += clock.hop(here, landing)
            purchases, here = sorted(bought[terminal], key=lambda each: each.line), landing
            pile = total_of(pile_of(each.supply.boxes, each.quantity) for each in purchases)
            loading = clock.best_handling(terminal, pile, self.time_value)
            seconds += loading.seconds
            stops.append(Stop(terminal, passage, arrives, purchases, loading, seconds))
        cost = sum(each.quantity * each.supply.price for stop in stops for each in stop.purchases)
        return Trip(stops, cost, seconds)

    def _purchases(self, terminals: set[int], split: Splitter) -> dict[int, list[Purchase]]:
        """Return what to buy at each terminal. An item is bought where it is cheapest."""
        bought: dict[int, list[Purchase]] = defaultdict(list)
        choices: dict[int, list[Supply]] = {}
        for line, (quantity, supplies) in enumerate(self.demands):
            passed = tuple(each for each in supplies if each.terminal in terminals)
            if all(each.boxes is NO_BOXES and each.stock >= quantity for each in passed):
                lowest = min(each.price for each in passed)
                choices[line] = [each for each in passed if each.price == lowest]
            else:
                for supply, amount in split(quantity, passed).amounts:
                    bought[supply.terminal].append(Purchase(line, supply, amount))
        # Between equal prices, a shop that is visited anyway wins, and then one that has more.
        counts = Counter(each.terminal for tied in choices.values() for each in tied)
        for line in sorted(choices, key=lambda line: len(choices[line])):
            supply = max(choices[line], key=lambda s: (s.terminal in bought, counts[s.terminal]))
            bought[supply.terminal].append(Purchase(line, supply, self.demands[line].quantity))
        return bought

    def _rate(self, supply: Supply) -> float:
        """Return the fewest seconds that one SCU can take to load here."""
        if supply.boxes is NO_BOXES:
            return 0
        may_auto_load = bool(self.time_value) and supply.terminal in self.clock.auto_loaders
        ways = product(supply.boxes.sizes, {False, may_auto_load})
        return min(self.clock.seconds_a_box(size, is_auto) / size for size, is_auto in ways)

    def _split_by_rate(self, quantity: int, supplies: tuple[Supply, ...]) -> Split:
        """Return a split that loads quickly: from the fastest loaders first, or from just one."""
        rates, dearest = sorted(set(map(self.rate, supplies))), max(s.price for s in supplies)
        weighted = {
            s._replace(price=s.price + dearest * rates.index(self.rate(s))): s for s in supplies
        }
        amounts = [(weighted[s], n) for s, n in cheapest_split(quantity, weighted).amounts]
        splits = [Split(sum(supply.price * n for supply, n in amounts), tuple(amounts))]
        # A small quantity may take fewer boxes from one seller, whatever its rate.
        splits += [cheapest_split(quantity, [each]) for each in supplies if each.stock >= quantity]
        return min(splits, key=lambda split: (self._loading_seconds(split), split.cost))

    def _loading_seconds(self, split: Split) -> float:
        piles = ((supply.terminal, pile_of(supply.boxes, n)) for supply, n in split.amounts)
        return sum(self.clock.best_handling(*each, self.time_value).seconds for each in piles)

    def least_loading(self, quantity: int, supplies: Iterable[Supply]) -> float:
        """Return seconds that loading from these sellers cannot be under, or infinity."""
        return filled(quantity, sorted((self.rate(each), each.stock) for each in supplies))

    def at_lowest_prices(self) -> list[Demand]:
        """Return demands that a tour meets only if it can buy the list for the lowest bill."""
        demands = []
        for quantity, supplies in self.demands:
            amounts = self.split(quantity, supplies).amounts
            dearest = max(supply.price for supply, _ in amounts)
            # At the dearest price that is paid, any seller with boxes of 1 does as well as another.
            alike = tuple(s for s in supplies if s.price == dearest and 1 in s.boxes.sizes)
            demands += [Demand(n, (supply,)) for supply, n in amounts if supply not in alike]
            if rest := sum(n for supply, n in amounts if supply in alike):
                demands.append(Demand(rest, alike))
        return demands
