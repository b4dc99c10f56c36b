"""Sessions, flown by an independent replay and set beside brute force."""

import random
from functools import cache
from itertools import product

import pytest

from devkit.replay import Replay
from planner.solver.sessions.board import Brief
from planner.solver.sessions.plans import best_sales, best_sessions
from planner.solver.timing import Berth, Clock, Pace, Passage
from planner.solver.trades import Limits, OrderBook, Quote
from planner.solver.units import PARTS
from tests.planner.solver.markets import invent


def boxes(parcels):
    return {parcel.quote.commodity: parcel.boxes for parcel in parcels}


def replayed(session, rules):
    flight = Replay(rules)
    for visit in session.visits:
        flight.call_at(visit.terminal, boxes(visit.sell), boxes(visit.buy))
        assert visit.cash == flight.cash * PARTS
        assert visit.leaves == pytest.approx(flight.seconds)
        assert visit.aboard == flight.aboard
    assert session.fees == flight.fees * PARTS
    assert session.net == (flight.cash - rules.budget) * PARTS
    assert flight.aboard == sum(session.unsold.values())
    return flight


def brute_force(rules, ends=(), via=None):
    """The most cash with an empty hold, from every choice at every stop. Boxes are of 1 SCU."""
    goods = sorted({good for _, good in [*rules.supply, *rules.demand]} | set(rules.cargo))
    shelves = {**rules.supply, **rules.demand}
    keys = list(shelves)

    @cache
    def best(at, seconds, cash, aboard, used, has_called):
        is_over = not any(aboard) and has_called and (not ends or at in ends)
        found = cash if is_over else -1
        for terminal in set(rules.stop) - {at}:
            there = seconds + rules.travel(at, terminal) + rules.stop[terminal]
            if there > rules.seconds:
                continue
            choices = []
            for good, held in zip(goods, aboard, strict=True):
                key, most = (terminal, good), 0
                if key in shelves:
                    most = (shelves[key].scu or 99) - used[keys.index(key)]
                low, high = (0, rules.hold) if key in rules.supply else (-held, 0)
                choices.append(range(max(low, -most), min(high, most) + 1))
            for changes in product(*choices):
                moved = {good: scu for good, scu in zip(goods, changes, strict=True) if scu}
                on = rules.handling(terminal, {g: {1: n} for g, n in moved.items() if n > 0})
                off = rules.handling(terminal, {g: {1: -n} for g, n in moved.items() if n < 0})
                paid = (
                    sum(shelves[terminal, g].price * n for g, n in moved.items()) + on[1] + off[1]
                )
                held = tuple(map(sum, zip(aboard, changes, strict=True)))
                leaves = there + on[0] + off[0]
                if paid <= cash and sum(held) <= rules.hold and leaves <= rules.seconds:
                    now = tuple(
                        scu + (abs(moved.get(good, 0)) if shop == terminal else 0)
                        for (shop, good), scu in zip(keys, used, strict=True)
                    )
                    called = has_called or terminal == via
                    found = max(found, best(terminal, leaves, cash - paid, held, now, called))
        return found

    aboard = tuple(rules.cargo.get(good, 0) for good in goods)
    return best(None, 0, rules.budget, aboard, (0,) * len(keys), via is None)


@pytest.mark.parametrize("kind", ["plain", "to", "via", "cargo"])
@pytest.mark.parametrize("seed", range(12))
def test_small_markets_agree_with_brute_force(seed, kind):
    cargo = {0: 2} if kind == "cargo" else None
    small = {"terminals": 4, "goods": 3, "hold": 3, "minutes": 40, "price": 60, "sizes": [(1,)]}
    market = invent(seed, budget=30 + 7 * (seed % 15), cargo=cargo, **small)
    ends, via = frozenset([10] if kind == "to" else []), 11 if kind == "via" else None
    brief = market.brief._replace(ends=ends, vias=[frozenset([via])] if via else [])
    best = brute_force(market.rules, ends, via)

    sessions = best_sessions(market.book, market.clock, brief, top=1, effort=0.3)
    if best < 0:
        assert all(session.unsold for session in sessions)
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
    brief = market.brief._replace(ends=frozenset(ends), vias=[frozenset(via)] if via else [])
    sessions = best_sessions(market.book, market.clock, brief, top=3, effort=0.1)

    assert sessions
    for session in sessions:
        replayed(session, market.rules)
        stops = [visit.terminal for visit in session.visits]
        assert len(stops) <= 30
        assert not ends or stops[-1] in ends
        assert set(via) <= set(stops)
        idle = {visit.terminal for visit in session.visits if not visit.sell and not visit.buy}
        assert idle <= {*ends, *via}
        assert set(session.unsold) <= set(market.brief.cargo)


