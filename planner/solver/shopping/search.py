"""A beam search over tours, which widens until its best is proven or its work is used up."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.solver.shopping.bounds import (
    NO_WAY,
    TERMINAL_SCORE,
    Integers,
    Network,
    SplitBound,
    cover_tables,
    score_of,
)
from planner.solver.shopping.loading import LoadingSearch, OutOfWorkError
from planner.solver.shopping.purchases import Problem, Trip

WIDTHS = (4, 64, 512, 4096)
TIE_WIDTH = 512  # No wider beam is tried just to choose between tours that tie.
MOST_WORK = 24_000_000  # In bounds worked out. Looking at a tour and pricing one count as:
TOUR_WORK, TRIP_WORK = 100, 3_000
TOLERANCE = 50  # Scores this close are a tie, since each leg is rounded to a millisecond.


class Result(NamedTuple):
    trip: Trip | None  # None if no known way links the sellers.
    is_exact: bool  # Whether it is proven that no trip is better by the rank.


class Partial(NamedTuple):
    """A tour so far."""

    calls: tuple[int, ...]
    visited: int  # A bit for each call.
    score: int


class Beam(NamedTuple):
    """A beam holds tours with the same number of calls. Each array has a row for each tour."""

    tours: list[Partial]
    landing: Integers
    lacking: Integers  # By line.
    slowest: NDArray[np.float64]  # The loading rate of each line's slowest seller so far.
    unmet: list[Integers]  # The covers of each table, as bits.


class Search:
    """This search builds tours call by call, in ever wider beams, and keeps the best trip."""

    def __init__(self, problem: Problem) -> None:
        demands = problem.at_lowest_prices() if problem.rank == "price" else problem.demands
        self.problem, self.network = problem, Network(problem, demands)
        stock, wanted = self.network.stock, self.network.wanted
        self.tables = cover_tables(self.network)
        is_split = ((stock > 0) & (stock < wanted)).any(axis=0)
        self.splits = [SplitBound(self.network, int(line)) for line in np.flatnonzero(is_split)]
        self.least_loading = self.network.least_loading
        # Which sellers of boxes were visited decides the loading, and what stock is left.
        box_sellers = np.flatnonzero(self.network.sells_boxes | stock[:, is_split].any(axis=1))
        self.box_sellers = sum(1 << int(call) for call in box_sellers)
        self.loading = LoadingSearch(problem)
        self.ranks_loading = problem.rank == "time" and self.least_loading > 0
        # For the sellers of cargo that a tour passes, the best such tour that might load quicker.
        self.unsettled: dict[int, Partial] = {}
        self.best: Trip | None = None
        self.best_score, self.work = NO_WAY // 2, 0

    def run(self) -> Result:
        is_exact, spent = False, 0
        for width, before in zip(WIDTHS, (1, *WIDTHS), strict=False):
            # A wider beam is narrowed to what the work that is left should pay for.
            width = min(width, before * (MOST_WORK - self.work) // max(spent, 1))
            if self.best and (width <= before or (is_exact and width > TIE_WIDTH)):
                break
            started = self.work
            dropped = self._sweep(max(width, 1))
            spent, is_exact = self.work - started, is_exact or self._is_proven(dropped)
            if dropped > self.best_score + TOLERANCE:
                break
        try:
            self._settle_loading()
        except OutOfWorkError:
            is_exact = False
        return Result(self.best, is_exact)

    def _settle_loading(self) -> None:
        """Work out the quickest loading of each tour that could be the best because of it."""
        for tour in sorted(self.unsettled.values(), key=lambda tour: tour.score):
            spare = self.best_score - TOLERANCE - tour.score
            if spare <= self.least_loading:
                return
            if trip := self.loading.quickest(self._terminals(tour), spare / 1000):
                self._keep_if_best(trip)

    def _terminals(self, tour: Partial) -> list[int]:
        return [each for call in tour.calls for each in self.network.calls[call]]

    def _is_proven(self, dropped: int) -> bool:
        """Return whether no tour is better by the rank, if none that was dropped scores lower."""
        problem, unit = self.problem, self.network.terminal_score
        if problem.rank == "price":
            return all(problem.split(*line).is_exact for line in problem.demands)
        if problem.rank == "stops":
            return dropped // unit >= self.best_score // unit
        return dropped >= self.best_score - TOLERANCE

    def _sweep(self, width: int) -> int:
        """Search with one width, and return the lowest bound of a tour that did not fit."""
        unmet = [np.array([table.all_covers]) for table in self.tables]
        wanted = self.network.wanted[None, :]
        beam = Beam([Partial((), 0, 0)], np.array([0]), wanted, np.zeros(wanted.shape), unmet)
        dropped = NO_WAY
        while beam.tours:
            beam, lowest = self._extend(beam, width)
            dropped = min(dropped, lowest)
            for row in np.flatnonzero(~beam.lacking.any(axis=1)):
                self._consider(beam.tours[row])
        return dropped

    def _extend(self, beam: Beam, width: int) -> tuple[Beam, int]:
        """Return the most promising tours with one more call, and the lowest bound of the rest."""
        network = self.network
        scores = np.array([tour.score for tour in beam.tours])[:, None] + network.step[beam.landing]
        to_finish = np.array(list(self._bounds(beam)))
        self.work += to_finish.size
        bounds = scores + self._strongest(to_finish) + self.least_loading
        # Each bound sees only part of the list, so their sum helps to tell which tour is ahead.
        promise = bounds + (to_finish.sum(axis=0) - to_finish.max(axis=0)) // 2
        # A call must sell something that is lacking, or load it faster than an earlier call does.
        is_useful = (beam.lacking > 0) @ (network.stock > 0).T
        for line in np.flatnonzero(beam.slowest.any(axis=0)):
            is_useful |= network.rate[:, line] < beam.slowest[:, line, None]
        if self.ranks_loading:  # Even a slower seller may have a part of the load in fewer boxes.
            is_useful |= network.sells_boxes
        for row, tour in enumerate(beam.tours):
            is_useful[row, tour.calls] = False
        rows, calls = np.nonzero(is_useful & (bounds <= self.best_score + TOLERANCE))
        order = np.argsort(promise[rows, calls], kind="stable")
        rows, calls = rows[order], calls[order]

        tours, kept, looked_at = self._distinct(beam, rows, calls, scores, width)
        lowest = int(bounds[rows[looked_at:], calls[looked_at:]].min(initial=NO_WAY))
        rows, calls = rows[kept], calls[kept]
        lacking = np.maximum(beam.lacking[rows] - network.stock[calls], 0)
        unmet = [
            covers[rows] & ~table.met_by[calls]
            for table, covers in zip(self.tables, beam.unmet, strict=True)
        ]
        slowest = np.maximum(beam.slowest[rows], np.nan_to_num(network.rate[calls], posinf=0))
        return Beam(tours, network.landing[calls], lacking, slowest, unmet), lowest

    def _bounds(self, beam: Beam) -> Iterator[Integers]:
        """Yield lower bounds on finishing each tour after each call."""
        network = self.network
        for table, unmet in zip(self.tables, beam.unmet, strict=True):
            yield table.scores[network.landing, unmet[:, None] & ~table.met_by]
        if self.splits:
            lacking = (
                beam.lacking[:, s.line, None] - network.stock[:, s.line] for s in self.splits
            )
            self.work += len(self.splits) * len(beam.tours) * len(network.calls)
            yield np.max(list(map(SplitBound.after_each_call, self.splits, lacking)), axis=0)

    def _strongest(self, bounds: Integers) -> Integers:
        """Return the highest bound that these give between them."""
        if not self.network.counts_apart:
            highest: Integers = bounds.max(axis=0)
            return highest
        is_cargo = np.array([t.is_for_cargo for t in self.tables] + [True] * bool(self.splits))
        apart = [bounds[each].max(axis=0, initial=0) for each in (is_cargo, ~is_cargo)]
        terminals, times = np.divmod(apart, TERMINAL_SCORE)
        added: Integers = terminals.sum(axis=0) * TERMINAL_SCORE + times.max(axis=0)
        return added

    def _distinct(
        self, beam: Beam, rows: Integers, calls: Integers, scores: Integers, width: int
    ) -> tuple[list[Partial], list[int], int]:
        """Return the first longer tours that no earlier one beats, their indexes, and a count.

        The count is of the tours looked at. Those that tie are all kept, as prices may differ.
        """
        network, tours, kept = self.network, list[Partial](), list[int]()
        lowest: dict[tuple[int, bytes, int], int] = {}
        seen: dict[tuple[int, int], int] = {}
        rows, calls = rows[: width * 8], calls[: width * 8]
        is_lacking = np.packbits(beam.lacking[rows] > network.stock[calls], axis=1)
        columns = (rows, calls, network.landing[calls], scores[rows, calls])
        for index, (row, call, landing, score) in enumerate(np.transpose(columns).tolist()):
            if len(tours) == width:
                return tours, kept, index
            self.work += TOUR_WORK
            visited = beam.tours[row].visited | 1 << call
            state = landing, is_lacking[index].tobytes(), visited & self.box_sellers
            is_beaten = score > lowest.get(state, NO_WAY) + TOLERANCE
            if not is_beaten and score < seen.get((landing, visited), NO_WAY):
                seen[landing, visited] = score
                lowest[state] = min(score, lowest.get(state, NO_WAY))
                tours.append(Partial((*beam.tours[row].calls, call), visited, score))
                kept.append(index)
        return tours, kept, len(rows)

    def _consider(self, tour: Partial) -> None:
        """Price a whole tour, unless it cannot be the best."""
        if tour.score + self.least_loading > self.best_score + TOLERANCE:
            return
        self.work += TRIP_WORK
        terminals = self._terminals(tour)
        cargo = self.loading.cargo_along(terminals) if self.ranks_loading else []
        if any(len(line.supplies) > 1 for line in cargo):
            sellers = tour.visited & self.box_sellers
            if tour.score <= self.unsettled.get(sellers, tour).score:
                self.unsettled[sellers] = tour
        self._keep_if_best(self.problem.trip(terminals))

    def _keep_if_best(self, trip: Trip) -> None:
        """Keep a trip if it is the best so far. A tie goes to the lower bill."""
        score = score_of(trip.seconds) + len(trip.stops) * self.network.terminal_score
        if self.best and abs(score - self.best_score) <= TOLERANCE:
            is_better = (trip.cost, len(trip.stops)) < (self.best.cost, len(self.best.stops))
        else:
            is_better = score < self.best_score
        if is_better:
            self.best, self.best_score = trip, score


def best_trip(problem: Problem) -> Result:
    return Search(problem).run() if problem.demands else Result(None, True)
