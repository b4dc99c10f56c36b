from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.models import CommodityPrice, CommodityPriceHistory, VehicleRentalPrice
from etl.models import Change
from etl.steps import STEPS
from etl.sync.runner import Options
from tests.etl.records import price, world
from tests.support.tables import current_ids, row, warnings


@pytest.fixture
def prices(sync, preload):
    preload(**{key: rows for key, rows in world().items() if key != "commodities_prices_all"})
    return lambda *records: sync(commodities_prices_all=list(records))["commodity-prices"]


def history(*fields):
    return list(CommodityPriceHistory.objects.order_by("id").values_list(*fields))


def test_every_step_stores_its_rows(sync):
    assert {state.status for state in sync(**world()).values()} == {"completed"}
    assert [name for name, step in STEPS.items() if not step.model.objects.exists()] == []
    assert row(VehicleRentalPrice).price_rent == 30
    assert warnings() == []


def test_zero_means_not_traded_and_junk_stock_fits(prices):
    prices(price(1, scu_sell_stock=12_481_600_000, status_sell=0, container_sizes="1,2"))
    stored = row(CommodityPrice)
    assert (stored.price_buy, stored.price_sell, stored.status_sell) == (10, None, None)
    assert (stored.scu_sell_stock, stored.container_sizes) == (12_481_600_000, [1, 2])
    assert stored.reported_at.timestamp() == 100


def test_a_price_for_an_unknown_terminal_is_skipped(prices):
    prices(price(1), price(2, terminal=99))
    assert current_ids(CommodityPrice) == [1]
    assert warnings() == [(2, "warn", "skipped")]


def test_an_omitted_price_is_no_longer_current_and_keeps_its_history(prices):
    prices(price(1), price(2, terminal=2))
    prices(price(1))
    assert [each.uex_id for each in CommodityPrice.objects.browsable()] == [1]
    assert len(history("id")) == 2


def test_history_gains_a_row_only_when_a_price_or_stock_changes(prices):
    prices(price(1, price_buy_avg=1))
    prices(price(1, price_buy_avg=1))
    prices(price(1, price_buy_avg=2, date_modified=200))
    prices(price(1, price_buy_avg=2, date_modified=200, price_buy=11))
    prices(price(1, price_buy_avg=2, date_modified=300, price_buy=11, scu_buy=0))
    prices(price(1, price_buy_avg=2, date_modified=400))
    assert history("price_buy", "scu_buy") == [(10, 5), (11, 5), (11, 0), (10, 5)]
    assert [when.timestamp() for (when,) in history("reported_at")] == [100, 200, 300, 400]
    assert not Change.objects.exists()


def test_figures_that_flip_under_one_date_are_in_the_history_once_each(prices):
    for amount in (10, 11, 10, 11):
        prices(price(1, price_buy=amount))
    assert history("price_buy") == [(10,), (11,)]


@pytest.mark.parametrize(
    ("added", "modified", "reported", "at_fault"),
    [
        (50, 100, 100, []),
        (50, 0, 50, []),
        (200, 100, 200, []),
        (50, 1_800_080_000, 1_800_080_000, []),
        (50, 1_800_090_000, 50, ["date_modified"]),
        (3_400_000_000, 100, 100, ["date_added"]),
        (0, 3_400_000_000, None, ["date_modified"]),
    ],
)
def test_a_price_bears_its_newest_credible_date(
    prices, time_machine, added, modified, reported, at_fault
):
    time_machine.move_to(1_800_000_000)
    prices(price(1, date_added=added, date_modified=modified))
    stored = row(CommodityPrice)
    assert (stored.reported_at and stored.reported_at.timestamp()) == reported
    assert history("reported_at") == [(stored.reported_at or stored.updated_at,)]
    assert warnings("code", "severity", "key") == [("future_date", "warn", key) for key in at_fault]


def test_a_future_date_stored_by_an_earlier_version_blocks_nothing(prices):
    prices(price(1), price(2, terminal=2))
    for model in (CommodityPrice, CommodityPriceHistory):
        model.objects.update(reported_at=timezone.now() + timedelta(days=9000))
    assert prices(price(1, price_buy=11), price(2, terminal=2)).status == "completed"
    assert (11, 100) in [(buy, at.timestamp()) for buy, at in history("price_buy", "reported_at")]


def test_a_price_that_returns_or_is_renumbered_adds_no_history(prices):
    prices(price(1), price(2, terminal=2))
    prices(price(1))
    prices(price(7), price(2, terminal=2))
    assert current_ids(CommodityPrice) == [2, 7]
    assert len(history("id")) == 2


def test_prices_follow_a_retired_terminal_however_many_they_are(sync, prices):
    records = [price(1), *(price(uex_id, terminal=2) for uex_id in range(2, 30))]
    prices(*records)
    sync(Options(allow_retire=True), terminals=world()["terminals"][:1])
    assert CommodityPrice.objects.browsable().count() == 1
    prices(*records[:15])
    assert current_ids(CommodityPrice) == [1]