def test_the_same_question_gets_the_same_different_answers():
    market = invent(4, terminals=25, goods=14, hold=96, budget=100_000, minutes=90)
    first, again = (
        best_sessions(market.book, market.clock, market.brief, top=3, effort=0.2) for _ in "12"
    )
    assert first == again
    sources = [
        frozenset(parcel.quote for visit in session.visits for parcel in visit.buy)
        for session in first
    ]
    assert len(set(sources)) == 3


def in_a_row(count):
    """Terminals 1, 2, ... that are ten minutes apart, with nothing else to wait for."""
    berths = {terminal: Berth(terminal) for terminal in range(1, count + 1)}
    pace = Pace(speed=1, stop_minutes=0, loading="ignore")
    return Clock(pace, berths, lambda start, end: Passage(600 * abs(start - end)))


def story(session):
    return [
        (
            visit.terminal,
            {parcel.quote.commodity: -parcel.scu for parcel in visit.sell}
            | {parcel.quote.commodity: parcel.scu for parcel in visit.buy},
        )
        for visit in session.visits
    ]


def test_cargo_stays_aboard_past_a_stop_and_profit_is_reinvested():
    supply = [Quote(1, 7, 10, 4), Quote(1, 8, 10, 6), Quote(2, 9, 20, 50)]
    demand = [Quote(3, 7, 50, None), Quote(2, 8, 20, None), Quote(3, 9, 30, None)]
    brief = Brief(1, Limits(10, 100), 1200)
    best, *_ = best_sessions(OrderBook(supply, demand), in_a_row(3), brief, top=1)
    assert story(best) == [(1, {7: 4, 8: 6}), (2, {8: -6, 9: 6}), (3, {7: -4, 9: -6})]


def test_nothing_restocks():
    market = OrderBook([Quote(1, 7, 10, 25)], [Quote(2, 7, 20, None)])
    best, *_ = best_sessions(market, in_a_row(2), Brief(1, Limits(10, 1000), 28_800), top=1)
    assert best.net == 250
    assert len(best.visits) == 6


def test_cheap_cargo_aboard_is_sold_though_trading_would_pay_more():
    market = OrderBook([Quote(3, 7, 10, 99)], [Quote(4, 7, 90, None), Quote(1, 8, 1, None)])
    brief = Brief(3, Limits(10, 1000), 3000, cargo={8: 1})
    best, *_ = best_sessions(market, in_a_row(4), brief, top=1)
    assert not best.unsold


def test_selling_gives_the_best_single_stop_and_the_best_split():
    demand = [Quote(1, 7, 100, 4), Quote(2, 7, 80, None), Quote(3, 8, 30, None), Quote(1, 8, 9, 9)]
    brief = Brief(1, Limits(20, 0), 3600, cargo={7: 10, 8: 5, 9: 5})
    single, split = best_sales(OrderBook([], demand), in_a_row(3), brief)
    assert (story(single), single.unsold) == ([(2, {7: -10})], {8: 5, 9: 5})
    assert story(split) == [(1, {7: -4}), (2, {7: -6}), (3, {8: -5})]
    assert split.unsold == {9: 5}


def test_a_sale_leaves_nothing_aboard_for_being_cheap():
    market = OrderBook([], [Quote(1, 7, 10**6, None), Quote(2, 8, 1, None)])
    _, split = best_sales(market, in_a_row(2), Brief(1, Limits(9, 0), 3600, cargo={7: 8, 8: 1}))
    assert not split.unsold


def test_there_is_no_split_when_one_stop_pays_best():
    demand = [Quote(1, 7, 100, None), Quote(2, 7, 80, None)]
    single, split = best_sales(
        OrderBook([], demand), in_a_row(2), Brief(2, Limits(9, 0), 3600, cargo={7: 9})
    )
    assert (story(single), split) == ([(1, {7: -9})], None)


def test_a_trade_is_found_when_the_way_takes_nearly_all_the_time():
    supply = [Quote(terminal, 7, 10, 5) for terminal in range(1, 13)]
    market = OrderBook([*supply, Quote(9, 8, 10, 5)], [Quote(1, 7, 90, None), Quote(12, 8, 11, 5)])
    brief = Brief(1, Limits(5, 50), 6600, ends=frozenset([12]), vias=[frozenset([5])])
    best, *_ = best_sessions(market, in_a_row(12), brief, top=1)
    assert story(best) == [(5, {}), (9, {8: 5}), (12, {8: -5})]


def test_a_split_takes_the_quickest_way_round():
    goods = [3, 9, 1, 6, 4, 8, 2]
    market = OrderBook([], [Quote(good, good, 100 - good % 4, None) for good in goods])
    brief = Brief(1, Limits(7, 0), 28_800, cargo=dict.fromkeys(goods, 1))
    _, split = best_sales(market, in_a_row(9), brief)
    assert [visit.terminal for visit in split.visits] == sorted(goods)
