"""Bounding the pairs gives what solving them all would."""

import random
from fractions import Fraction
from itertools import permutations

import pytest

from planner.solver import trades
from planner.solver.boxes import accepted_by
from planner.solver.relaxation import Good, Problem
from planner.solver.trades import Limits, OrderBook, Quote, best_trades
from tests.planner.solver.test_loads import brute_force

TERMINALS = range(1, 7)


def distance(seller, buyer):
    return None if (seller + buyer) % 5 == 0 else seller * buyer % 4


@pytest.mark.parametrize("stops", [None, 2])
@pytest.mark.parametrize("seed", range(25))
def test_the_top_is_that_of_every_pair_solved_by_brute_force(seed, stops):
    chance = random.Random(seed)

    def offers(caps):
        sizes = [(), (), (2, 4), (4,), (1,)]
        return [
            Quote(terminal, good, chance.randint(5, 12), chance.choice(caps), chance.choice(sizes))
            for terminal in TERMINALS
            for good in range(3)
            if chance.random() < 0.7
        ]

    supply, demand = offers([1, 4, 7]), offers([None, 3, 6])
    limits = Limits(chance.randint(1, 14), chance.randint(5, 120), chance.choice([(), (1, 2)]))
    expected = []
    for seller, buyer in permutations(TERMINALS, 2):
        goods = [
            Good(a.price, b.price - a.price, min(a.scu, b.scu or a.scu), boxes)
            for a in supply
            for b in demand
            if (a.terminal, b.terminal, a.commodity) == (seller, buyer, b.commodity)
            and (boxes := accepted_by(a.sizes, b.sizes, limits.sizes))
        ]
        if profit := brute_force(Problem(goods, limits.hold, limits.budget)):
            gm = distance(seller, buyer)
            score = Fraction(profit, gm + stops) if stops and gm is not None else profit
            order = bool(stops) and gm is None, -score, gm is None, gm or 0
            expected.append((order, seller, buyer, profit))

    ranking = best_trades(OrderBook(supply, demand), limits, distance, top=8, stops=stops)
    assert ranking.is_exact
    found = [(trade.seller, trade.buyer, trade.profit) for trade in ranking.trades]
    assert found == [each[1:] for each in sorted(expected)[:8]]


def test_running_out_of_effort_is_never_silent(monkeypatch):
    chance = random.Random(0)
    prices = [chance.randint(10**7, 10**8) for _ in range(10)]
    supply = [Quote(1, good, price, 50) for good, price in enumerate(prices)]
    demand = [Quote(t, good, 2 * price, None) for good, price in enumerate(prices) for t in (2, 3)]
    monkeypatch.setattr(trades, "EFFORT", 2000)

    ranking = best_trades(OrderBook(supply, demand), Limits(400, 10**10), distance, top=5)
    assert not ranking.is_exact
    assert [0 < trade.profit < trade.bound <= 10**10 for trade in ranking.trades] == [True, True]
