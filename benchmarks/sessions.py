"""Compare the session planner with two simpler ways to plan, and with itself given more work."""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from heapq import nlargest
from math import inf
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.database import database
from planner.solver.evaluate import Itinerary
from planner.solver.load import LoadSearch, MostProfit
from planner.solver.model import START, Spread
from planner.solver.ranking import profit_bound
from planner.solver.relaxation import Good, Knapsack
from planner.solver.sessions.problem import MOST_STOPS, Problem
from planner.solver.sessions.search import best_sessions
from planner.solver.units import PARTS

SHIPS = [(46, 100_000), (96, 1_000_000), (192, 300_000), (696, 2_000_000), (696, 20_000_000)]
SHIPS += [(4_608, 10_000_000)]
ROUND_SECONDS, WIDTH, PAIRS, HOPS_TRIED = 240, 12, 400, 20


class HopByHop:
    """A beam search over hops that each end with an empty hold, under the planner's rules.

    It reinvests, uses up stock and room, may fly empty, and may cut its last load short.
    """

    def __init__(self, problem: Problem, *, is_mixed: bool) -> None:
        self.problem, self.is_mixed = problem, is_mixed

    def best_net(self) -> int:
        clock, ship, best = self.problem.clock, self.problem.ship, 0
        rounds = defaultdict(list, {0: [Itinerary(clock, ship, (START,), n) for n in (0, inf)]})
        for number in range(int(self.problem.rules.seconds // ROUND_SECONDS) + 1):
            poorest_first = sorted(rounds[number], key=lambda each: each.net)
            richest = {(each.tour[-1], each.time_value): each for each in poorest_first}
            leaders = nlargest(WIDTH, richest.values(), key=lambda each: each.net)
            rich = ship._replace(cash=leaders[0].cash[-1] if leaders else 0)
            spreads = self.problem.spreads.values()
            pairs = nlargest(PAIRS, spreads, key=lambda each: profit_bound(each, rich))
            for before in leaders:
                for after in self.hops(before, pairs):
                    best = max(best, after.net)
                    rounds[max(int(after.seconds // ROUND_SECONDS), number + 1)].append(after)
        return best

    def hops(self, before: Itinerary, pairs: list[list[Spread]]) -> Iterator[Itinerary]:
        ship, options = before.ship._replace(cash=before.cash[-1]), []
        for spreads in pairs:
            seller, buyer = spreads[0].supply.terminal, spreads[0].demand.terminal
            stops = (buyer,) if seller == before.tour[-1] else (seller, buyer)
            seconds = before.clock.empty_tour((before.tour[-1], *stops))
            left = [each for each in spreads if before.left(each.supply) * before.left(each.demand)]
            is_in_time = before.seconds + seconds < self.problem.rules.seconds
            if is_in_time and len(before.tour) + len(stops) <= MOST_STOPS + 1:
                options.append((profit_bound(left, ship) / (seconds + 600), stops, left))
        for _, stops, spreads in nlargest(HOPS_TRIED, options, key=lambda each: each[0]):
            loads = [[each] for each in spreads] + [spreads] * (self.is_mixed and len(spreads) > 1)
            for load in loads:
                yield from self.hauls(before, stops, load)

    def hauls(
        self, before: Itinerary, stops: tuple[int, ...], spreads: list[Spread]
    ) -> Iterator[Itinerary]:
        """Yield the richest load that there is time for, and that load in its largest boxes."""
        for is_rounded in (False, True):
            after = before
            for terminal in stops:
                after = after.extended(terminal)
            ends = len(after.tour) - 2, len(after.tour) - 1
            goods = [
                Good(s.supply.price, s.margin, after.capacity(s, *ends), s.boxes) for s in spreads
            ]
            search = LoadSearch(MostProfit(Knapsack(goods, after.ship.hold, after.cash[-1])))
            search.run(500)
            for spread, scu in zip(spreads, search.load, strict=True):
                odd = scu % spread.boxes.sizes[0] if is_rounded else 0
                after.add(spread, *ends, scu - odd, self.problem.rules.seconds)
            if after.net > before.net:
                yield after


def problem_of(**question: Any) -> Problem:
    from planner.questions.session import SessionQuestion

    form = SessionQuestion(question)
    assert form.is_valid(), form.errors
    return form.market.session(form.schedule())


def questions(seed: int, count: int) -> Iterator[dict[str, Any]]:
    """Yield two hours from a seller that is drawn at random, for each ship in turn."""
    from planner.market import cargo_offers

    chance = random.Random(seed)
    offers = cargo_offers().offers
    starts = sorted({o.terminal.uex_id for o in offers if o.side == "buy" and not o.left_out()})
    for number in range(count):
        hold, budget = SHIPS[number % len(SHIPS)]
        yield {"at": f"terminal:{chance.choice(starts)}", "scu": hold, "budget": budget}


def net_of(problem: Problem, effort: float = 1) -> int:
    problem = copy(problem)
    problem.tuning = problem.tuning._replace(effort=effort)
    return best_sessions(problem, top=3).sessions[0].net


def with_more(question: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield the question with a tenth more money, a tenth more hold, and five more minutes."""
    for name in ("budget", "scu"):
        yield question | {name: question[name] * 11 // 10}
    yield question | {"minutes": 125}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sessions", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="default: the configured database")
    parser.add_argument("--seed", type=int, default=1, help="for where the questions start")
    parser.add_argument("--questions", type=int, default=12)
    parser.add_argument("--effort", type=int, default=10, help="of the longer search; 0 is none")
    parser.add_argument("--no-simpler", action="store_true", help="skip the simpler planners")
    options = parser.parse_args()
    rivals = [] if options.no_simpler else ["one good a hop", "mixed, emptied at each stop"]
    rivals += [f"{options.effort} times the work"] if options.effort else []
    heading = ["Hold, budget", "CPU", "Net profit", *(f"÷ {rival}" for rival in rivals)]
    heading.append("Least kept with more money, hold or time")
    print(f"| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
    rows = []
    with database(options.folder):
        for question in questions(options.seed, options.questions):
            started = time.process_time()
            net = net_of(problem := problem_of(**question))
            seconds = time.process_time() - started
            styles = [] if options.no_simpler else [False, True]
            nets = [HopByHop(problem, is_mixed=style).best_net() for style in styles]
            nets += [net_of(problem, options.effort)] if options.effort else []
            more = min(net_of(problem_of(**each)) for each in with_more(question))
            rows.append([*(net / each for each in nets), more / net])
            ship = f"{question['scu']:,} SCU, {question['budget']:,}"
            cells = [ship, f"{seconds:.2f} s", f"{net // PARTS:,}"]
            print(f"| {' | '.join(cells + [f'{each:.1%}' for each in rows[-1]])} |", flush=True)
    for name, summary in (("Mean", mean), ("Least", min)):
        cells = [f"{summary(column):.1%}" for column in zip(*rows, strict=True)]
        print(f"| {name} | | | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
