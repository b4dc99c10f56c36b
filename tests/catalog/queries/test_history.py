from datetime import UTC, datetime
from itertools import groupby, zip_longest
from operator import attrgetter

import pytest

from catalog.models import GameRelease
from catalog.queries.history import price_levels
from tests.support.factories import CommodityFactory, CommodityPriceFactory, TerminalFactory


def at(day, hour=0):
    return datetime(2020, 1, day, hour, tzinfo=UTC)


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
    assert {(level.best_buy, level.buy, level.sell) for level in price_levels(tea)} == {
        (50, 65, 115)
    }


def reported(tea, *series):
    """Give a new terminal each series of selling prices, one a day. 0 is a day with no report."""
    shops = TerminalFactory.create_batch(len(series))
    for day, prices in reversed(list(enumerate(zip_longest(*series, fillvalue=0), 1))):
        for shop, price in zip(shops, prices, strict=True):  # Latest first: ids say nothing.
            if price != 0:
                report(tea, shop, at(day, 12), price)
    return shops


def line(tea, figure="best_sell", **asked):
    """Return the values that a line takes, each with the day on which it does."""
    levels = groupby(price_levels(tea, **asked), attrgetter(figure))
    return [(next(same).at.day, value) for value, same in levels]


def release(day):
    GameRelease.objects.create(uex_id=day, name=f"1.{day}", released_at=at(day))


@pytest.mark.parametrize("daily", [False, True])
def test_a_terminals_first_report_moves_no_line(tea, daily):
    release(3)
    reported(tea, [100], [0, 200], [0, 0, 0, 150], [0, 0, 0, 0, 90, 0, 210])
    assert line(tea, daily=daily) == [(1, 200), (7, 210)]
    assert line(tea, "sell", daily=daily) == [(1, 125), (7, 175)]


def test_a_terminal_that_begins_to_buy_counts_from_then(tea):
    reported(tea, [100], [None, 0, 120])
    assert line(tea) == [(1, 100), (3, 120)]


@pytest.mark.parametrize("first_report", [3, 6])
def test_a_price_from_after_a_repricing_is_not_dated_back_before_it(tea, first_report):
    release(3)
    newcomer = [0] * (first_report - 1) + [330]
    reported(tea, [100, 0, 0, 300], [110, 0, 0, 0, 310], newcomer)
    assert line(tea) == [(1, 110), (min(first_report, 4), 330)]


@pytest.mark.parametrize("others", [0, 1, 3])
@pytest.mark.parametrize(
    ("prices", "drawn"),
    [
        ([100, 1000, 100], [(1, 100)]),
        ([100, 10, 104], [(1, 100), (3, 104)]),
        ([1000, 100], [(1, 100)]),
        ([10, 100], [(1, 100)]),
        ([100, 102, 1020, 1030, 102, 10, 103], [(1, 100), (2, 102), (7, 103)]),
    ],
)
def test_a_corrected_slip_is_in_no_chart(tea, others, prices, drawn):
    shop, *_ = reported(tea, prices, *[[95]] * others)
    assert line(tea) == drawn
    assert [price for _, price in line(tea, terminal=shop)] == [price for _, price in drawn]


def test_a_slip_that_uex_has_withdrawn_is_not_the_best_price(tea):
    reported(tea, [1000, None], [100], [110])
    assert line(tea) == [(1, 110)]


def test_a_suspect_price_leaves_the_last_one_standing_but_shows_at_its_terminal(tea):
    series = [120, 1200], [100], [105], [110]
    for shop, prices in zip(shops := reported(tea, *series), series, strict=True):
        CommodityPriceFactory(commodity=tea, terminal=shop, price_sell=prices[-1])
    assert line(tea) == [(1, 120)]
    assert line(tea, terminal=shops[0]) == [(1, 120), (2, 1200)]


@pytest.mark.parametrize("shops", [1, 2, 4])
def test_a_patch_that_triples_a_price_is_no_slip(tea, shops):
    release(2)
    first, *_ = reported(tea, *([100, *[0] * n, 300] for n in range(shops)))
    assert line(tea) == line(tea, terminal=first) == [(1, 100), (2, 300)]


def test_a_repricing_that_is_undone_stays_in_the_chart(tea):
    first, *_ = reported(tea, [100, 300, 0, 0, 100], *[[100, 0, 300, 100]] * 2)
    assert line(tea, terminal=first) == [(1, 100), (2, 300), (5, 100)]


def test_a_date_far_in_the_future_is_not_drawn(tea):
    [shop] = reported(tea, [100])
    report(tea, shop, datetime(2999, 1, 1, tzinfo=UTC), 120)
    assert sells(tea) == [(at(1, 12), 100, 100)]
