"""Time the trade planner, set its load solver beside HiGHS, and compare simpler loadings."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean
from timeit import repeat
from typing import Any

from benchmarks.database import database
from devkit.highs import exact_profit, highs_load
from planner.solver.evaluate import Itinerary
from planner.solver.load import Objective
from planner.solver.model import START
from planner.solver.ranking import TradeRanking, knapsack_for
from planner.solver.relaxation import Good, Knapsack
from planner.solver.units import PARTS

TOP, RANKS = 20, ("profit", "per-gm", "per-hour")
CASES = [(2, 1_000), (46, 50_000), (96, 250_000), (696, 1_000_000), (4_608, 100_000_000)]


def filled(problem: Knapsack, order: list[Good]) -> int:
    (_, hold, budget), profit = problem, 0
    for price, margin, most, boxes in order:
        scu = boxes.at_most(min(most, hold, budget // price))
        hold, budget, profit = hold - scu, budget - scu * price, profit + scu * margin
    return profit


def single_profit(problem: Knapsack) -> int:
    return max(filled(problem, [good]) for good in problem.goods)


def greedy_profit(problem: Knapsack) -> int:
    """Return the profit of filling the hold with the highest margins first."""
    return filled(problem, sorted(problem.goods, key=lambda good: -good.margin))


def fastest(work: Callable[[], Any]) -> float:
    """Return the milliseconds of the quickest of five calls."""
    return min(repeat(work, "import gc; gc.enable()", number=1, repeat=5)) * 1000


class HighsSearch:
    """This stands in for the planner's search, and solves a pair's load outright."""

    is_solved, work = True, 0

    def __init__(self, objective: Objective) -> None:
        self.load = highs_load(objective.knapsack, unit=PARTS)
        self.score = self.bound = objective.score(self.load)

    def run(self, more_work: int) -> None:
        """There is nothing left to do."""


class HighsRanking(TradeRanking):
    solver: Any = HighsSearch


def compare(hold: int, budget: int) -> list[str]:
    from planner.questions.trade import TradeQuestion

    def ask(rank: str) -> TradeQuestion:
        form = TradeQuestion({"scu": hold, "budget": budget, "top": TOP, "rank": rank})
        assert form.is_valid(), form.errors
        return form

    form = ask("profit")
    book, ship, aim = form.market.book, form.market.ship, form.aim()

    def profits(ranking: type[TradeRanking]) -> list[int]:
        return [trade.itinerary.net for trade in ranking(book, ship, aim).best(TOP).trades]

    trips = (
        (Itinerary(aim.clock, ship, (START, seller, buyer)), spreads)
        for seller, stocks in book.sellers.items()
        for buyer, spreads in book.spreads_by_buyer(stocks, ship.sizes).items()
    )
    problems = [problem for trip in trips if (problem := knapsack_for(*trip)[1]).goods]
    exact = [exact_profit(problem) for problem in problems]
    best = sorted(exact, reverse=True)[:TOP]
    assert profits(TradeRanking) == best, "bounding the pairs lost a trade"
    assert profits(HighsRanking) == best, "HiGHS finds other loads"

    row = [f"{hold:,}", f"{budget:,}", f"{len(problems):,}"]
    row += [f"{fastest(lambda rank=rank: ask(rank).work_out()):.0f} ms" for rank in RANKS]
    ours, theirs = (fastest(partial(profits, each)) for each in (TradeRanking, HighsRanking))
    row += [f"{ours:.0f} ms", f"{theirs:.0f} ms", f"{theirs / ours:.1f}x"]
    for simpler in (single_profit, greedy_profit):
        gains = [best / simpler(problem) - 1 for best, problem in zip(exact, problems, strict=True)]
        share = mean(gain > 0 for gain in gains or [0])
        row.append(
            f"{share:.0%} of pairs, {mean(gains or [0]):+.1%} mean, {max([0, *gains]):+.0%} most"
        )
    return row


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.planner", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="default: the configured database")
    options = parser.parse_args()
    heading = ["Hold", "Budget", "Pairs", *(f"Top {TOP} {rank}" for rank in RANKS)]
    heading += ["Queue with our solver", "Queue with HiGHS", "Ratio"]
    heading += ["Gain over one commodity", "Gain over a greedy fill"]
    with database(options.folder):
        print(f"| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
        for hold, budget in CASES:
            row = compare(hold, budget)
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
