"""The calls that a tour chooses from, and lower bounds on the score of finishing one.

A score is in milliseconds. Where stops are ranked, each terminal adds more than any tour takes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.solver.boxes import NO_BOXES
from planner.solver.model import START
from planner.solver.shopping.purchases import Demand, Problem

Integers = NDArray[np.int64]

TERMINAL_SCORE = 1 << 44
NO_WAY = 1 << 56
MOST_TABLES, MOST_COVERS_IN_A_TABLE = 3, 15
LEAST_PENALTY = 30_000  # A smaller one is not worth a cover.
MOST_CELLS, MOST_SUMS = 4_000_000, 200_000_000  # The memory and the work of one table.


class Cover(NamedTuple):
    """A cover is calls that a tour must visit one of, or else take `penalty` longer to load.

    The penalty is a lower bound.
    """

    calls: frozenset[int]
    penalty: int = NO_WAY


def score_of(seconds: float) -> int:
    return round(seconds * 1000) if seconds < inf else NO_WAY


class Network:
    """The calls, and the score of going from one to another.

    A call is all the shops of a place, or a single terminal where stops are ranked.
    """

    def __init__(self, problem: Problem, demands: Sequence[Demand]) -> None:
        clock, counts_stops = problem.clock, problem.rank == "stops"
        self.terminal_score = TERMINAL_SCORE if counts_stops else 0
        grouped = defaultdict(list)
        for terminal in sorted({each.terminal for line in demands for each in line.supplies}):
            grouped[terminal if counts_stops else problem.landings[terminal]].append(terminal)
        self.calls = list(grouped.values())
        call_of = {terminal: call for call, each in enumerate(self.calls) for terminal in each}

        self.wanted = np.array([line.quantity for line in demands])
        self.stock = np.zeros((len(self.calls), len(demands)), np.int64)  # By call and line.
        self.rate = np.full(self.stock.shape, inf)  # Of loading, likewise.
        for line, (quantity, supplies) in enumerate(demands):
            for supply in supplies:
                cell = call_of[supply.terminal], line
                self.rate[cell] = min(self.rate[cell], problem.rate(supply))
                self.stock[cell] += min(supply.stock, quantity)
        is_boxed = np.array([line.supplies[0].boxes is not NO_BOXES for line in demands])
        self.sells_boxes = self.stock[:, is_boxed].sum(axis=1) > 0
        # If no terminal sells both cargo and items, the terminals that each needs add up.
        sells_both = self.sells_boxes & self.stock[:, ~is_boxed].any(axis=1)
        self.counts_apart = counts_stops and not sells_both.any()
        self.least_loading = score_of(sum(problem.least_loading(*line) for line in demands))
        self._fast_loaders = [
            cover for line in demands for cover in fast_loaders(problem, line, call_of)
        ]

        # Flights are between positions, of which there are fewer than landings. START is first.
        landing_at = [problem.landings[terminals[0]] for terminals in self.calls]
        landings = list(dict.fromkeys([START, *landing_at]))
        standing_for = {clock.sites[each].position: each for each in landings}
        positions, ends = list(standing_for), standing_for.values()
        self.landing = np.array([landings.index(each) for each in landing_at])  # By call.
        self.position = np.array([positions.index(clock.sites[n].position) for n in landings])
        self.stop = np.array([0, *(score_of(clock.stop(each)) for each in landings[1:])])
        self.flight = np.array(
            [[score_of(sum(clock.flight_and_jumps(a, b))) for b in ends] for a in ends]
        )
        hops = self.flight[np.ix_(self.position, self.position)] + self.stop
        np.fill_diagonal(hops, 0)
        self.step: Integers = hops[:, self.landing] + self.terminal_score  # By landing and call.

    def covers(self) -> list[Cover]:
        """Return the covers, with those that must be met and are hardest to reach first."""
        found = {cover for line in range(len(self.wanted)) for cover in self._covers_for(line)}
        needed = [cover for cover in found if not any(other < cover for other in found)]
        needed.sort(key=lambda calls: (-self.step[0, list(calls)].min(), len(calls), sorted(calls)))
        optional = (c for c in self._fast_loaders if not any(each <= c.calls for each in needed))
        return [*map(Cover, needed), *sorted(optional, key=lambda cover: -cover.penalty)]

    def _covers_for(self, line: int) -> Iterator[frozenset[int]]:
        """Yield the sellers that remain when some that lack the stock between them are left out."""
        stock, wanted = self.stock[:, line], self.wanted[line]
        sellers = np.flatnonzero(stock)
        yield from (
            frozenset([int(call)]) for call in sellers if stock.sum() - stock[call] < wanted
        )
        for order in (
            stock[sellers],
            *(self.step[n, sellers] for n in {0, *self.landing[sellers]}),
        ):
            cover, left_out = set(), 0
            for call in sellers[np.argsort(order, kind="stable")]:
                if left_out + stock[call] < wanted:
                    left_out += stock[call]
                else:
                    cover.add(call)
            yield frozenset(cover)


def fast_loaders(problem: Problem, line: Demand, call_of: dict[int, int]) -> Iterator[Cover]:
    """Yield ever more of a line's sellers, fastest first, with what doing without them adds."""
    before = problem.least_loading(*line)
    for rate in sorted(set(map(problem.rate, line.supplies))):
        slower = [each for each in line.supplies if problem.rate(each) > rate]
        without = problem.least_loading(line.quantity, slower)
        if (penalty := score_of(without - before)) >= LEAST_PENALTY:
            if slower:
                calls = (call_of[each.terminal] for each in line.supplies if each not in slower)
                yield Cover(frozenset(calls), penalty)
            if (before := without) == inf:
                return


