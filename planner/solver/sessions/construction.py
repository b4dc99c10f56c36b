"""Promising tours, by a beam search that moves through the session in rounds of time.

Purchases are chosen when a tour reaches a buyer: they are added at earlier stops that had hold and
cash to spare. So cargo can stay aboard past a stop, with no need to guess what comes later.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np

from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Spread, Tour
from planner.solver.relaxation import Good, Knapsack, relax
from planner.solver.sessions.estimates import NEVER, Array, Forecast, SpreadTable, open_stops


class RequiredStops:
    """The quickest way to make the stops that are still due: the vias, and then the end."""

    def __init__(self, table: SpreadTable) -> None:
        self.rules, self.column = table.problem.rules, table.column
        terminals = table.problem.terminals
        bits = np.array([self.due(()) & ~self.due((terminal,)) for terminal in terminals])
        is_end = np.array([not self.rules.ends or each in self.rules.ends for each in terminals])
        # By the vias that are due before a stop, and its terminal: the least seconds after it.
        self.after = np.zeros((self.due(()) + 1, table.count))
        self.next = np.full(self.after.shape, -1)  # And the stop to go on to, if any.
        for due in range(len(self.after)):
            smaller = due & ~bits, np.arange(table.count)
            onward = np.where(bits & due, self.after[smaller], NEVER) if due else NEVER * ~is_end
            times, is_done = table.hops[:-1] + onward, is_end & (due == 0)
            own = np.where(is_done, 0, times.min(axis=1))
            self.after[due] = np.where(bits & due, self.after[smaller], own)
            own = np.where(is_done | (own >= NEVER), -1, times.argmin(axis=1))
            self.next[due] = np.where(bits & due, self.next[smaller], own)

    def next_stop(self, tour: Tour) -> int:
        """Return the column of the stop that a tour must go on to, or -1 if it may end."""
        return int(self.next[self.due(tour), self.column[tour[-1]]])

    def due(self, tour: Tour) -> int:
        """Return a bit for each via that the tour has not called at."""
        return sum(via.isdisjoint(tour) << bit for bit, via in enumerate(self.rules.vias))


class BeamSearch:
    """This search extends `width` partial tours in each round, and keeps them all in `built`.

    Only a few may end at one terminal, since tours that end apart are hard to compare.
    """

    def __init__(self, table: SpreadTable, start: Itinerary, width: int, most_rate: float) -> None:
        self.table, self.problem, self.tuning = table, table.problem, table.tuning
        self.start, self.width, self.required = start, width, RequiredStops(table)
        self.deadline = self.problem.rules.seconds * self.tuning.overtime
        self.most_ending = 1 + width // self.tuning.width_per_ending
        self.built, self.rate = [start], 0.0  # The rate is what a second is worth.
        # By round, the next stops that end in it: rows of worth, progress, tour and terminal.
        self._rounds: list[list[Array]] = [[] for _ in range(self.tuning.rounds + 2)]
        for number, candidates in enumerate(self._rounds):
            first = len(self.built) if number else 0
            for tour, column in self._chosen(np.vstack(candidates)) if candidates else ():
                self.built.append(self._extended(self.built[tour], column))
            candidates.clear()
            if first < len(self.built):
                in_sight = self._best_rate(self.built[first])
                self.rate = min(max(in_sight, self.rate * self.tuning.rate_memory), most_rate)
                self._add_candidates(first, number)

    def best(self, count: int) -> list[Itinerary]:
        """Return the most profitable partial tours, each extended to a valid last stop."""
        problem, alike, found = self.problem, Counter[frozenset[object]](), list[Itinerary]()

        def worth(each: Itinerary) -> float:
            return problem.score(each) - self.rate * max(each.seconds - problem.rules.seconds, 0)

        # There may be only just time for the stops that are due.
        direct = (self._extended(self.start, column) for column in range(self.table.count))
        for each in chain(sorted(self.built[1:], key=worth, reverse=True), direct):
            stocks = frozenset(lot.spread.supply for lot in each.lots)
            if alike[stocks] < self.tuning.most_alike:
                while (column := self.required.next_stop(each.tour)) >= 0:
                    each = self._extended(each, column)
                if problem.allows(each.tour):
                    alike[stocks] += 1
                    found.append(each)
            if len(found) == count:
                break
        return found

    def _best_rate(self, leader: Itinerary) -> float:
        """Return what a second earns on the best trade of one good, from where this tour is."""
        table, at = self.table, self.table.column[leader.tour[-1]]
        spreads = table.promising(leader.cash[-1])
        scu = table.alone(spreads, table.left([leader])[0], leader.cash[-1])
        seller, buyer = table.seller[spreads], table.buyer[spreads]
        seconds = np.where(seller == at, 0, table.hops[at][seller]) + table.hops[seller, buyer]
        seconds = np.maximum(seconds + scu * table.per_scu[spreads], self.problem.seconds_per_stop)
        return float((scu * table.margin[spreads] / seconds).max(initial=0))

    def _add_candidates(self, first: int, number: int) -> None:
        """Put the next stops of a round's tours in the rounds in which they would be left."""
        tours, rounds, rules = self.built[first:], self.tuning.rounds, self.problem.rules
        after = self.required.after[[self.required.due(each.tour) for each in tours]]
        forecast = Forecast(self.table, tours, self.rate, self.deadline - after)
        stops = np.array([[len(each.tour)] for each in tours])
        progress = np.maximum(forecast.seconds, stops * self.problem.seconds_per_stop)
        worth = forecast.worth - self.rate * after * number / rounds
        is_possible = (forecast.seconds + after <= self.deadline) & (stops <= rules.most_stops)
        rows, columns = cells = np.nonzero(is_possible)
        later = np.ceil(progress[cells] * rounds / rules.seconds).clip(number + 1, rounds + 1)
        found = np.column_stack([worth[cells], progress[cells], first + rows, columns])
        for then in np.unique(later):
            self._rounds[int(then)].append(found[later == then])

    def _chosen(self, candidates: Array) -> list[list[int]]:
        """Return the tour and the terminal of each of a round's best candidates, best first."""
        worth, progress, _, columns = candidates.T
        best = np.argsort(self.rate * progress - worth)
        by_end = np.argsort(ends := columns[best].astype(np.int16), kind="stable")
        places = np.arange(len(best)) - np.searchsorted(ends[by_end], ends[by_end])
        best = best[np.sort(by_end[places < self.most_ending])][: self.width]
        return list(candidates[best, 2:].astype(int).tolist())

    def _extended(self, before: Itinerary, column: int) -> Itinerary:
        """Return the tour with one more stop, selling there all that is worth its time."""
        table, terminal, here = self.table, self.problem.terminals[column], len(before.tour)
        deadline = self.deadline - self.required.after.item(self.required.due(before.tour), column)
        new = before.extended(terminal)
        for spread in self.problem.spreads.get((START, terminal), ()):
            new.add(spread, 0, here, spread.supply.scu, deadline)
        sources = [
            (max(map(table.margin.item, rows)), stop, rows)
            for stop, _, _ in open_stops(before, self.tuning.lookback)
            if (rows := table.rows.get((before.tour[stop], terminal)))
        ]
        for _, stop, rows in sorted(sources, reverse=True):
            for spread, scu in self._load(new, stop, rows):
                new.add(spread, stop, here, scu, deadline)
        return new

    def _load(self, new: Itinerary, stop: int, rows: list[int]) -> Iterator[tuple[Spread, int]]:
        """Yield a good load from a stop to the last, less boxes that are not worth their time."""
        table, goods = self.table, {}
        for row in rows:
            spread = table.spreads[row]
            net = int(table.margin.item(row) - self.rate * table.per_scu.item(row))
            if net > 0 and (most := new.capacity(spread, stop, len(new.tour) - 1)):
                goods[row] = Good(spread.supply.price, net, most, spread.boxes)
        knapsack = Knapsack([*goods.values()], min(new.free[stop:-1]), min(new.cash[stop:-1]))
        load = [good.most for good in goods.values()]
        if len(load) > 1 and (sum(load) > knapsack.hold or knapsack.cost(load) > knapsack.cash):
            relaxed = relax(knapsack, [0] * len(load), load, 0)
            load = relaxed.rounded() if relaxed else []
        for (row, (_, net, _, boxes)), scu in zip(goods.items(), load, strict=False):
            least = boxes.sizes[0] * (1 - net / table.spreads[row].margin)  # The box that pays.
            odd = scu % min(size for size in boxes.sizes if size >= least)
            yield table.spreads[row], scu - odd if odd < least else scu
