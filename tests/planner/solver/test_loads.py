"""The search, against brute force and an independent solver."""

import random
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devkit.highs import exact_profit, highs_load
from planner.solver.boxes import STANDARD_SIZES, accepted_by
from planner.solver.load import LoadSearch, MostProfit
from planner.solver.ranking import WORK
from planner.solver.relaxation import Good, Knapsack
from tests.planner.solver.knapsacks import best_profit

SIZES = [(1, 2), (2,), (4, 8), (8, 16, 24, 32), (16, 24), (24, 32), (32,), (3, 5)]
# Margins from prices. All but the first leave a bound little to tell the goods apart by.
MARGINS = {
    "unrelated": lambda price, chance: chance.randint(1, price),
    "equal per SCU": lambda price, chance: 500,
    "nearly equal per SCU": lambda price, chance: 500 + chance.randint(0, 3),
    "equal per credit": lambda price, chance: price,
    "nearly equal per credit": lambda price, chance: round(price * 0.27) + 1,
    "a markup and a fee": lambda price, chance: price // 4 + 100,
    "a markup less a fee": lambda price, chance: max(price - 90, 1),
}


def solved(knapsack):
    """Return the best load's profit, after checking the load against every limit."""
    search = LoadSearch(MostProfit(knapsack))
    search.run(WORK)
    assert search.is_solved
    assert sum(search.load) <= knapsack.hold
    assert knapsack.cost(search.load) <= knapsack.cash
    for good, scu in zip(knapsack.goods, search.load, strict=True):
        assert scu <= good.most
        assert sum(size * count for size, count in good.boxes.pack(scu).items()) == scu
    assert search.score == knapsack.profit(search.load)
    return search.score


def invent(seed, margins, *, goods, stock, dearest):
    """Return a knapsack in which both limits tend to bind."""
    chance = random.Random(f"{seed} {margins}")
    sizes = chance.choice([[(1,)], SIZES, [(16, 24), (24, 32)]])
    prices = [chance.randint(dearest // 30 + 1, dearest) for _ in range(goods)]
    boxes = [accepted_by(chance.choice(sizes)) for _ in prices]
    offered = [
        Good(price, MARGINS[margins](price, chance), chance.randint(1, stock * each.step), each)
        for price, each in zip(prices, boxes, strict=True)
    ]
    hold = int(sum(good.most for good in offered) * chance.uniform(0.1, 1))
    return Knapsack(offered, hold, int(hold * sum(prices) / goods * chance.uniform(0.4, 1.1)))


@pytest.mark.parametrize("margins", MARGINS)
def test_small_loads_agree_with_brute_force(margins):
    for seed in range(40):
        knapsack = invent(seed, margins, goods=1 + seed % 4, stock=8, dearest=300)
        assert solved(knapsack) == best_profit(knapsack), seed


@pytest.mark.parametrize("margins", MARGINS)
def test_large_loads_agree_with_a_milp_solver(margins):
    for seed in range(4):
        goods = 22 if "SCU" in margins or margins == "unrelated" else 6
        knapsack = invent(seed, margins, goods=goods, stock=60, dearest=900)
        assert solved(knapsack) == knapsack.profit(highs_load(knapsack)), seed


@pytest.mark.parametrize("margins", MARGINS)
def test_many_like_goods_in_large_holds_are_proven_or_all_but(margins):
    for seed in range(2):
        search = LoadSearch(MostProfit(invent(seed, margins, goods=22, stock=3000, dearest=30_000)))
        search.run(WORK)
        may_stay_open = "credit" in margins or "markup" in margins
        assert search.bound - search.score <= (search.score // 10**6 if may_stay_open else 0)


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from(list(MARGINS)), st.integers(1, 40))
def test_profit_never_falls_as_hold_or_budget_grows(seed, margins, more):
    knapsack = invent(seed, margins, goods=5, stock=40, dearest=500)
    profit = exact_profit(knapsack)
    for step in (1, more):
        assert exact_profit(knapsack._replace(hold=knapsack.hold + step)) >= profit
        assert exact_profit(knapsack._replace(cash=knapsack.cash + step)) >= profit


def test_a_search_cut_short_brackets_the_best_profit():
    knapsack = invent(1, "nearly equal per credit", goods=12, stock=60, dearest=30_000)
    search = LoadSearch(MostProfit(knapsack))
    search.run(300)
    assert not search.is_solved
    assert search.score <= exact_profit(knapsack) <= search.bound


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_quantities_are_packed_in_the_fewest_boxes(count):
    for sizes in combinations(STANDARD_SIZES, count):
        boxes, fewest = accepted_by(sizes), {0: 0}
        for scu in range(1, 1200):
            if smaller := [fewest[scu - size] for size in sizes if scu - size in fewest]:
                fewest[scu] = min(smaller) + 1
        assert [scu for scu in range(1200) if boxes.add_up_to(scu)] == list(fewest)
        assert all(sum(boxes.pack(scu).values()) == fewest[scu] for scu in list(fewest)[::7])


def test_a_list_of_impossible_sizes_is_not_a_blank_one():
    assert accepted_by((0, 2_000_000_000), ()) is None
