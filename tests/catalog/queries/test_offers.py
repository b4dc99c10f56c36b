"""What a price report means."""

from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.models import (
    Commodity,
    FuelPrice,
    GameRelease,
    GameVersion,
    ItemPrice,
    RawCommodityPrice,
    UnlistedRow,
)
from catalog.queries.kinds import named
from catalog.queries.offers import best_prices, cached_offers, missing_prices
from tests.support.factories import CommodityFactory, CommodityPriceFactory, TerminalFactory


def days_ago(days):
    return timezone.now() - timedelta(days=days)


@pytest.fixture
def good(db):
    return CommodityFactory()


@pytest.fixture
def report(good):
    def make(terminal=None, **figures):
        return CommodityPriceFactory(
            commodity=good, terminal=terminal or TerminalFactory(), **figures
        )

    return make


def offers(good, side, **options):
    return best_prices(named(good), **options)[side]


@pytest.mark.parametrize(
    ("figures", "room", "basis"),
    [
        ({"status_sell": 7, "scu_sell": 900}, 0, "full"),
        ({"status_sell": 3, "scu_sell": 70, "scu_sell_stock": 30.5}, 39, "reported"),
        ({"status_sell": 3, "scu_sell": 70, "scu_sell_stock": 10**10}, 0, "reported"),
        ({"status_sell": 1, "scu_sell": 7, "scu_sell_stock": 1}, 300, "estimated"),
        ({"status_sell": 3, "scu_sell_stock": 40}, 400, "estimated"),
        ({"status_sell": 1, "scu_sell_avg": 950}, 950, "estimated"),
    ],
)
def test_a_buyers_room(good, report, figures, room, basis):
    for evidence in (100, 200, 300, 400):
        report(price_sell=10, scu_sell=evidence)
    report(TerminalFactory(is_available_live=False), price_sell=10, scu_sell=9000)
    row = report(price_sell=11, **figures)
    [offer] = [each for each in offers(good, "sell") if each.terminal.id == row.terminal_id]
    assert (offer.scu, offer.basis, offer.left_out()) == (room, basis, None if room else "full")


def test_with_no_evidence_room_is_unknown_and_no_stock_is_sold_out(good, report):
    report(price_buy=5, price_sell=4, scu_sell_stock=8)
    [buyer], [seller] = offers(good, "sell"), offers(good, "buy")
    assert (buyer.scu, buyer.basis, buyer.left_out()) == (None, "unknown", None)
    assert (seller.scu, seller.left_out()) == (0, "sold out")


def test_what_plans_leave_out_comes_last(good, report):
    report(price_sell=130, status_sell=7)
    report(price_sell=120, reported_at=days_ago(16))
    report(TerminalFactory(is_available_live=False), price_sell=115)
    report(price_sell=100)
    report(price_sell=110)
    report(price_sell=999, retired_at=timezone.now())
    report(TerminalFactory(retired_at=timezone.now()), price_sell=999)
    assert [(offer.price, offer.left_out()) for offer in offers(good, "sell")] == [
        (110, None), (100, None), (130, "full"), (120, "stale"), (115, "not live"),
    ]  # fmt: skip
    assert offers(good, "sell", max_age=17)[0].price == 120


@pytest.mark.parametrize(
    ("side", "others", "price", "average", "is_suspect"),
    [
        ("sell", [90, 100, 240], 251, 251, True),
        ("sell", [90, 100, 240], 250, 1, False),
        ("sell", [80, 90, 110, 240], 251, 251, True),
        ("sell", [50, 100], 251, 251, True),
        ("sell", [50, 100], 250, 50, False),
        ("sell", [100], 900, 890, False),
        ("sell", [900], 900, 359, True),
        ("buy", [100, 240], 39, 39, True),
        ("buy", [100, 240], 40, 240, False),
        ("sell", [], 900, None, False),
        ("buy", [50, 100, 110], 39, 39, True),
        ("buy", [50, 100, 110], 40, 999, False),
        ("buy", [50, 100, 110], 9000, 100, False),
    ],
)
def test_a_price_far_better_than_its_reference_is_suspect(
    good, report, side, others, price, average, is_suspect
):
    for other in others:
        report(scu_buy=1, **{f"price_{side}": other})
    report(scu_buy=1, **{f"price_{side}": price, f"price_{side}_avg": average})
    suspects = [offer.price for offer in offers(good, side) if offer.left_out() == "suspect"]
    assert suspects == ([price] if is_suspect else [])


