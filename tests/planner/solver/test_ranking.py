"""The ranking of trades by profit, against solving every pair by brute force."""

import random
from fractions import Fraction
from itertools import permutations

import pytest

from planner.solver import ranking as solver
from planner.solver.boxes import accepted_by
from planner.solver.clock import Clock, Passage, Site, Timing
from planner.solver.model import START, UNLIMITED, OrderBook, Quote, Ship
from planner.solver.ranking import ByProfit, TradeRanking
from planner.solver.relaxation import Good, Knapsack
from tests.planner.solver.knapsacks import best_profit

TERMINALS = range(1, 7)


def distance(seller, buyer):
    return None if (seller + buyer) % 5 == 0 else seller * buyer % 4


def best_trades(market, ship, top, stops=None):
    def passage(*ends):
        return None if distance(*ends) is None else Passage(distance(*ends))

    clock = Clock(Timing(), {each: Site(each) for each in TERMINALS} | {START: Site(None)}, passage)
    return TradeRanking(market, ship, ByProfit(clock, stops, needs_way=False)).best(top)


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

    supply, demand = offers([1, 4, 7]), offers([UNLIMITED, 3, 6])
    ship = Ship(chance.randint(1, 14), chance.randint(5, 120), chance.choice([(), (1, 2)]))
    expected = []
    for seller, buyer in permutations(TERMINALS, 2):
        goods = [
            Good(a.price, b.price - a.price, min(a.scu, b.scu), boxes)
            for a in supply
            for b in demand
            if (a.terminal, b.terminal, a.commodity) == (seller, buyer, b.commodity)
            and (boxes := accepted_by(a.sizes, b.sizes, ship.sizes))
        ]
        if profit := best_profit(Knapsack(goods, ship.hold, ship.cash)):
            gm = distance(seller, buyer)
            score = Fraction(profit, gm + stops) if stops and gm is not None else profit
            order = bool(stops) and gm is None, -score, gm is None, gm or 0
            expected.append((order, seller, buyer, profit))

    ranking = best_trades(OrderBook(supply, demand), ship, top=8, stops=stops)
    assert ranking.is_exact
    found = [(*trade.itinerary.tour[1:], trade.itinerary.net) for trade in ranking.trades]
    assert found == [each[1:] for each in sorted(expected)[:8]]


def test_running_out_of_effort_is_never_silent(monkeypatch):
    chance = random.Random(0)
    prices = [chance.randint(10**7, 10**8) for _ in range(10)]
    supply = [Quote(1, good, price, 50) for good, price in enumerate(prices)]
    demand = [Quote(t, good, 2 * price) for good, price in enumerate(prices) for t in (2, 3)]
    monkeypatch.setattr(solver, "WORK", 2000)

    ranking = best_trades(OrderBook(supply, demand), Ship(400, 10**10), top=5)
    assert not ranking.is_exact
    assert [0 < trade.itinerary.net < trade.bound <= 10**10 for trade in ranking.trades] == [
        True,
        True,
    ]
