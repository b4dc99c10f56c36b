"""Promising tours, by a beam search that moves through the session in rounds of time.

A tour buys in hindsight: on reaching a buyer, it goes back to the stops that had hold and cash to
spare, and buys there what sells here. So cargo stays aboard past a stop, with no guessing ahead.
"""

from collections import Counter
from itertools import chain
from math import inf
from typing import NamedTuple

import numpy as np

from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Spread
from planner.solver.ranking import knapsack_of
from planner.solver.relaxation import Good, relax
from planner.solver.sessions.estimates import NEVER, Array, Forecast, SpreadTable, open_stops


class Candidate(NamedTuple):
    """A partial tour's next stop, which has been estimated but not worked out."""

    gain: float  # What it is thought to add, there and on the trade after.
    ahead: float
    progress: float
    before: Itinerary
    column: int


class RequiredStops:
    """The quickest way to make the stops that are still due: the vias, and then the end."""

    def __init__(self, table: SpreadTable) -> None:
        self.rules, terminals = table.problem.rules, table.problem.terminals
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

    def due(self, tour: tuple[int, ...]) -> int:
        """Return a bit for each via that the tour has not called at."""
        return sum(via.isdisjoint(tour) << bit for bit, via in enumerate(self.rules.vias))


class BeamSearch:
    """Extends the best `width` partial tours of each round. `built` are all that it worked out."""

    def __init__(self, table: SpreadTable, start: Itinerary, width: int, most_rate: float) -> None:
        self.table, self.problem, self.tuning = table, table.problem, table.tuning
        self.start, self.width, self.required = start, width, RequiredStops(table)
        rules, rounds = self.problem.rules, self.tuning.rounds
        self.deadline = rules.seconds * self.tuning.overtime
        self.stride = (
            rules.seconds / rules.most_stops
        )  # Where stops run out first, they set the pace.
        self.built: list[Itinerary] = []
        self.rate, self._values = 0.0, np.zeros(0)  # Of a second, and of an SCU of each stock.
        self._rounds: list[list[Candidate]] = [[] for _ in range(rounds + 2)]
        for number, candidates in enumerate(self._rounds):
            if kept := self._work_out(candidates) if number else [start]:
                in_sight = self.tuning.rate_share * self._best_rate(kept[0])
                self.rate = min(max(in_sight, self.rate * 0.9), most_rate)
                self._values = self._stock_values(kept[0].cash[-1], min(number / rounds, 1))
                self._add_candidates(kept, number)

    def best(self, count: int) -> list[Itinerary]:
        """Return the most profitable partial tours, each extended to a valid last stop."""
        problem, alike, found = self.problem, Counter[frozenset[object]](), []

        def worth(each: Itinerary) -> float:
            return problem.score(each) - self.rate * max(each.seconds - problem.rules.seconds, 0)

        # There may be only just time for the stops that are due.
        direct = (self._extended(self.start, column) for column in range(self.table.count))
        for each in chain(sorted(self.built, key=worth, reverse=True), direct):
            stocks = frozenset(lot.spread.supply for lot in each.lots)
            if alike[stocks] < 3 and problem.allows((finished := self._finished(each)).tour):
                alike[stocks] += 1
                found.append(finished)
                if len(found) == count:
                    break
        return found

    def _finished(self, partial: Itinerary) -> Itinerary:
        required, column = self.required, self.table.column[partial.tour[-1]]
        while (column := int(required.next[required.due(partial.tour), column])) >= 0:
            partial = self._extended(partial, column)
        return partial

    def _best_rate(self, leader: Itinerary) -> float:
        """Return what a second earns on the best trade of one good, from where this tour is."""
        table, at = self.table, self.table.column[leader.tour[-1]]
        spreads = table.promising(leader.cash[-1])
        scu = table.alone(spreads, table.left([leader])[0], leader.cash[-1])
        seller, buyer = table.seller[spreads], table.buyer[spreads]
        approach = np.where(seller == at, 0, table.hops[at][seller])
        seconds = approach + table.hops[seller, buyer] + scu * table.per_scu[spreads]
        return float(
            (scu * table.margin[spreads] / np.maximum(seconds, self.stride)).max(initial=0)
        )

    def _stock_values(self, cash: int, progress: float) -> Array:
        """Return what an SCU of each stock, or of the cargo, is worth to keep for later."""
        table, tuning, rules = self.table, self.tuning, self.problem.rules
        spreads, values = table.promising(cash), np.zeros(len(table.amounts))
        flights = table.hops[table.seller[spreads], table.buyer[spreads]] + tuning.usual_hop
        net = table.margin[spreads] - self.rate * table.per_scu[spreads]
        surplus = table.alone(spreads, table.amounts, 2 * cash) * net - self.rate * flights
        np.maximum.at(values, table.stock[spreads], surplus)
        # There is no use in saving anything for last.
        values *= tuning.stock_value * np.clip((0.85 - progress) * 2, 0, 1) / table.amounts.clip(1)
        np.maximum.at(values, table.stock[table.for_cargo], table.margin[table.for_cargo])
        aboard = slice(len(self.problem.ship.cargo))
        values[aboard] *= tuning.cargo_value * (1 - progress)
        if rules.must_empty:
            values[aboard] -= self.rate * rules.seconds * progress / table.amounts[aboard].clip(1)
        return values

    def _wealth(self, each: Itinerary) -> float:
        number, value = self.table.number, self._values.item
        return each.cash[-1] - sum(lot.scu * value(number[lot.spread.supply]) for lot in each.lots)

    def _add_candidates(self, tours: list[Itinerary], number: int) -> None:
        """Put the best next stops of these tours in the rounds in which they would be left."""
        rounds, after = self.tuning.rounds, self.required.after
        after = after[[self.required.due(each.tour) for each in tours]]
        forecast = Forecast(self.table, tours, self.rate, self._values, self.deadline - after)
        stops = np.array([[len(each.tour)] for each in tours])
        progress = np.maximum(forecast.seconds, stops * self.stride)
        ahead = forecast.ahead - self.rate * after * number / rounds
        gain = forecast.gain + ahead
        worth = np.array([[self._wealth(each)] for each in tours]) + gain - self.rate * progress
        later = np.ceil(progress * rounds / self.problem.rules.seconds).clip(number + 1, rounds + 1)

        # Within each round, only the best few could be worked out.
        rows, columns = cells = np.nonzero(forecast.seconds + after <= self.deadline)
        order = np.lexsort((-worth[cells], later[cells]))
        in_round = later[cells][order]
        best = order[np.arange(len(order)) - np.searchsorted(in_round, in_round) < 3 * self.width]
        cells = rows[best], columns[best]
        figures = (*cells, *(each[cells] for each in (later, gain, ahead, progress)))
        for row, column, then, *estimate in zip(*(each.tolist() for each in figures), strict=True):
            self._rounds[int(then)].append(Candidate._make([*estimate, tours[row], column]))

    def _work_out(self, candidates: list[Candidate]) -> list[Itinerary]:
        """Return the best tours that these lead to, with no terminal crowding out the rest."""
        wealth = {before: self._wealth(before) for before in {each.before for each in candidates}}
        candidates.sort(
            key=lambda each: self.rate * each.progress - each.gain - wealth[each.before]
        )
        ends, alike, scored = Counter[int](), Counter[object](), []
        for _, ahead, _, before, column in candidates:
            if ends[column] > 1 + self.width // self.tuning.crowding:
                continue
            same_stops = column, frozenset(before.tour)
            if alike[same_stops] > 1:
                continue
            ends[column] += 1
            alike[same_stops] += 1
            self.built.append(new := self._extended(before, column))
            progress = max(new.seconds, (len(new.tour) - 1) * self.stride)
            scored.append((self._wealth(new) + ahead - self.rate * progress, new))
            if len(scored) >= self.tuning.tried_per_kept * self.width:
                break
        scored.sort(key=lambda each: -each[0])
        growing = [each for _, each in scored if len(each.tour) <= self.problem.rules.most_stops]
        return growing[: self.width]

    def _extended(self, before: Itinerary, column: int) -> Itinerary:
        """Return the tour with one more stop, selling there all that is worth its time."""
        terminal, spreads = self.problem.terminals[column], self.problem.spreads
        deadline = self.deadline - self.required.after.item(self.required.due(before.tour), column)
        new, here = before.extended(terminal), len(before.tour)
        for spread in spreads.get((START, terminal), ()):
            new.add(spread, 0, here, spread.supply.scu, deadline)
        sources = [
            (max(spread.margin for spread in offered), stop, offered)
            for stop, _, _ in open_stops(before, self.tuning.lookback)
            if (offered := spreads.get((before.tour[stop], terminal)))
        ]
        for _, stop, offered in sorted(sources, reverse=True):
            for spread, scu in self._load(new, stop, offered):
                new.add(spread, stop, here, scu, deadline)
        return new

    def _load(self, new: Itinerary, stop: int, offered: list[Spread]) -> list[tuple[Spread, int]]:
        """Return a good load from a stop to the last, less boxes that are not worth their time."""
        spreads, knapsack = knapsack_of(new, offered, stop, len(new.tour) - 1)
        costs, goods = [], []
        for spread, good in zip(spreads, knapsack.goods, strict=True):
            cost = 0.0
            for end in (new.tour[stop], new.tour[-1]):
                seconds, fee = new.clock.estimate_per_scu(
                    end, good.boxes, new.ship.hold, new.time_value
                )
                cost += fee + self.rate * seconds
            net = int(spread.margin - cost)
            costs.append(cost)
            goods.append(Good(good.price, max(net, 1), good.most * (net > 0), good.boxes))
        load, knapsack = [good.most for good in goods], knapsack._replace(goods=goods)
        if len(goods) > 1 and (sum(load) > knapsack.hold or knapsack.cost(load) > knapsack.cash):
            relaxed = relax(knapsack, [0] * len(goods), load, 0)
            load = relaxed.rounded() if relaxed else []
        lines = []
        for spread, cost, scu in zip(spreads, costs, load, strict=False):
            least = cost * spread.boxes.sizes[0] / spread.margin  # The smallest box that pays.
            size = min((size for size in spread.boxes.sizes if size >= least), default=inf)
            if scu:
                lines.append((spread, int(scu - scu % size) if scu % size < least else scu))
        return lines