def test_only_prices_that_stand_make_a_reference(good, report):
    report(price_sell=400)
    report(price_sell=100, reported_at=days_ago(16))
    report(price_sell=100, reported_at=days_ago(16))
    for _ in range(2):
        UnlistedRow.objects.create(row_id=report(price_sell=100).pk)
        report(TerminalFactory(is_available_live=False), price_sell=100)
    assert (offers(good, "sell")[0].price, offers(good, "sell")[0].left_out()) == (400, None)


@pytest.mark.parametrize("key", ["id", "terminal_id", "commodity_id"])
def test_an_offer_is_unlisted_while_uex_lacks_any_part_of_it(good, report, key):
    row = report(price_sell=10)
    assert offers(good, "sell")[0].left_out() is None
    entry = UnlistedRow.objects.create(row_id=getattr(row, key))
    assert offers(good, "sell")[0].left_out(max_age=99) == "unlisted"
    entry.delete()
    assert offers(good, "sell")[0].left_out() is None


def test_an_offer_from_before_the_patch_is_marked_and_still_used(good, report):
    def verdicts():
        return [(offer.is_before_patch, offer.left_out()) for offer in offers(good, "sell")]

    report(price_sell=12, reported_at=days_ago(5))
    report(price_sell=11, reported_at=days_ago(3))
    report(price_sell=10, reported_at=None)
    assert verdicts() == [(False, None)] * 3
    GameVersion.objects.create(live="9.2", live_changed_at=days_ago(2))
    assert verdicts() == [(True, None), (True, None), (False, None)]
    GameRelease.objects.create(uex_id=1, name="9.2", released_at=days_ago(4))
    assert verdicts() == [(True, None), (False, None), (False, None)]


def test_a_date_in_the_future_makes_nothing_stale(good, report):
    added = days_ago(3)
    report(price_sell=10)
    report(price_sell=11, reported_at=days_ago(-9000), date_added=added)
    assert [offer.left_out() for offer in offers(good, "sell")] == [None, None]
    assert offers(good, "sell")[0].reported_at == added


@pytest.mark.parametrize(
    ("listed", "largest", "sizes"), [([2, 32], 8, (2, 32)), ([], 8, (1, 2, 4, 8)), ([], None, ())]
)
def test_a_blank_list_of_boxes_goes_by_the_terminal(good, report, listed, largest, sizes):
    report(TerminalFactory(max_container_size=largest), price_buy=1, container_sizes=listed)
    assert offers(good, "buy")[0].sizes == sizes


def test_each_market_ages_by_its_own_newest_report_and_its_own_limit(sample):
    FuelPrice.objects.update(reported_at=days_ago(400), date_added=None)
    ItemPrice.objects.update(reported_at=days_ago(0), date_added=None)
    for uex_id, days in ((1, 59), (2, 61)):
        ItemPrice.objects.filter(uex_id=uex_id).update(reported_at=days_ago(days))
    every = [offer for kind in ("commodity", "item") for offer in cached_offers(kind).everything]
    stale = [o for o in every if o.left_out() == "stale" and o.market in ("fuel", "item")]
    assert {round(offer.days_behind) for offer in stale} == {61}


def test_prices_that_are_not_loaded_are_told_from_nobody_buying(sample):
    ore, metal = (
        named(Commodity.objects.get(name=name)) for name in ("Sunsteel (Ore)", "Sunsteel")
    )
    assert missing_prices(ore) is None
    RawCommodityPrice.objects.all().delete()
    assert (missing_prices(ore), missing_prices(metal)) == ("No raw ore prices are loaded.", None)


def test_real_buyers_have_the_expected_bases(recorded):
    bases = [offer.basis for offer in cached_offers("commodity").everything if offer.side == "sell"]
    counts = {basis: bases.count(basis) for basis in set(bases)}
    assert counts == {"full": 7, "reported": 160, "estimated": 1520, "unknown": 140}
