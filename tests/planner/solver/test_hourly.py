"""Trades by the hour, against every load of every pair under the replay's own clock."""

from collections import Counter
from itertools import permutations, product
from math import inf

import pytest

from planner.solver import ranking as solver
from planner.solver.boxes import accepted_by
from planner.solver.ranking import ByRate, TradeRanking
from planner.solver.units import PARTS
from tests.planner.solver.markets import invent


def rate_of(rules, seller, buyer, load):
    """Return the profit a second of a load, in SCU by good, or -inf if it cannot be paid for."""
    goods, profit = {}, 0
    for good, scu in load.items():
        supply, demand = rules.supply[seller, good], rules.demand[buyer, good]
        profit += (demand.price - supply.price) * scu
        if scu:
            goods[good] = accepted_by(supply.sizes, demand.sizes).pack(scu)
    cost = sum(rules.supply[seller, good].price * scu for good, scu in load.items())
    seconds = rules.travel(None, seller) + rules.travel(seller, buyer)
    seconds += rules.stop[seller] + rules.stop[buyer]
    rates = [
        (profit - on[1] - off[1]) / (seconds + on[0] + off[0])
        for on, off in product(rules.handlings(seller, goods), rules.handlings(buyer, goods))
        if cost + on[1] <= rules.budget
    ]
    return max(rates, default=-inf)


def best_rate(rules, seller, buyer):
    choices = {}
    for (terminal, good), supply in rules.supply.items():
        demand = rules.demand.get((buyer, good))
        if terminal == seller and demand and (boxes := accepted_by(supply.sizes, demand.sizes)):
            most = min(supply.scu, demand.scu or supply.scu, rules.hold)
            choices[good] = list(filter(boxes.add_up_to, range(most + 1)))
    loads = (dict(zip(choices, scus, strict=True)) for scus in product(*choices.values()))
    fitting = (load for load in loads if sum(load.values()) <= rules.hold)
    return max(rate_of(rules, seller, buyer, load) for load in fitting)


def ranked(market, top):
    return TradeRanking(market.book, market.ship, ByRate(market.clock)).best(top)


def ends(trade):
    return trade.itinerary.tour[1:]


@pytest.mark.parametrize("seed", range(40))
def test_loads_are_within_a_hundredth_of_the_best_and_every_line_pays(seed):
    hold, price = (13, 46, 46, 130)[seed % 4], (150, 600, 9000)[seed % 3]
    market = invent(
        seed,
        terminals=4,
        goods=4 if hold > 100 else 7,
        hold=hold,
        budget=hold * price // (1 + seed % 5),
        minutes=0,
        price=price,
        box_seconds=(30, 30, 90, 10, 30, 30, 30)[seed % 7],
    )
    rules, ranking = market.rules, ranked(market, top=100)
    best = {pair: best_rate(rules, *pair) for pair in permutations(rules.stop, 2)}

    assert ranking.is_exact
    assert {ends(trade) for trade in ranking.trades} == {pair for pair in best if best[pair] > 0}
    rates = []
    for trade in ranking.trades:
        load = {lot.spread.supply.commodity: lot.scu for lot in trade.itinerary.lots}
        rates.append(trade.itinerary.net / PARTS / trade.itinerary.seconds)
        assert 0.99 * rate_of(rules, *ends(trade), load) <= rates[-1]
        assert 0.99 * best[ends(trade)] <= rates[-1] <= best[ends(trade)] + 1e-9
        assert all(
            rate_of(rules, *ends(trade), load | {good: 0}) <= 1.01 * rates[-1] for good in load
        )
    assert rates == pytest.approx(sorted(rates, reverse=True))


@pytest.mark.parametrize("seed", range(5))
def test_the_list_is_the_best_two_of_each_seller(seed):
    market = invent(seed, terminals=16, goods=9, hold=96, budget=90_000, minutes=0)
    seen, expected = Counter(), []
    for trade in ranked(market, top=1000).trades:
        seen[ends(trade)[0]] += 1
        if seen[ends(trade)[0]] <= 2:
            expected.append(ends(trade))
    assert [ends(trade) for trade in ranked(market, top=10).trades] == expected[:10]


def test_running_out_of_effort_is_never_silent(monkeypatch):
    monkeypatch.setattr(solver, "WORK", 2000)
    ranking = ranked(invent(1, terminals=16, goods=30, hold=96, budget=90_000, minutes=0), top=3)
    assert not ranking.is_exact
    assert [0 < trade.itinerary.net <= trade.bound for trade in ranking.trades] == [True] * 3


@pytest.mark.parametrize("seed", range(10))
def test_auto_load_never_gives_a_pair_a_lower_rate_than_loading_by_hand(seed):
    def rates(loading):
        terms = {"hold": 640, "budget": 10**6, "minutes": 0, "price": 150 * (1 + seed)}
        trades = ranked(invent(seed, terminals=6, goods=5, loading=loading, **terms), 100).trades
        return {ends(each): each.itinerary.net / each.itinerary.seconds for each in trades}

    by_auto, by_hand = rates("auto"), rates("hand")
    assert by_hand
    assert all(by_auto[pair] >= rate for pair, rate in by_hand.items())
