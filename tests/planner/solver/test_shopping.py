"""The shopping solver, against trying every way to buy a small list."""

import random
from collections import defaultdict
from functools import cache
from itertools import chain, pairwise, permutations, product
from math import inf

import pytest

from planner.solver.boxes import NO_BOXES, boxes_of
from planner.solver.clock import Clock, Passage, Site, Timing, pile_of, total_of
from planner.solver.model import START
from planner.solver.shopping import bounds, search
from planner.solver.shopping.purchases import Demand, Problem, Supply, cheapest_split
from planner.solver.shopping.search import best_trip
from planner.solver.units import PARTS

SIZES = [(1,), (1, 2, 4), (1, 2, 4), (2, 4), (3, 4)]
RANKS = ["time", "stops", "price"]


def invented(seed, rank, *, terminals=6, items=3, commodities=1, loading="ignore"):
    """Return a problem whose shops are in places, in orbits that lie on a grid."""
    chance = random.Random(seed)
    orbits = [(chance.randrange(9), chance.randrange(9)) for _ in range(terminals * 2 // 3)]
    kinds = ["city", "space_station", "other"]
    sites, landings = {START: Site(chance.choice(orbits))}, {}
    for shop in range(terminals):
        landings[shop] = landings[shop - 1] if shop and chance.random() < 0.3 else shop
        site = sites.get(landings[shop]) or Site(chance.choice(orbits), chance.choice(kinds))
        sites[shop] = site._replace(is_auto_load=chance.random() < 0.5)
    demands = []
    for line in range(items + commodities):
        supplies = []
        # With an odd seed, as in the game, no terminal sells both items and cargo.
        shops = range(line < items, terminals, 2) if seed % 2 else range(terminals)
        for shop in chance.sample(shops, chance.randint(1, min(len(shops), 3))):
            boxes = NO_BOXES if line < items else boxes_of(chance.choice(SIZES))
            stock = 99 if line < items else boxes.at_most(chance.randint(3, 6))
            supplies.append(Supply(shop, chance.randint(5, 8), stock, boxes))
        quantity = min(chance.randint(1, 9), sum(each.stock for each in supplies))
        demands.append(Demand(quantity, tuple(supplies)))

    def passage(a, b):
        return Passage((abs(a[0] - b[0]) + abs(a[1] - b[1])) * 20 * PARTS)

    clock = Clock(Timing(loading=loading, box_seconds=100), sites, passage)
    return Problem(demands, clock, landings, rank)


def ways_to_buy(quantity, supplies):
    """Return the lowest cost for each set of terminals that is bought from."""
    ways = {}
    amounts = [[n for n in range(min(s.stock, 9) + 1) if s.boxes.add_up_to(n)] for s in supplies]
    for taken in product(*amounts):
        if sum(taken) >= quantity:
            used = frozenset(s.terminal for s, n in zip(supplies, taken, strict=True) if n)
            cost = sum(s.price * n for s, n in zip(supplies, taken, strict=True))
            ways[used] = min(cost, ways.get(used, cost))
    return ways


def quickest(problem, terminals):
    places = {problem.landings[each] for each in terminals}
    return min(problem.clock.empty_tour((START, *order)) for order in permutations(places))


def figures(rank, cost, seconds, stops):
    seconds = round(seconds, 3)
    return {"time": (seconds, cost), "stops": (stops, seconds, cost), "price": (cost,)}[rank]


def brute_force(problem):
    costs = {}
    for ways in product(*(ways_to_buy(*line).items() for line in problem.demands)):
        used, cost = frozenset().union(*(way[0] for way in ways)), sum(way[1] for way in ways)
        costs[used] = min(cost, costs.get(used, cost))
    return [(cost, quickest(problem, used), len(used)) for used, cost in costs.items()]


def assert_buys_the_list(problem, trip):
    purchases = [each for stop in trip.stops for each in stop.purchases]
    for line, demand in enumerate(problem.demands):
        assert sum(each.quantity for each in purchases if each.line == line) >= demand.quantity
    for _, supply, quantity in purchases:
        assert 0 < quantity <= supply.stock
        assert supply.boxes.add_up_to(quantity)
    assert len({stop.terminal for stop in trip.stops}) == len(trip.stops)


@pytest.mark.parametrize("rank", RANKS)
@pytest.mark.parametrize("table_size", [15, 2])
def test_each_rank_agrees_with_brute_force(rank, table_size, monkeypatch):
    monkeypatch.setattr(bounds, "MOST_COVERS_IN_A_TABLE", table_size)
    for seed in range(60):
        problem = invented(seed, rank, commodities=seed % 3)
        trip, is_exact = best_trip(problem)
        best = min(figures(rank, *each) for each in brute_force(problem))
        assert figures(rank, trip.cost, trip.seconds, len(trip.stops)) == best, seed
        assert is_exact
        assert_buys_the_list(problem, trip)


def test_the_lowest_bill_is_flown_the_quickest_way():
    for seed in range(40):
        problem = invented(seed, "price", items=5, commodities=0)
        trip = best_trip(problem).trip
        assert (trip.cost, trip.seconds) == pytest.approx(min(brute_force(problem))[:2]), seed


def piles_for(quantity, supplies):
    """Return every way to share a line between its sellers, with each share rounded up to boxes."""
    shares = product(*(range(min(each.stock, quantity) + 1) for each in supplies))
    return {
        tuple(
            (s.terminal, pile_of(s.boxes, s.boxes.at_least(n)))
            for s, n in zip(supplies, each, strict=True)
            if n
        )
        for each in shares
        if sum(each) == quantity
    }


def quickest_with_loading(problem):
    flown, times = cache(lambda terminals: quickest(problem, terminals)), []
    for ways in product(*(piles_for(*line) for line in problem.demands)):
        piles = defaultdict(list)
        for terminal, pile in chain(*ways):
            piles[terminal].append(pile)
        loads = (problem.clock.best_handling(t, total_of(p), inf) for t, p in piles.items())
        times.append(flown(frozenset(piles)) + sum(each.seconds for each in loads))
    return min(times)


@pytest.mark.parametrize("loading", ["auto", "hand"])
def test_the_quickest_tour_counts_every_way_to_load(loading):
    for seed in range(150):
        problem = invented(seed, "time", terminals=5, items=1, commodities=2, loading=loading)
        trip, is_exact = best_trip(problem)
        assert trip.seconds == pytest.approx(quickest_with_loading(problem)), seed
        assert is_exact
        assert_buys_the_list(problem, trip)


def test_a_slower_seller_is_visited_last_if_that_saves_boxes(monkeypatch):
    sites = {START: Site(0), 1: Site(0), 2: Site(1)}
    clock = Clock(Timing(stop_minutes=1), sites, lambda a, b: Passage(abs(a - b) * PARTS))
    supplies = Supply(1, 5, 96, boxes_of((1, 32))), Supply(2, 5, 16, boxes_of((16,)))
    problem = Problem([Demand(48, supplies)], clock, {1: 1, 2: 2}, "time")
    trip, is_exact = best_trip(problem)
    assert [(s.terminal, s.purchases[0].quantity) for s in trip.stops] == [(1, 32), (2, 16)]
    assert is_exact
    monkeypatch.setattr("planner.solver.shopping.loading.MOST_WORK", 0)
    assert not best_trip(problem).is_exact


def test_shops_in_one_place_share_the_landing():
    problem = invented(3, "time", terminals=12, items=12, commodities=0)
    stops = best_trip(problem).trip.stops
    shared = [(a, b) for a, b in pairwise(stops) if problem.landings[b.terminal] == a.terminal]
    assert shared
    assert all((b.passage, b.leaves) == (None, a.leaves) for a, b in shared)


def test_a_search_that_is_cut_short_says_so_and_still_buys_everything(monkeypatch):
    monkeypatch.setattr(search, "MOST_WORK", 0)
    monkeypatch.setattr(bounds, "MOST_COVERS_IN_A_TABLE", 3)
    problem = invented(1, "time", terminals=60, items=28, commodities=2)
    trip, is_exact = best_trip(problem)
    assert not is_exact
    assert_buys_the_list(problem, trip)


def test_a_large_box_is_bought_only_where_it_is_cheaper():
    bulk, loose = Supply(1, 10, 96, boxes_of((8,))), Supply(2, 30, 96, boxes_of((1,)))
    assert cheapest_split(10, [bulk, loose]).amounts == ((bulk, 8), (loose, 2))
    assert cheapest_split(13, [bulk, loose]).amounts == ((bulk, 16),)
