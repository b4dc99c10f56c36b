"""Times the trade planner beside solving every pair with HiGHS, and compares simpler loadings."""

import argparse
import io
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from devkit.highs import exact_profit, highs_profit
from planner.solver.relaxation import Good, Problem
from planner.solver.trades import Limits, spreads_in
from planner.solver.units import PARTS

TOP, RANKS = 20, ("profit", "per-gm", "per-hour")
CASES = [(2, 1_000), (46, 50_000), (96, 250_000), (696, 1_000_000), (4_608, 100_000_000)]


def filled(problem: Problem, order: list[Good]) -> int:
    (_, hold, budget), profit = problem, 0
    for price, margin, most, boxes in order:
        scu = boxes.at_most(min(most, hold, budget // price))
        hold, budget, profit = hold - scu, budget - scu * price, profit + scu * margin
    return profit


def single_profit(problem: Problem) -> int:
    return max(filled(problem, [good]) for good in problem.goods)


def greedy_profit(problem: Problem) -> int:
    """Most profit per SCU first."""
    return filled(problem, sorted(problem.goods, key=lambda good: -good.margin))


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def compare(hold: int, budget: int, *, with_highs: bool) -> list[str]:
    from planner.trade import TradeQuestion

    def ask(rank: str) -> TradeQuestion:
        form = TradeQuestion({"scu": hold, "budget": budget, "top": TOP, "rank": rank})
        assert form.is_valid(), form.errors
        return form

    def fastest(rank: str) -> str:
        return f"{min(timed(lambda: ask(rank).answer())[0] for _ in range(5)) * 1000:.0f} ms"

    form, limits = ask("profit"), Limits(hold, budget * PARTS)
    market = form.haulage.order_book(form.offers)
    problems = [
        Problem(goods, limits.hold, limits.budget)
        for seller in market.sellers
        for bids in market.bids_by_buyer(seller).values()
        if (goods := [deal.good for deal in spreads_in(bids, limits)])
    ]
    exact = [exact_profit(problem) for problem in problems]
    planned = [round(trade["profit"] * PARTS) for trade in form.answer()["trades"]]
    assert planned == sorted(exact, reverse=True)[:TOP], "bounding the pairs lost a trade"

    row = [f"{hold:,}", f"{budget:,}", f"{len(problems):,}", *map(fastest, RANKS)]
    if with_highs:
        seconds, profits = timed(lambda: list(map(partial(highs_profit, unit=PARTS), problems)))
        differing = sum(ours != theirs for ours, theirs in zip(exact, profits, strict=True))
        row += [f"{seconds:.1f} s", str(differing)]
    for simpler in (single_profit, greedy_profit):
        gains = [best / simpler(problem) - 1 for best, problem in zip(exact, problems, strict=True)]
        share = mean(gain > 0 for gain in gains or [0])
        row.append(
            f"{share:.0%} of pairs, {mean(gains or [0]):+.1%} mean, {max([0, *gains]):+.0%} most"
        )
    return row


@contextmanager
def database(folder: Path | None) -> Iterator[None]:
    """The configured one, or a folder synced into one that is then thrown away."""
    import django
    from django.core.management import call_command

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "station.settings")
    if not folder:
        django.setup()
        yield
        return
    with tempfile.TemporaryDirectory() as scratch, io.StringIO() as quiet:
        os.environ |= {"STATION_DATA_DIR": f"{scratch}/data", "DATABASE_URL": ""}
        django.setup()
        try:
            call_command("sync_uex", "--from", str(folder), "--json", stdout=quiet)
            yield
        finally:
            call_command("db", "stop", stdout=quiet)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.planner", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="default: the configured database")
    parser.add_argument("--no-highs", action="store_true", help="skip the slow comparison")
    options = parser.parse_args()
    heading = ["Hold", "Budget", "Pairs", *(f"Top {TOP} {rank}" for rank in RANKS)]
    heading += [] if options.no_highs else ["HiGHS, each pair", "Pairs where it differs"]
    heading += ["Gain over one commodity", "Gain over a greedy fill"]
    with database(options.folder):
        print(f"| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
        for hold, budget in CASES:
            row = compare(hold, budget, with_highs=not options.no_highs)
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
