"""Sessions, flown by an independent replay and set beside brute force."""

import random
from functools import cache
from itertools import product
from operator import add

import pytest

from devkit.replay import Replay
from planner.solver.model import START, Quote
from planner.solver.sessions.sales import best_sales
from planner.solver.units import PARTS
from tests.planner.solver.markets import best_sessions, in_a_row, invent, stops_of, unsold


def boxes(parcels):
    return {parcel.quote.commodity: parcel.boxes for parcel in parcels}


def replayed(session, rules):
    flight = Replay(rules)
    for visit in session.visits():
        flight.call_at(
            visit.terminal,
            boxes(visit.sell),
            boxes(visit.buy),
            (visit.unloading.is_auto, visit.loading.is_auto),
        )
        assert visit.cash == flight.cash * PARTS
        assert visit.leaves == pytest.approx(flight.seconds)
        assert visit.aboard == flight.aboard
    assert session.fees == flight.fees * PARTS
    assert session.net == (flight.cash - rules.budget) * PARTS
    assert flight.aboard == sum(unsold(session).values())
    return flight


def brute_force(rules, ends=(), via=None):
    """Return the most cash that ends with an empty hold, by trying every choice at every stop."""
    goods = sorted({good for _, good in [*rules.supply, *rules.demand]} | set(rules.cargo))
    kiosk_lines = {**rules.supply, **rules.demand}
    terminals, travel = list(rules.stop), cache(rules.travel)

    @cache
    def deals(terminal, aboard, used):
        """Return each deal's cost with its fees, its seconds, and the SCU then aboard and used."""
        choices, found = [], []
        for good, held, scu in zip(goods, aboard, used, strict=True):
            key = terminal, good
            most = (kiosk_lines[key].scu or 99) - scu if key in kiosk_lines else 0
            low, high = (0, rules.hold) if key in rules.supply else (-held, 0)
            choices.append(range(max(low, -most), min(high, most) + 1))
        for changes in product(*choices):
            if sum(held := tuple(map(add, aboard, changes))) <= rules.hold:
                moved = {good: scu for good, scu in zip(goods, changes, strict=True) if scu}
                on = rules.handlings(terminal, {g: {1: n} for g, n in moved.items() if n > 0})[0]
                off = rules.handlings(terminal, {g: {1: -n} for g, n in moved.items() if n < 0})[0]
                paid = sum(kiosk_lines[terminal, g].price * n for g, n in moved.items())
                now_used = tuple(map(add, used, map(abs, changes)))
                found.append((paid + on[1] + off[1], on[0] + off[0], held, now_used))
        return found

    @cache
    def best(at, seconds, cash, aboard, used, has_called):
        is_over = not any(aboard) and has_called and (not ends or at in ends)
        found = cash if is_over else -1
        for n, terminal in enumerate(terminals):
            there = seconds + travel(at, terminal) + rules.stop[terminal]
            if terminal == at or there > rules.seconds:
                continue
            called = has_called or terminal == via
            for paid, handling, held, used_here in deals(terminal, aboard, used[n]):
                if paid <= cash and (leaves := there + handling) <= rules.seconds:
                    now = (*used[:n], used_here, *used[n + 1 :])
                    found = max(found, best(terminal, leaves, cash - paid, held, now, called))
        return found

    aboard = tuple(rules.cargo.get(good, 0) for good in goods)
    return best(None, 0, rules.budget, aboard, ((0,) * len(goods),) * len(terminals), via is None)


@pytest.mark.parametrize("kind", ["plain", "to", "via", "cargo"])
@pytest.mark.parametrize("seed", range(12))
def test_small_markets_agree_with_brute_force(seed, kind):
    cargo = {0: 2} if kind == "cargo" else None
    small = {"terminals": 4, "goods": 3, "hold": 3, "minutes": 40, "price": 60, "sizes": [(1,)]}
    market = invent(seed, budget=30 + 7 * (seed % 15), cargo=cargo, **small)
    ends, via = frozenset([10] if kind == "to" else []), 11 if kind == "via" else None
    problem = market.problem(0.3, ends=ends, vias=[frozenset([via])] if via else [])
    best = brute_force(market.rules, ends, via)

    sessions = best_sessions(problem)
    if best < 0:
        assert all(unsold(session) for session in sessions)
    else:
        cash = [replayed(session, market.rules).cash for session in sessions]
        assert cash == ([best] if best > market.rules.budget else [])


