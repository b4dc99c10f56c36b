from datetime import UTC, datetime

import pytest

from catalog.models import Orbit, OrbitDistance
from catalog.queries.distances import nearest_orbits
from catalog.queries.history import price_levels
from tests.support.factories import CommodityFactory, CommodityPriceFactory, TerminalFactory


def at(day, hour=0):
    return datetime(2030, 1, day, hour, tzinfo=UTC)


@pytest.fixture
def tea(db):
    return CommodityFactory()


def report(tea, terminal, when, sell, buy=None):
    tea.price_history.create(terminal=terminal, reported_at=when, price_sell=sell, price_buy=buy)


def sells(tea, **asked):
    return [(level.at, level.best_sell, level.sell) for level in price_levels(tea, **asked)]


def test_one_terminal_has_the_prices_that_it_reported_and_no_others(tea):
    shop = TerminalFactory(is_available_live=False)
    report(tea, shop, at(1, 9), 700)
    report(tea, shop, at(1, 10), 900)
    report(tea, TerminalFactory(), at(1, 11), 100)
    assert sells(tea, terminal=shop) == [(at(1, 9), 700, 700), (at(1, 10), 900, 900)]
    assert sells(tea, terminal=shop, daily=True) == [(at(1, 10), 900, 900)]


@pytest.mark.parametrize("daily", [False, True])
def test_a_rise_at_the_cheapest_terminal_is_no_fall(tea, daily):
    low, middle, high = TerminalFactory.create_batch(3)
    for terminal, price in [(low, 100), (middle, 200), (high, 300)]:
        report(tea, terminal, at(1), price)
    report(tea, low, at(3), 110)
    report(tea, low, at(5), 250)
    expected = [(at(1), 300, 200), (at(3), 300, 200), (at(5), 300, 250)]
    assert sells(tea, daily=daily) == expected
    assert sells(tea, daily=daily, since=at(2)) == expected[1:]


def test_the_best_price_to_buy_at_is_the_lowest(tea):
    for price in (30, 35, 45, 70):
        report(tea, TerminalFactory(), at(1), None, buy=price)
    [level] = price_levels(tea)
    assert (level.best_buy, level.buy, level.best_sell, level.sell) == (30, 40, None, None)


def test_a_price_is_carried_until_it_ends(tea):
    steady, stops, unlisted = TerminalFactory.create_batch(3)
    closed = TerminalFactory(retired_at=at(4))
    for terminal, price in [(steady, 100), (closed, 110), (unlisted, 120), (stops, 130)]:
        report(tea, terminal, at(1), price)
    report(tea, stops, at(2), None)
    CommodityPriceFactory(commodity=tea, terminal=unlisted, retired_at=at(3))
    assert [best for _, best, _ in sells(tea)] == [130, 120, 110, 100]


def test_a_suspect_price_and_a_terminal_that_is_not_live_do_not_count(tea):
    terminals = [*TerminalFactory.create_batch(4), TerminalFactory(is_available_live=False)]
    for terminal, price in zip(terminals, [100, 110, 120, 1100, 200], strict=True):
        CommodityPriceFactory(commodity=tea, terminal=terminal, price_sell=price)
        report(tea, terminal, at(1), price)
    assert sells(tea) == [(at(1), 120, 110)]


def test_a_slip_that_has_been_mended_never_counts(tea):
    shops = TerminalFactory.create_batch(4)
    for shop, price in zip(shops, [100, 110, 120, 130], strict=True):
        report(tea, shop, at(1), price, buy=price - 50)
    report(tea, shops[0], at(2), 1000, buy=5)
    report(tea, shops[0], at(3), 100, buy=50)
    best = [(level.best_buy, level.best_sell) for level in price_levels(tea)]
    assert best == [(50, 130), (60, 130), (50, 130)]


def test_nearest_orbits_go_by_the_way_out_or_failing_that_the_way_back(sample):
    here, both, back = Orbit.objects.order_by("uex_id")[:3]
    OrbitDistance.objects.all().delete()
    for start, end, gm in [(here, both, 9), (both, here, 1), (back, here, 5), (here, here, 0)]:
        OrbitDistance.objects.create(orbit_origin=start, orbit_destination=end, distance_gm=gm)
    assert [(n.orbit, n.distance_gm) for n in nearest_orbits(here.pk)] == [(back, 5), (both, 9)]
