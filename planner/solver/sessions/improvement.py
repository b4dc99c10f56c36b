"""Better tours by iterated local search: perturb one, repair it, and accept it or not."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby
from random import Random

from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Lot, Tour
from planner.solver.sessions.cargo import changed, loaded
from planner.solver.sessions.estimates import SpreadTable
from planner.solver.sessions.insertion import Insertions
from planner.solver.sessions.programme import Programme, possible_lots


class LocalSearch:
    """Keeps the best cargo that it has found for each tour, and looks for better tours."""

    def __init__(self, table: SpreadTable, start: Itinerary, example: Itinerary | None) -> None:
        self.table, self.problem, self.tuning, self.start = (
            table,
            table.problem,
            table.tuning,
            start,
        )
        self.programme = Programme(self.problem, start, example)
        self.chance = Random(self.tuning.seed)
        self.load, self._insertions = cache(self._load), cache(self._find_insertions)
        self._found: dict[Tour, tuple[tuple[float, float], Itinerary]] = {}
        self._work = self._net = 0

    @property
    def work(self) -> int:
        return self._work + self.programme.work

    def ranked(self) -> list[Itinerary]:
        found = sorted(self._found.values(), key=lambda each: each[0], reverse=True)
        return [itinerary for _, itinerary in found]

    def keep(self, tour: Tour, lots: Iterable[Lot]) -> Itinerary:
        """Load a tour with these lots, drop its idle stops, and return the best known for it."""
        new = loaded(self.problem, self.start, tour, lots, self.programme.solve(tour).cash)
        self._work += 50 + 25 * len(new.lots)
        busy = {0, *(stop for lot in new.lots for stop in lot[1:3])}
        for idle in sorted(set(range(len(tour))) - busy):
            if self.problem.allows(shorter := merged(tour[:idle] + tour[idle + 1 :])):
                gone = len(tour) - len(shorter)
                moved = [stop - gone * (stop > idle) for stop in range(len(tour))]
                lots = [Lot(each, moved[on], moved[off], scu) for each, on, off, scu in new.lots]
                return self.keep(shorter, lots)
        return self.record(new)

    def record(self, new: Itinerary) -> Itinerary:
        rank = self.problem.rank(new)
        if new.tour not in self._found or rank > self._found[new.tour][0]:
            self._found[new.tour] = rank, new
        return self._found[new.tour][1]

    def _load(self, tour: Tour) -> Itinerary:
        return self.keep(tour, self.programme.solve(tour).lots)

    def improve(self, work: float) -> None:
        """Perturb a few different incumbents in turn, and fewer as the work runs out."""
        score, tuning, before, idle = self.problem.score, self.tuning, self.work, 0
        while (done := (self.work - before) / work) < 1 and idle < tuning.patience and self._found:
            elite = self._elite(20)
            self._net = max(elite[0].net, 0)
            incumbents = elite[: 2 + round((tuning.incumbents - 2) * (1 - done))]
            for turn in range(10):
                incumbent, solved = incumbents[turn % len(incumbents)], self.programme.work
                tour = self._perturbed(incumbent.tour, self.chance.choice(elite).tour)
                for new in map(self.load, self._repaired(tour, incumbent)):
                    allowed = tuning.worsening * abs(incumbent.net) * self.chance.random()
                    if score(new) > score(incumbents[turn % len(incumbents)]) - allowed:
                        incumbents[turn % len(incumbents)] = new
                idle = idle + 1 if self.programme.work == solved else 0
                self._work += 60

    def adjust(self, best: Itinerary, work: float) -> None:
        """Change a tour's cargo a few boxes at a time, keeping each change that does no harm."""
        possible = list(possible_lots(self.problem, self.start.along(best.tour)))
        interest, rank = self.programme.solve(best.tour).cash, self.problem.rank
        for _ in range(min(int(work / (40 + 12 * len(best.lots))), 60 * len(possible))):
            lots = best.lots
            for _ in range(self.chance.choice((1, 1, 2, 2, 3))):
                lots = changed(lots, possible, self.chance)
            best = max(loaded(self.problem, self.start, best.tour, lots, interest), best, key=rank)
        self.keep(best.tour, self.record(best).lots)

    def _elite(self, count: int) -> list[Itinerary]:
        """Return the best itineraries that differ from each other in more than two terminals."""
        elite: list[Itinerary] = []
        for each in self.ranked()[: 10 * count]:
            if len(elite) < count and all(len({*each.tour} ^ {*one.tour}) > 2 for one in elite):
                elite.append(each)
        return elite

    def _perturbed(self, tour: Tour, other: Tour) -> Tour:
        """Return the tour with some stops moved, removed or reversed, or crossed with another."""
        chance, stops, ends = self.chance, list(tour[1:]), self.problem.rules.ends
        first = chance.randrange(len(stops))
        run = slice(first, first + chance.choice((1, 1, 2, 2, len(stops))))
        match chance.choices(("move", "cross", "remove", "reverse", "keep"), (5, 5, 8, 1, 1))[0]:
            case "move":
                moved, stops[run] = stops[run], []
                place = chance.randint(0, len(stops))
                stops[place:place] = moved
            case "cross":
                head, tail = chance.choice([(tour, other), (other, tour)])
                cut = first + 1 + len(tail) - len(head) + chance.randint(-1, 1)
                stops = [*head[1 : first + 1], *tail[max(cut, 1) :]]
            case "remove":
                for _ in range(min(chance.choice((1, 1, 1, 2, 2, 3)), len(stops))):
                    first = chance.choice((first, chance.randrange(len(stops))))
                    stops.pop(min(first, len(stops) - 1))
            case "reverse":
                last = chance.randint(first, len(stops))
                stops[first:last] = reversed(stops[first:last])
        if ends and ends.isdisjoint(stops[-1:]):
            reachable = sorted(ends & self.table.column.keys())
            stops.append(chance.choice([tour[-1], chance.choice(reachable)]))
        return merged((START, *stops))

    def _repaired(self, tour: Tour, incumbent: Itinerary) -> list[Tour]:
        """Add good stops to a tour, and return the tours on the way that may beat the incumbent."""
        problem, tuning, chance = self.problem, self.tuning, self.chance
        score, net = problem.score(incumbent), abs(incumbent.net)

        def bound(tour: Tour) -> float:
            return self.programme.solve(tour).score

        if problem.clock.empty_tour(tour) > problem.rules.seconds:
            return []
        if len(tour) >= len(incumbent.tour) and bound(tour) < score - tuning.repair_gap * net:
            return []
        tried = [tour := self._trimmed(tour) if chance.random() < tuning.skip_chance else tour]
        for _ in range(tuning.insertions):
            options = [
                each for each in self._insertions(tour) if chance.random() > tuning.skip_chance
            ]
            tried += (options := list(map(self._trimmed, options[: tuning.insertions])))
            if (best := max([tour, *options], key=bound)) == tour:
                break
            tour = best
        to_beat = score - tuning.loading_gap * net
        return [each for each in tried if bound(each) > to_beat and problem.allows(each)]

    def _trimmed(self, tour: Tour) -> Tour:
        """Return the tour without the stops that its programme has no use for, if that is allowed."""
        busy = {0, *(stop for lot in self.programme.solve(tour).lots for stop in lot[1:3])}
        shorter = merged(terminal for stop, terminal in enumerate(tour) if stop in busy)
        return shorter if shorter != tour and self.problem.allows(shorter) else tour

    def _find_insertions(self, tour: Tour) -> list[Tour]:
        self._work += 300 + 25 * len(tour)
        cash = self.problem.ship.cash + 0.4 * self._net + 1  # Typical of the middle of a session.
        rate = self._net / self.problem.rules.seconds * self.problem.may_buy
        return Insertions(self.table, self.programme.solve(tour), cash, rate).best()


def merged(stops: Iterable[int]) -> Tour:
    """Return a tour in which two stops in a row at one terminal are one."""
    return tuple(terminal for terminal, _ in groupby(stops))
