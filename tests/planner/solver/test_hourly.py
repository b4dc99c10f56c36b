"""Trades by the hour, against every load of every pair under the replay's own clock."""

from collections import Counter
from itertools import permutations, product
from math import inf

import pytest

from planner.solver import hourly_trades
from planner.solver.boxes import accepted_by
from planner.solver.hourly_trades import best_hourly_trades
from tests.planner.solver.markets import invent


def rate_of(rules, seller, buyer, load):
    """`load` is the SCU of each good. One that cannot be paid for is the worst of all."""
    goods, profit = {}, 0
    for good, scu in load.items():
        supply, demand = rules.supply[seller, good], rules.demand[buyer, good]
        profit += (demand.price - supply.price) * scu
        if scu:
            goods[good] = accepted_by(supply.sizes, demand.sizes).pack(scu)
    on, off = rules.handling(seller, goods), rules.handling(buyer, goods)
    cost = sum(rules.supply[seller, good].price * scu for good, scu in load.items())
    if cost + on[1] > rules.budget:
        return -inf
    seconds = rules.travel(None, seller) + rules.travel(seller, buyer) + on[0] + off[0]
    return (profit - on[1] - off[1]) / (seconds + rules.stop[seller] + rules.stop[buyer])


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
    limits = market.brief.limits
    return best_hourly_trades(market.book, limits, market.clock, top=top, at=0)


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
    assert {trade[:2] for trade in ranking.trades} == {pair for pair in best if best[pair] > 0}
    rates = []
    for trade in ranking.trades:
        load = {spread.supply.commodity: scu for spread, scu in trade.cargo}
        rates.append(rate_of(rules, *trade[:2], load))
        assert 0.99 * best[trade[:2]] <= rates[-1] <= best[trade[:2]]
        assert all(rate_of(rules, *trade[:2], load | {good: 0}) <= rates[-1] for good in load)
    assert rates == pytest.approx(sorted(rates, reverse=True))


@pytest.mark.parametrize("seed", range(5))
def test_the_list_is_the_best_two_of_each_seller(seed):
    market = invent(seed, terminals=16, goods=9, hold=96, budget=90_000, minutes=0)
    seen, expected = Counter(), []
    for trade in ranked(market, top=1000).trades:
        seen[trade.seller] += 1
        if seen[trade.seller] <= 2:
            expected.append(trade[:2])
    assert [trade[:2] for trade in ranked(market, top=10).trades] == expected[:10]


def test_running_out_of_effort_is_never_silent(monkeypatch):
    monkeypatch.setattr(hourly_trades, "EFFORT", 2000)
    ranking = ranked(invent(1, terminals=16, goods=30, hold=96, budget=90_000, minutes=0), top=3)
    assert not ranking.is_exact
    assert [0 < trade.profit <= trade.bound for trade in ranking.trades] == [True] * 3
