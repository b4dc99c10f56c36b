"""Selling to the best buyers, against trying every way."""

from itertools import combinations, pairwise, permutations, product
from random import Random

import pytest

from planner.solver.boxes import IN_PODS, accepted_by
from planner.solver.clock import Clock, Passage, Site, Timing
from planner.solver.model import START, OrderBook, Quote
from planner.solver.refining import MOST_ORDERED, Buyers, worth_of

SIZES = [(), (), (1, 2), (2, 4), (4,), (8,), (3, 5)]


def buyers_at(chance, quotes, terminals):
    ids = [START, *range(terminals)]
    gm = {pair: chance.randint(1, 90) * 10_000 for pair in product(ids, ids)}
    clock = Clock(Timing(), {each: Site(each) for each in ids}, lambda *ends: Passage(gm[ends]))
    return Buyers(OrderBook([], quotes), clock, ())


def most_by_trying_all(stocks, quotes):
    whole, *fraction = stocks
    amounts = [
        [scu for scu in range(q.scu + 1) if accepted_by(whole.sizes, q.sizes).add_up_to(scu)]
        for q in quotes
    ]
    best = 0
    for load in (load for load in product(*amounts) if sum(load) <= whole.scu):
        extras = [
            quote.price * part.cscu // 100
            for part, (quote, scu) in product(fraction, zip(quotes, load, strict=True))
            if scu < quote.scu and accepted_by(part.sizes, quote.sizes)
        ]
        takings = sum(quote.price * scu for quote, scu in zip(quotes, load, strict=True))
        best = max(best, takings + max(extras, default=0))
    return best


@pytest.mark.parametrize("sizes", [(), IN_PODS])
def test_no_way_of_dividing_a_good_among_its_buyers_fetches_more(sizes):
    for seed in range(150):
        chance = Random(seed)
        quotes = [
            Quote(n, 1, chance.randint(8, 12) * 100, chance.randint(1, 9), chance.choice(SIZES))
            for n in range(chance.randint(1, 4 if not sizes else 3))
        ]
        stocks = [Quote(START, 1, 0, chance.randint(1, 18), sizes)]
        stocks += [Quote(START, 1, 0, 1, sizes or (1,), chance.randint(1, 99))] * (seed % 2)
        shares = buyers_at(chance, quotes, len(quotes)).shares(START, tuple(stocks))
        assert worth_of(shares) == most_by_trying_all(stocks, quotes), seed


@pytest.mark.parametrize("seed", range(6))
def test_no_order_of_the_stops_is_quicker(seed):
    buyers = buyers_at(Random(seed), [], 6)

    def seconds(tour):
        return sum(buyers.clock.hop(*hop) for hop in pairwise((START, *tour)))

    quickest = min(map(seconds, permutations(range(6))))
    assert seconds(buyers.in_order(START, range(6))) == pytest.approx(quickest)


def test_a_long_sale_still_calls_at_every_buyer_once():
    terminals = range(MOST_ORDERED + 5)
    buyers = buyers_at(Random(0), [], len(terminals))
    assert sorted(buyers.in_order(START, [*terminals, 0])) == list(terminals)


def test_the_chosen_stops_come_close_to_the_best_of_all_sets():
    for seed in range(30):
        chance = Random(seed)
        quotes = [
            Quote(terminal, good, chance.randint(900, 1000), chance.randint(3, 20))
            for good, terminal in product(range(3), range(5))
            if chance.random() < 0.7
        ]
        goods = [(Quote(START, good, 0, chance.randint(1, 12)),) for good in range(3)]
        buyers, time_value = buyers_at(chance, quotes, 5), 0.3

        def score(stops, buyers=buyers, goods=goods, time_value=time_value):
            tour = START, *buyers.in_order(START, stops)
            takings = sum(worth_of(buyers.shares(START, each, tour)) for each in goods)
            return takings - time_value * buyers.clock.empty_tour(tour)

        best = max(score(some) for count in range(6) for some in combinations(range(5), count))
        assert score(buyers.best_tour(START, goods, time_value)[1:]) >= 0.98 * best, seed
