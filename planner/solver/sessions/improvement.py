"""Better tours by iterated local search: perturb one, load it, and accept it or not."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby
from math import inf
from operator import itemgetter
from random import Random

import numpy as np

from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Lot, Tour
from planner.solver.sessions.cargo import load_tour, vary_lots
from planner.solver.sessions.estimates import SpreadTable
from planner.solver.sessions.problem import Rank
from planner.solver.sessions.programme import Programme


class LocalSearch:
    """This search looks for better tours, and keeps the best cargo found for each."""

    def __init__(self, table: SpreadTable, example: Itinerary) -> None:
        self.table, self.problem, self.tuning = table, table.problem, table.tuning
        self.programme, self.start = Programme(table, example), example.with_lots((START,))
        self.chance, self._work, self._best_score = Random(self.tuning.seed), 0, -inf
        self._found: dict[Tour, tuple[Rank, Itinerary]] = {}

    def ranked(self) -> list[Itinerary]:
        found = sorted(self._found.values(), key=itemgetter(0), reverse=True)
        return [itinerary for _, itinerary in found]

    def load(self, tour: Tour, lots: Iterable[Lot] | None = None) -> Itinerary:
        """Load a tour with these lots or its programme's, and keep it without its idle stops."""
        relaxed = self.programme.solve(tour)
        new = load_tour(self.problem, self.start, tour, lots or relaxed.lots, relaxed.interest)
        self._work += 50 + 25 * len(new.lots)
        busy = {0, *(stop for lot in new.lots for stop in lot[1:3])}
        for idle in sorted(set(range(len(tour))) - busy):
            if self.problem.allows(shorter := without_repeats(tour[:idle] + tour[idle + 1 :])):
                gone = len(tour) - len(shorter)
                moved = [stop - gone * (stop > idle) for stop in range(len(tour))]
                lots = [Lot(each, moved[on], moved[off], scu) for each, on, off, scu in new.lots]
                return self.load(shorter, lots)
        return self._keep(new)

    def _keep(self, new: Itinerary) -> Itinerary:
        rank = self.problem.rank(new)
        self._best_score = max(self._best_score, rank[0])
        if new.tour not in self._found or rank > self._found[new.tour][0]:
            self._found[new.tour] = rank, new
        return self._found[new.tour][1]

    def improve(self, work: float) -> None:
        """Perturb the best tours, each for a while, accepting whatever is better or nearly so."""
        problem, tuning, chance = self.problem, self.tuning, self.chance
        limit, tried = self._work + self.programme.work + work, set(self._found)
        while self._work + self.programme.work < limit:
            elite = self.ranked()[: tuning.elite]
            current = elite[int(len(elite) * chance.random() ** tuning.bias)]
            for _ in range(tuning.steps):
                self._work += 30
                tour = self._perturbed(current, chance.choice(elite).tour)
                if tour not in tried and problem.allows(tour):
                    tried.add(tour)
                    worsening = tuning.worsening * abs(current.net) * chance.random()
                    if self.programme.solve(tour).score > problem.score(current) - worsening:
                        new = self.load(tour)
                        is_accepted = problem.score(new) > problem.score(current) - worsening
                        current = new if is_accepted else current

    def _perturbed(self, current: Itinerary, other: Tour) -> Tour:
        """Return a tour with some stops moved, reversed, removed, added or taken from another."""
        chance, stops = self.chance, list(current.tour[1:])
        first = chance.randrange(len(stops))
        run = slice(first, first + chance.choice((1, 1, 1, 2, 2, len(stops))))
        moves = ("move", "reverse", "cross", "remove", "replace", "add")
        match move := chance.choices(moves, self.tuning.move_weights)[0]:
            case "move":
                moved, stops[run] = stops[run], []
                place = chance.randint(0, len(stops))
                stops[place:place] = moved
            case "reverse":
                last = chance.randint(first, len(stops))
                stops[first:last] = reversed(stops[first:last])
            case "cross":
                stops[run] = other[chance.randrange(1, len(other)) :][: chance.choice((1, 2, 99))]
            case _:
                stops[run] = stops[run] if move == "add" else []
                if move != "remove":
                    self._add_stop(stops, current)
        return without_repeats((START, *stops))

    def _add_stop(self, stops: list[int], current: Itinerary) -> None:
        """Add the missing end of a promising spread, where it lengthens the tour little."""
        table, chance = self.table, self.chance
        spreads = np.concatenate([table.for_cargo, table.promising(max(current.cash))])
        is_stop = np.zeros(table.count + 1, dtype=bool)
        is_stop[[table.column[each] for each in (START, *stops)]] = True
        spreads = spreads[is_stop[table.seller[spreads]] != is_stop[table.buyer[spreads]]]
        if len(spreads):
            row = spreads[int(len(spreads) * chance.random() ** self.tuning.spread_bias)]
            supply, demand, _, _ = table.spreads[row]
            new = (demand if is_stop[table.seller[row]] else supply).terminal
            detours = self.problem.clock.detours((START, *stops), new)
            detours = [each * (1 + chance.random()) for each in detours]
            stops.insert(detours.index(min(detours)), new)

    def adjust(self, work: float, others: Iterable[Tour]) -> None:
        """Adjust the cargo of the best tours, and of others that could beat them with cut boxes."""
        solve, count = self.programme.solve, self.tuning.adjusted
        best = [each.tour for each in self.ranked()[:count]]
        others, left = sorted(others, key=lambda tour: -solve(tour).bound), work
        for place, tour in enumerate(dict.fromkeys([*best, *others])):
            if place >= count and (left < 0 or solve(tour).bound <= self._best_score):
                break
            left -= self._adjust(tour, work / (count + 4 * place))

    def _adjust(self, tour: Tour, work: float) -> float:
        """Change a few boxes at a time, keep each change that does no harm, and return the work."""
        problem, chance = self.problem, self.chance
        *_, relaxed, interest = self.programme.solve(tour)
        lots = zip(*self.programme.possible_lots(tour).tolist(), strict=True)
        possible = [Lot(self.table.spreads[n], on, off, problem.ship.hold) for n, on, off in lots]
        for time_value in (0, inf):  # This tour may favour loading by hand, or auto-load, all over.
            start = Itinerary(problem.clock, problem.ship, tour, time_value)
            best = self._keep(load_tour(problem, start, tour, relaxed, interest))
        step = 40 + 12 * len(best.lots)

        @cache  # With few lots, the same change comes up again and again.
        def loaded(lots: tuple[Lot, ...], terms: Itinerary = best) -> tuple[Rank, Itinerary]:
            itinerary = load_tour(problem, terms, tour, lots, interest)
            return problem.rank(itinerary), itinerary

        rank = problem.rank(best)
        for _ in range(steps := min(int(work / step), 60 * len(possible))):
            new = best.lots
            for _ in range(chance.choice((1, 1, 2, 2, 3))):
                new = vary_lots(new, possible, chance)
            rank, best = max(loaded(tuple(new)), (rank, best), key=itemgetter(0))
        self.load(tour, self._keep(best).lots)
        return steps * step


def without_repeats(stops: Iterable[int]) -> Tour:
    """Return a tour in which two stops in a row at one terminal are one."""
    return tuple(terminal for terminal, _ in groupby(stops))