class CoverTable:
    """The lowest score that visits any subset of a few covers, from any landing.

    This is Held and Karp's dynamic programme, over covers in place of cities.
    """

    def __init__(self, network: Network, covers: Sequence[Cover]) -> None:
        self.covers = covers
        self.is_for_cargo = bool(network.sells_boxes[min(covers[0].calls)])
        self.all_covers = (1 << len(covers)) - 1
        self.met_by = np.zeros(len(network.calls), np.int64)  # A bit for each cover, by call.
        for bit, cover in enumerate(covers):
            self.met_by[list(cover.calls)] |= 1 << bit
        self.scores = np.full((len(network.position), self.all_covers + 1), NO_WAY)
        self.scores[:, 0] = 0
        subsets = np.arange(self.all_covers + 1)
        sizes = sum((subsets >> bit) & 1 for bit in range(len(covers)))
        for size in range(1, len(covers) + 1):
            self._fill(network, subsets[sizes == size])

    def _fill(self, network: Network, subsets: Integers) -> None:
        """Fill in subsets of one size. A call that meets none of a subset still reads NO_WAY."""
        landed = np.full((len(network.position), len(subsets)), NO_WAY)
        for call in np.flatnonzero(self.met_by):
            landing = network.landing[call]
            rest = self.scores[landing, subsets & ~self.met_by[call]]
            np.minimum(landed[landing], rest + network.terminal_score, out=landed[landing])
        flying = np.full((len(subsets), len(network.flight)), NO_WAY)  # By subset and position.
        useful = np.unique(network.landing[self.met_by > 0])
        for position in np.unique(network.position[useful]):
            here = useful[network.position[useful] == position]
            arrived = (landed[here] + network.stop[here, None]).min(axis=0)
            met = np.flatnonzero(arrived < NO_WAY)
            flying[met] = np.minimum(flying[met], arrived[met, None] + network.flight[:, position])
        scores = np.minimum(landed, flying.T[network.position])
        for bit, cover in enumerate(self.covers):
            if cover.penalty < NO_WAY:
                np.minimum(
                    scores, self.scores[:, subsets & ~(1 << bit)] + cover.penalty, out=scores
                )
        self.scores[:, subsets] = scores


def cover_tables(network: Network) -> list[CoverTable]:
    """Return the tables, which are apart for cargo and for items if their terminals add up."""
    groups = defaultdict(list)
    for cover in network.covers():
        groups[network.counts_apart and network.sells_boxes[min(cover.calls)]].append(cover)
    return [table for covers in groups.values() for table in tables_for(network, covers)]


def tables_for(network: Network, covers: list[Cover]) -> list[CoverTable]:
    """Return tables for as many covers as fit. One that holds them all gives exact bounds."""
    subsets = min(MOST_CELLS // len(network.position), MOST_SUMS // network.flight.size)
    size = min(max(subsets.bit_length() - 1, 1), MOST_COVERS_IN_A_TABLE)
    if sum(cover.penalty == NO_WAY for cover in covers) <= size:
        return [CoverTable(network, covers[:size])]
    size = max(size - 1, 1)  # Several tables share about the work of one.
    starts = range(0, len(covers), size)[:MOST_TABLES]
    # A last table that is short is filled up with the hardest covers.
    return [CoverTable(network, (covers * 2)[start : start + size]) for start in starts]


class SplitBound:
    """A lower bound for a line that may take several sellers, from how many it still takes."""

    def __init__(self, network: Network, line: int) -> None:
        sellers = np.flatnonzero(network.stock[:, line])
        self.line = line
        self.most_from = np.cumsum([0, *np.sort(network.stock[sellers, line])[::-1]])
        # The lowest score of visiting that many sellers from each call, never twice in a row.
        steps = network.step[np.ix_(network.landing, sellers)]
        steps[sellers, np.arange(len(sellers))] = NO_WAY
        scores = [np.zeros(len(network.calls), np.int64)]
        for _ in range(np.searchsorted(self.most_from, network.wanted[line])):
            scores.append(np.minimum((steps + scores[-1][sellers]).min(axis=1), NO_WAY))
        self.scores = np.array(scores)

    def after_each_call(self, lacking: Integers) -> Integers:
        """Return the bounds for what is lacking, which is given by tour and then by call."""
        sellers = np.searchsorted(self.most_from, lacking)
        bounds: Integers = self.scores[sellers, np.arange(lacking.shape[1])]
        return bounds
