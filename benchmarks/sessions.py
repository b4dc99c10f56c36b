"""Sets the session planner beside two simpler ways to plan, and beside itself with more work."""

import argparse
import gc
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.planner import database
from planner.solver.hourly_load import RateSearch
from planner.solver.relaxation import Load, Problem
from planner.solver.search import LoadSearch
from planner.solver.sessions.board import MOST_STOPS, Brief
from planner.solver.sessions.plans import best_sessions
from planner.solver.timing import Clock, heaped, pile_of
from planner.solver.trades import Bid, Limits, OrderBook, rough_bound, spreads_in
from planner.solver.units import PARTS

SHIPS = [(46, 100_000), (96, 1_000_000), (192, 300_000), (696, 2_000_000), (696, 20_000_000)]
SHIPS += [(4_608, 10_000_000)]
ROUND_SECONDS, WIDTH, PAIRS, HOPS_TRIED = 240, 12, 400, 20


class HopState(NamedTuple):
    cash: int
    seconds: float
    stops: int
    terminal: int | None
    used: Counter[object]  # Of each quote.


class HopByHop:
    """A beam search over hops that each end with an empty hold, under the planner's clock.

    It reinvests, uses up stock and room, may fly empty, and may cut its last load short.
    """

    def __init__(self, market: OrderBook, clock: Clock, brief: Brief, *, is_mixed: bool) -> None:
        self.clock, self.brief, self.is_mixed = clock, brief, is_mixed
        self.pairs = [
            bids for seller in market.sellers for bids in market.bids_by_buyer(seller).values()
        ]

    def best_net(self) -> int:
        budget = best = self.brief.limits.budget
        rounds = defaultdict(list, {0: [HopState(budget, 0, 0, None, Counter())]})
        for number in range(int(self.brief.seconds // ROUND_SECONDS) + 1):
            richest = {each.terminal: each for each in sorted(rounds[number], key=lambda p: p.cash)}
            leaders = sorted(richest.values(), key=lambda each: -each.cash)[:WIDTH]
            limits = self.brief.limits._replace(budget=leaders[0].cash if leaders else 0)
            pairs = nlargest(PAIRS, self.pairs, key=lambda bids: rough_bound(bids, limits))
            for before in leaders:
                for after in self.hops(before, pairs):
                    best = max(best, after.cash)
                    rounds[max(int(after.seconds // ROUND_SECONDS), number + 1)].append(after)
        return best - budget

    def hops(self, before: HopState, pairs: list[list[Bid]]) -> Iterator[HopState]:
        clock, limits = self.clock, self.brief.limits._replace(budget=before.cash)
        here = self.brief.at if before.terminal is None else clock.position(before.terminal)
        touched = {quote.terminal for quote in before.used}
        options = []
        for bids in pairs:
            seller, buyer = (quote.terminal for quote in bids[0])
            seconds = clock.travel(clock.position(seller), clock.position(buyer)) + clock.stop(
                buyer
            )
            if seller != before.terminal:
                seconds += clock.travel(here, clock.position(seller)) + clock.stop(seller)
            if before.seconds + seconds < self.brief.seconds:
                is_touched = seller in touched or buyer in touched
                left = [remaining(bid, before) for bid in bids] if is_touched else bids
                options.append((rough_bound(left, limits) / (seconds + 600), seconds, left))
        for _, seconds, bids in sorted(options, key=lambda each: -each[0])[:HOPS_TRIED]:
            if self.is_mixed and len(bids) > 1:
                yield from self.hauls(before, bids, limits, seconds)
            for bid in bids:
                yield from self.hauls(before, [bid], limits, seconds)

    def hauls(
        self, before: HopState, bids: list[Bid], limits: Limits, seconds: float
    ) -> Iterator[HopState]:
        """The richest load, the best by the hour, and the richest that there is time for."""
        ends = bids[0][0].terminal, bids[0][1].terminal
        stops = before.stops + (1 if ends[0] == before.terminal else 2)
        spreads = spreads_in(bids, limits)
        if not spreads or stops > MOST_STOPS:
            return
        problem = Problem([spread.good for spread in spreads], limits.hold, limits.budget)
        hourly = RateSearch(problem, self.clock, ends, seconds, 0)
        hourly.run(500)
        for load in (richest_load(problem), hourly.load):
            while any(load):
                pile = heaped(map(pile_of, (good.boxes for good in problem.goods), load))
                on, off = (self.clock.handling(end, pile) for end in ends)
                then = before.seconds + seconds + on.seconds + off.seconds
                if then <= self.brief.seconds and problem.cost(load) + on.fee <= before.cash:
                    used = before.used.copy()
                    for spread, scu in zip(spreads, load, strict=True):
                        used.update({q._replace(scu=None): scu for q in spread[:2] if scu})
                    cash = before.cash + problem.profit(load) - on.fee - off.fee
                    yield HopState(cash, then, stops, ends[1], used)
                    break
                load = richest_load(problem._replace(hold=smaller(sum(load))))


def remaining(bid: Bid, progress: HopState) -> Bid:
    supply, demand = (
        quote._replace(scu=quote.scu and quote.scu - progress.used[quote._replace(scu=None)])
        for quote in bid
    )
    return supply, demand


def richest_load(problem: Problem) -> Load:
    search = LoadSearch(problem)
    search.run(500)
    return search.load


def smaller(scu: int) -> int:
    """About a twentieth less, in round boxes."""
    box = next(size for size in (32, 8, 1) if scu > 4 * size or size == 1)
    return (scu - 1 - scu // 20) // box * box


def questions(seed: int, count: int) -> Iterator[tuple[str, OrderBook, Clock, Brief]]:
    """Two hours from a seller that is drawn at random, for each ship in turn."""
    from planner.market import current_haulage
    from planner.session import SessionQuestion

    offers, chance = current_haulage().offers, random.Random(seed)
    starts = sorted({o.terminal.uex_id for o in offers if o.side == "buy" and not o.left_out()})
    for number in range(count):
        hold, budget = SHIPS[number % len(SHIPS)]
        at = f"terminal:{chance.choice(starts)}"
        form = SessionQuestion({"at": at, "scu": hold, "budget": budget})
        assert form.is_valid(), form.errors
        market = form.haulage.order_book(form.offers)
        yield f"{hold:,} SCU, {budget:,}", market, form.clock_for(), form.brief


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sessions", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="default: the configured database")
    parser.add_argument("--seed", type=int, default=1, help="for where the questions start")
    parser.add_argument("--questions", type=int, default=12)
    parser.add_argument("--effort", type=int, default=100, help="of the longer search; 0 is none")
    parser.add_argument("--no-simpler", action="store_true", help="skip the simpler planners")
    options = parser.parse_args()
    rivals = [] if options.no_simpler else ["one good a hop", "mixed, emptied at each stop"]
    rivals += [f"{options.effort} times the work"] if options.effort else []
    heading = ["Hold, budget", "CPU", "Net profit", *(f"÷ {rival}" for rival in rivals)]
    print(f"| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
    rows = []
    with database(options.folder):
        for ship, *question in questions(options.seed, options.questions):
            started = time.process_time()
            net = best_sessions(*question, top=3)[0].net
            seconds = time.process_time() - started
            styles = [] if options.no_simpler else [False, True]
            nets = [HopByHop(*question, is_mixed=style).best_net() for style in styles]
            if options.effort:
                gc.disable()  # It would keep looking through a very wide beam.
                nets.append(best_sessions(*question, top=1, effort=options.effort)[0].net)
                gc.enable()
                gc.collect()
            rows.append([net / each for each in nets])
            cells = [ship, f"{seconds:.2f} s", f"{net // PARTS:,}"]
            print(f"| {' | '.join(cells + [f'{each:.1%}' for each in rows[-1]])} |", flush=True)
    for name, summary in (("Mean", mean), ("Least", min)):
        cells = [f"{summary(column):.1%}" for column in zip(*rows, strict=True)]
        print(f"| {name} | | | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
