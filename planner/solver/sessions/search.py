"""The best few sessions: a beam's orders, changed a few stops at a time. Or, if few, all orders.

Work is counted, not timed, so a question always gets the same answer. A unit of it is about a
microsecond.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, count, groupby, islice
from math import ceil, inf
from random import Random

from planner.solver.sessions.beam import Beam
from planner.solver.sessions.board import ABOARD, Order
from planner.solver.sessions.cargo import Tour, fitted, polished
from planner.solver.sessions.detours import Detours
from planner.solver.sessions.outlook import Outlook
from planner.solver.sessions.programme import Programme
from planner.solver.sessions.sketches import Sketch

WORK = 500_000  # For the beam and the changes together, at an effort of 1.
WIDTH_WORK = 4_200  # For each sketch of a beam's width.
SETTLE_WORK = 60_000
SHORTEN_WORK = 40_000
POLISH_WORK = 90_000
ELSEWHERE = 0.08  # The share of the work that is added, to look for alternatives.
FEW_ORDERS = 600  # Up to this many are all tried.
MOST_KEPT = 1000  # Orders, so that a long search does not slow down.
LEADERS = 6  # Orders that are changed in turn, at first.
PATIENCE = 200  # Changes in a row that may lead to no new order.
MOST_SHARED = 2 / 3  # Of a session's profit, with any better one that is listed.


class SessionSearch:
    def __init__(self, outlook: Outlook, effort: float) -> None:
        self.board, self.outlook, self.effort = outlook.board, outlook, effort
        self.chance = Random(0)
        self.tours: dict[Order, Tour] = {}  # The best cargo so far for each order.
        self._loaded: dict[Order, Tour] = {}
        self._work = 0
        self._detours = cache(self._find_detours)
        self.programme = Programme(self.board, None)
        self._cash = self._rate = 0.0

    def run(self, most: int) -> list[Tour]:
        """Up to this many that really differ, the best first."""
        orders = list(islice(self.board.orders(), FEW_ORDERS + 1))
        if len(orders) <= FEW_ORDERS:
            self._try_all(list(filter(self.board.allows, orders)))
        elif example := self._scouted():
            work = WORK * self.effort - self._seed(example)
            self._improve(work * 0.45)
            self._search_elsewhere(self._ranked()[0])
            self._improve(work * 0.4)
            self._settle(SETTLE_WORK * self.effort)
            work, breadth = POLISH_WORK * self.effort, self.effort**0.5
            self._polish(self._ranked()[: ceil(10 * breadth)], work * 0.5)
            self._polish(self._ranked()[: ceil(2 * breadth)], work * 0.3)
            self._shorten()
        self._polish(self._different(most), POLISH_WORK * self.effort * 0.2)
        return self._different(most)

    def _try_all(self, orders: list[Order]) -> None:
        """Each gets its cargo, and is polished unless even cut boxes could not make it the best."""
        solutions = sorted(map(self.programme.solve, orders), key=lambda each: -each.score)
        best = -inf
        for rank, (order, bound, wishes, *_) in enumerate(solutions):
            tour = fitted(self.board, order, wishes)
            if bound > best:
                work = WORK * self.effort / (6 + rank) / 4
                tour = polished(self.board, tour, (), work, self.chance)
            best = max(best, self._keep(tour).score)

    def _scouted(self) -> Tour | None:
        """From a narrow beam, to show what time is worth here, and what whole boxes waste."""
        beam = Beam(self.outlook, 2, inf)
        if not self._finishers(beam, 1):  # There may be only just time for the stops that are due.
            start = Sketch.at_start(self.board)
            beam.sketches = [beam.extended(start, each) for each in self.board.first_stops()]
        for sketch in self._finishers(beam, 5):
            self._keep(fitted(self.board, sketch.order, sketch.lots))
        return next(iter(self._ranked()), None)

    def _seed(self, example: Tour) -> float:
        """With the best orders of a beam. Gives the work done."""
        self.programme = Programme(self.board, example)
        self._learn_from(example)
        # Many short stops are the beam's strength. A few long ones need part loads, which it lacks.
        width = ceil(min(max(16 * (len(example.order) - 4), 12), 80) * self.effort)
        beam = Beam(self.outlook, width, 0.8 * self._rate)
        for sketch in self._finishers(beam, ceil(40 * self.effort**0.5)):
            credit = self.programme.solve(sketch.order).credit
            self._keep(fitted(self.board, sketch.order, sketch.lots, credit))
            self._load(sketch.order)
        return WIDTH_WORK * width

    def _search_elsewhere(self, best: Tour) -> None:
        """Briefly, as if its richest stocks had sold out, which may find a better way too."""
        profits, stocks = sources(best), []
        for quote, _ in profits.most_common():
            stocks.append(quote)
            if sum(profits[each] for each in stocks) >= profits.total() / 2:
                break
        other = SessionSearch(self.outlook.without(stocks), self.effort * ELSEWHERE)
        other._improve(WORK * other.effort - other._seed(best) / 2)
        for tour in other.tours.values():
            self._keep(tour)

    def _learn_from(self, tour: Tour) -> None:
        """How much cash there will be, and what a second earns."""
        brief = self.board.brief
        self._cash = brief.limits.budget + 0.4 * max(tour.net, 1)
        self._rate = max(tour.net, 0) / brief.seconds if self.board.may_buy else 0

    def _ranked(self) -> list[Tour]:
        return sorted(self.tours.values(), key=lambda tour: tour.rank, reverse=True)

    def _finishers(self, beam: Beam, most: int) -> list[Sketch]:
        """Its richest sketches, closed, with only a few that draw on the same stocks."""
        board, alike, found = self.board, Counter[frozenset[int]](), []

        def worth(sketch: Sketch) -> float:
            sold = (lot.scu * board.penalties[lot.deal.stock] for lot in sketch.lots)
            late = max(sketch.seconds - board.brief.seconds, 0)
            return sketch.cash - beam.rate * late + (sum(sold) if board.aboard else 0)

        for sketch in sorted(beam.sketches, key=worth, reverse=True):
            stocks = frozenset(lot.deal.stock for lot in sketch.lots)
            if alike[stocks] < 3 and board.allows((closed := beam.closed(sketch)).order):
                alike[stocks] += 1
                found.append(closed)
                if len(found) == most:
                    break
        return found

    def _keep(self, tour: Tour) -> Tour:
        """Without the stops at which it does nothing and need not call."""
        busy = {place for lot in tour.lots for place in (lot.bought, lot.sold)}
        for place in range(len(tour.order)):
            if place not in busy and (shorter := self._without(tour, place)):
                return self._keep(shorter)
        known = self.tours.get(tour.order)
        if known is None or tour.rank > known.rank:
            self.tours[tour.order] = tour
        return self.tours[tour.order]

    def _without(self, tour: Tour, idle: int) -> Tour | None:
        order = merged(without(tour.order, idle))
        if not self.board.allows(order):
            return None
        gone = len(tour.order) - len(order)

        def moved(place: int) -> int:
            return place - gone if place > idle else place

        lots = [lot._replace(bought=moved(lot.bought), sold=moved(lot.sold)) for lot in tour.lots]
        self._work += 20 * len(lots)
        return fitted(self.board, order, lots)

    def _load(self, order: Order) -> Tour:
        """With its programme's cargo."""
        if order not in self._loaded:
            solution = self.programme.solve(order)
            self._work += 50 + 25 * len(solution.wishes)
            tour = fitted(self.board, order, solution.wishes, solution.credit)
            self._loaded[order] = self._keep(tour)
        return self._loaded[order]

    def _improve(self, work: float) -> None:
        """Takes turns among a few different leaders, and fewer as the work runs out."""
        if not self.tours:
            return
        self._learn_from(self._ranked()[0])
        start, idle = self._spent(), 0
        for turn in count():
            done = (self._spent() - start) / work
            if done >= 1 or idle > PATIENCE:
                return
            if turn % 10 == 0:
                if len(self.tours) > MOST_KEPT:
                    self.tours = {tour.order: tour for tour in self._ranked()[: MOST_KEPT // 2]}
                others = self._leaders(20)
                wanted = 2 + round((LEADERS - 2) * (1 - done))
                rivals = self._different(1 + wanted // 2)[1:]
                leaders = [*others[: wanted - len(rivals)], *rivals]
            which, known = turn % len(leaders), self.programme.work
            leader = leaders[which]
            shaken = self._shaken(leader.order, self.chance.choice(others).order)
            for tour in map(self._load, self._rebuilt(shaken, leader, luck=0.7)):
                # A slightly worse one may take the lead, to get past a ridge.
                margin = 0.04 * abs(leader.net) * self.chance.random()
                if tour.score > leaders[which].score - margin:
                    leaders[which] = tour
            idle = idle + 1 if self.programme.work == known else 0
            self._work += 60

    def _settle(self, work: float) -> None:
        """Tries doing without each stop of the best in turn, since chance may have missed one."""
        limit, tried = self._spent() + work, set()
        while self._spent() < limit:
            best = self._ranked()[0]
            shorter = (merged(without(best.order, place)) for place in range(len(best.order)))
            order = next((each for each in shorter if each not in tried), None)
            if order is None:
                return
            tried.add(order)
            for each in self._rebuilt(order, best, luck=1):
                self._load(each)

    def _shorten(self) -> None:
        """Where time is to spare, nothing else looks for the quickest way round the same stops."""
        board, limit = self.board, self._spent() + SHORTEN_WORK * self.effort**0.5
        best, tried = self._ranked()[0], None
        while best is not tried and self._spent() < limit:
            tried, seconds = best, board.seconds_of(best.order)
            quicker = [each for each in rearranged(best.order) if board.seconds_of(each) < seconds]
            for order in sorted(filter(board.allows, quicker), key=board.seconds_of)[:4]:
                best = max(best, self._load(order), key=lambda tour: tour.rank)

    def _spent(self) -> int:
        return self._work + self.programme.work

    def _leaders(self, most: int) -> list[Tour]:
        leaders: list[Tour] = []
        for tour in self._ranked()[:200]:
            if all(len(set(tour.order) ^ set(other.order)) > 2 for other in leaders):
                leaders.append(tour)
                if len(leaders) == most:
                    break
        return leaders

    def _shaken(self, order: Order, other: Order) -> Order:
        """With some stops moved or taken out, or spliced with another good order."""
        stops, chance, kind = list(order), self.chance, self.chance.random()
        place = chance.randrange(len(stops))
        if kind < 0.25:
            end = place + chance.choice((1, 1, 2, 2, len(stops)))
            moved, stops[place:end] = stops[place:end], []
            place = chance.randint(0, len(stops))
            stops[place:place] = moved
        elif kind < 0.5:
            head, tail = chance.choice([(order, other), (other, order)])
            cut = min(max(place + len(tail) - len(head) + chance.randint(-1, 1), 0), len(tail))
            stops = [*head[:place], *tail[cut:]]
        elif kind < 0.95:
            for _ in range(min(chance.choice((1, 1, 1, 2, 2, 3)), len(stops))):
                if chance.random() < 0.4:
                    place = chance.randrange(len(stops))
                stops.pop(min(place, len(stops) - 1))
        if self.board.ends and (not stops or stops[-1] not in self.board.ends):
            stops.append(chance.choice([order[-1], chance.choice(self.board.ends)]))
        return merged(stops)

    def _rebuilt(self, order: Order, leader: Tour, luck: float) -> list[Order]:
        """The orders that may beat the leader, on the way to adding a few good stops to this.

        `luck` is the chance that it looks at each promising stop.
        """
        board, solve = self.board, self.programme.solve
        if board.seconds_of(order) > board.brief.seconds:
            return []
        is_reordered = len(order) >= len(leader.order)
        if is_reordered and solve(order).score < leader.score - 0.1 * abs(leader.net):
            return []
        if self.chance.random() > luck:
            order = self._trimmed(order)
        tried = [order]
        for _ in range(3):
            options = [each for each in self._detours(order) if self.chance.random() < luck]
            options = [self._trimmed(each) for each in options[:3]]
            tried += options
            best = max([order, *options], key=lambda each: solve(each).score)
            if best == order:
                break
            order = best
        to_beat = leader.score - 0.015 * abs(leader.net)
        return [each for each in tried if solve(each).score > to_beat and board.allows(each)]

    def _trimmed(self, order: Order) -> Order:
        """Without the stops that its programme has no use for, unless it must call there."""
        wishes = self.programme.solve(order).wishes
        busy = {place for lot in wishes for place in (lot.bought, lot.sold)}
        shorter = merged(terminal for place, terminal in enumerate(order) if place in busy)
        return shorter if shorter != order and self.board.allows(shorter) else order

    def _find_detours(self, order: Order) -> list[Order]:
        self._work += 300 + 25 * len(order)
        detours = Detours(self.outlook, self.programme.solve(order), self._cash, self._rate)
        return [each for each in detours.best(16) if self.board.allows(each)]

    def _polish(self, tours: list[Tour], work: float) -> None:
        for tour in tours:
            credit = self.programme.solve(tour.order).credit
            self._keep(polished(self.board, tour, credit, work / len(tours), self.chance))

    def _different(self, most: int) -> list[Tour]:
        """None of them earns under half as much as the best, or sells less of the cargo."""
        ranked = [tour for tour in self._ranked() if tour.lots]
        chosen = ranked[:1]
        for tour in ranked[1:]:
            if len(chosen) == most or tour.score < chosen[0].score - abs(chosen[0].net) / 2:
                break
            if all(differs(tour, each) for each in chosen):
                chosen.append(tour)
        return chosen


def without(order: Order, place: int) -> Order:
    return (*order[:place], *order[place + 1 :])


def rearranged(order: Order) -> Iterator[Order]:
    """With some stops in a row reversed, or with the first or last of them at their other end."""
    for start, end in combinations(range(len(order) + 1), 2):
        part = order[start:end]
        for moved in dict.fromkeys([part[::-1], part[1:] + part[:1], part[-1:] + part[:-1]]):
            yield order[:start] + moved + order[end:]


def merged(stops: Iterable[int]) -> Order:
    """Two stops in a row at one terminal are one."""
    return tuple(terminal for terminal, _ in groupby(stops))


def sources(tour: Tour) -> Counter[int]:
    """Its profit by the quote of each stock or, if it buys nothing, of each buyer's room."""
    bought = [lot for lot in tour.lots if lot.bought != ABOARD]
    profits = Counter[int]()
    for lot in bought or tour.lots:
        profits[lot.deal.stock if bought else lot.deal.room] += lot.deal.margin * lot.scu
    return profits


def differs(tour: Tour, other: Tour) -> bool:
    """Whether it has another main source, and enough of its profit from ones of its own."""
    own, others = sources(tour), sources(other)
    shared = sum(own[quote] for quote in others)
    is_led_alike = own.most_common(1)[0][0] == others.most_common(1)[0][0]
    return not is_led_alike and shared <= MOST_SHARED * own.total()