@pytest.mark.parametrize("seed", range(24))
def test_every_session_can_be_flown(seed):
    chance = random.Random(seed)
    hold = chance.choice([7, 46, 96, 696, 4608])
    market = invent(
        seed,
        terminals=14,
        goods=8,
        hold=hold,
        budget=hold * chance.choice([300, 2000, 50_000]),
        minutes=chance.choice([60, 120, 480]),
        cargo=chance.choice([None, {1: hold // 2, 2: 1}]),
        loading=chance.choice(["auto", "auto", "hand", "ignore"]),
        box_seconds=chance.choice([30, 10]),
    )
    ends, via = chance.choice([(), (10, 11)]), chance.choice([(), (12,)])
    problem = market.problem(0.1, ends=frozenset(ends), vias=[frozenset(via)] if via else [])
    sessions = best_sessions(problem, top=3)

    assert sessions
    for session in sessions:
        replayed(session, market.rules)
        stops = [visit.terminal for visit in session.visits()]
        assert len(stops) <= 30
        assert not ends or stops[-1] in ends
        assert set(via) <= set(stops)
        idle = {visit.terminal for visit in session.visits() if not visit.sell and not visit.buy}
        assert idle <= {*ends, *via}
        assert set(unsold(session)) <= set(market.rules.cargo)


def test_the_same_question_gets_the_same_different_answers():
    market = invent(4, terminals=25, goods=14, hold=96, budget=100_000, minutes=90)
    first, again = (best_sessions(market.problem(0.2), top=3) for _ in "12")
    assert list(map(stops_of, first)) == list(map(stops_of, again))
    sources = [
        frozenset(parcel.quote for visit in session.visits() for parcel in visit.buy)
        for session in first
    ]
    assert len(set(sources)) == 3


def test_cargo_stays_aboard_past_a_stop_and_profit_is_reinvested():
    supply = [Quote(1, 7, 10, 4), Quote(1, 8, 10, 6), Quote(2, 9, 20, 50)]
    demand = [Quote(3, 7, 50), Quote(2, 8, 20), Quote(3, 9, 30)]
    [best] = best_sessions(in_a_row(supply, demand, 1, 10, 100, 1200))
    assert stops_of(best) == [(1, {7: 4, 8: 6}), (2, {8: -6, 9: 6}), (3, {7: -4, 9: -6})]


def test_nothing_restocks():
    [best] = best_sessions(in_a_row([Quote(1, 7, 10, 25)], [Quote(2, 7, 20)], 1, 10, 1000, 28_800))
    assert (best.net, len(stops_of(best))) == (250, 6)


def test_cheap_cargo_aboard_is_sold_though_trading_would_pay_more():
    supply, demand = [Quote(3, 7, 10, 99)], [Quote(4, 7, 90), Quote(1, 8, 1)]
    [best] = best_sessions(in_a_row(supply, demand, 3, 10, 1000, 3000, {8: 1}))
    assert not unsold(best)


def test_cargo_in_known_boxes_goes_only_to_a_buyer_who_takes_them():
    cargo = Quote(START, 7, 0, 32, (32,)), Quote(START, 7, 0, 4, (2,))
    demand = [Quote(1, 7, 100, sizes=(1, 2, 4)), Quote(2, 7, 80)]
    split = best_sales(in_a_row([], demand, 1, 36, 0, 3600, cargo)).split
    assert [boxes(visit.sell) for visit in split.visits()] == [{7: {2: 2}}, {7: {32: 1}}]


def test_selling_gives_the_best_single_stop_the_quickest_and_the_best_split():
    demand = [Quote(1, 7, 100, 4), Quote(2, 7, 80), Quote(3, 8, 30), Quote(1, 8, 9, 9)]
    single, quick, split = best_sales(in_a_row([], demand, 1, 20, 0, 3600, {7: 10, 8: 5, 9: 5}))
    assert (stops_of(single), unsold(single)) == ([(2, {7: -10})], {8: 5, 9: 5})
    assert stops_of(quick) == [(1, {7: -4, 8: -5})]
    assert stops_of(split) == [(1, {7: -4}), (2, {7: -6}), (3, {8: -5})]
    assert unsold(split) == {9: 5}


def test_a_sale_leaves_nothing_aboard_for_being_cheap():
    demand = [Quote(1, 7, 10**6), Quote(2, 8, 1)]
    assert not unsold(best_sales(in_a_row([], demand, 1, 9, 0, 3600, {7: 8, 8: 1})).split)


def test_there_is_no_other_sale_when_the_nearest_stop_pays_best():
    demand = [Quote(1, 7, 100), Quote(2, 7, 80)]
    single, *others = best_sales(in_a_row([], demand, 1, 9, 0, 3600, {7: 9}))
    assert (stops_of(single), others) == ([(1, {7: -9})], [None, None])


def test_a_trade_is_found_when_the_way_takes_nearly_all_the_time():
    supply = [*(Quote(terminal, 7, 10, 5) for terminal in range(1, 13)), Quote(9, 8, 10, 5)]
    demand = [Quote(1, 7, 90), Quote(12, 8, 11, 5)]
    way = {"ends": frozenset([12]), "vias": [frozenset([5])]}
    [best] = best_sessions(in_a_row(supply, demand, 1, 5, 50, 6600, **way))
    assert stops_of(best) == [(5, {}), (9, {8: 5}), (12, {8: -5})]


def test_a_split_takes_the_quickest_way_round():
    goods = [3, 9, 1, 6, 4, 8, 2]
    demand = [Quote(good, good, 100 - good % 4) for good in goods]
    split = best_sales(in_a_row([], demand, 1, 7, 0, 28_800, dict.fromkeys(goods, 1))).split
    assert list(split.tour[1:]) == sorted(goods)
