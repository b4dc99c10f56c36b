"""Offers while a patch is being reported, one terminal at a time."""

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from catalog.models import Commodity, CommodityPriceHistory, Terminal
from catalog.queries.offers import REASONS, cached_offers
from catalog.repricing import rebuild_from_history
from catalog.schema import install_views
from etl.steps import step_named
from tests.etl.records import many, named

START = timezone.now().replace(microsecond=0) - timedelta(days=100)


class Market:
    """One good, which terminals 1 and 2 sell for 100 and terminals 3 to 5 buy for 130."""

    def __init__(self, sync, preload, kind="commodity", endpoint="commodities_prices_all"):
        self.sync, self.kind, self.endpoint, self.records = sync, kind, endpoint, {}
        self.note(0, {1: 100, 2: 100, 3: 130, 4: 130, 5: 130})
        states = preload(
            terminals=many(9, is_available_live=1),
            commodities=[named(1, "Resin")],
            categories=[named(1, type="item")],
            items=[named(1, "Spanner", id_category=1)],
            **{endpoint: list(self.records.values())},
        )
        assert states[step_named(endpoint).name.removesuffix("-sync")].status == "completed"

    def note(self, day, prices, **keys):
        for terminal, price in prices.items():
            self.records[terminal] = {
                "id": terminal,
                "id_terminal": terminal,
                f"id_{self.kind}": 1,
                "price_buy": price if terminal < 3 else 0,
                "price_sell": 0 if terminal < 3 else price,
                "scu_buy": 50,
                "date_modified": int((START + timedelta(days=day)).timestamp()),
            } | keys

    def report(self, day, prices, **keys):
        self.note(day, prices, **keys)
        [*_, state] = self.sync(**{self.endpoint: list(self.records.values())}).values()
        assert state.status == "completed", state.detail

    def left_out(self):
        offers = cached_offers(self.kind).everything
        return {o.terminal.uex_id: o.left_out(999) for o in offers if o.left_out(999)}

    def repriced(self):
        return [terminal for terminal, reason in self.left_out().items() if reason == "repriced"]


@pytest.fixture
def market(sync, preload):
    return Market(sync, preload)


@pytest.mark.parametrize(
    ("kind", "endpoint"),
    [
        ("commodity", "commodities_prices_all"),
        ("commodity", "commodities_raw_prices_all"),
        ("item", "items_prices_all"),
    ],
)
def test_old_prices_are_left_out_until_they_are_reported_again(sync, preload, kind, endpoint):
    market = Market(sync, preload, kind, endpoint)
    market.report(1, {3: 500})
    assert market.left_out() == {3: "suspect"}
    market.report(2, {2: 380})
    assert market.left_out() == {1: "repriced", 4: "repriced", 5: "repriced"}
    market.report(3, {2: 380, 3: 505})  # A moved price stays moved when it is reported again.
    assert market.left_out() == {1: "repriced", 4: "repriced", 5: "repriced"}
    market.report(4, {4: 510, 5: 490})
    assert market.left_out() == {1: "repriced"}
    market.report(30, {1: 390})
    assert market.left_out() == {}


@pytest.mark.parametrize(
    ("reports", "repriced"),
    [
        ([{3: 195, 4: 195}], []),
        ([{3: 196, 4: 196}], [1, 2, 5]),
        ([{3: 86, 1: 66}], [2, 4, 5]),
        ([{3: 260, 4: 60}], []),
        ([{3: 260}, {1: 100}, {4: 260}], [2, 5]),
        ([{3: 260}, {1: 100, 2: 100}, {4: 260}], []),
        ([{3: 260}, {1: 100, 2: 100}, {4: 260}, {5: 260}], []),
        ([{3: 260}, {1: 100, 2: 100, 4: 130, 5: 130}, {4: 260, 5: 260}], [1, 2, 3]),
        ([{3: 260, 4: 260}, {5: 260}, {1: 200}], [2]),
    ],
)
def test_two_moves_one_way_must_be_most_of_the_reports_since(market, reports, repriced):
    for day, prices in enumerate(reports, 1):
        market.report(day, prices)
    assert market.repriced() == repriced


@pytest.mark.parametrize("day", [4, 40])
@pytest.mark.parametrize("factor", [8, 1])
def test_a_second_patch_leaves_out_the_prices_of_the_first(market, day, factor):
    market.report(1, {1: 200, 3: 260})
    market.report(2, {2: 200, 4: 260, 5: 260})
    market.report(day, {1: 100 * factor, 3: 130 * factor})
    assert market.left_out() == {2: "repriced", 4: "repriced", 5: "repriced"}


def test_a_lone_move_long_before_is_not_the_start_of_a_repricing(market):
    market.report(1, {3: 200})
    market.report(30, {1: 100})
    market.report(40, {4: 400, 5: 400, 2: 300})
    assert market.repriced() == [1, 3]


def test_slips_that_are_corrected_reprice_nothing(market):
    market.report(1, {3: 1300, 4: 1300})
    market.report(2, {3: 130, 4: 130})
    assert market.left_out() == {}


def test_a_corrected_slip_is_no_second_move(market):
    for day, prices in enumerate([{3: 13}, {3: 130}, {4: 260}], 1):
        market.report(day, prices)
    assert market.repriced() == []
    market.report(4, {5: 260})
    assert market.repriced() == [1, 2, 3]


@pytest.mark.parametrize("endpoint", ["commodities_prices_all", "commodities_raw_prices_all"])
def test_new_terminals_do_not_outvote_the_moves(sync, preload, endpoint):
    market = Market(sync, preload, endpoint=endpoint)
    market.report(1, {3: 280, 4: 290})
    added = int((START + timedelta(days=2)).timestamp())
    for day in (2, 3):
        market.report(day, dict.fromkeys([6, 7, 8], 300 + day), date_added=added)
        assert market.repriced() == [1, 2, 5]


def test_sellers_that_become_buyers_do_not_outvote_the_moves(market):
    market.report(1, {3: 280, 4: 290})
    market.report(2, {1: 0, 2: 0}, price_sell=300)
    assert market.repriced() == [5]


def test_a_move_still_counts_when_its_offer_has_gone(market):
    market.report(1, {3: 280, 4: 290})
    del market.records[3]
    market.report(2, {4: 295})
    assert market.repriced() == [1, 2, 5]


def test_a_move_outside_the_live_game_does_not_count(market):
    Terminal.objects.filter(uex_id=3).update(is_available_live=False)
    market.report(1, {3: 280, 4: 290})
    assert market.repriced() == []


def test_a_later_slip_is_suspect_in_a_repriced_good(market):
    market.report(1, {3: 500, 4: 500, 5: 500})
    market.report(2, {3: 5000})
    assert market.left_out()[3] == "suspect"


def test_a_price_under_a_new_id_still_has_its_last_price(market):
    market.records[30], market.records[40] = market.records[3], market.records[4]
    market.report(1, {3: 500}, id=13)
    market.report(1, {4: 500}, id=14)
    assert market.repriced() == [1, 2, 5]


def test_with_few_others_a_price_is_held_against_its_own_last(market):
    market.report(1, {1: 39}, price_buy_avg=39)
    assert market.left_out() == {1: "suspect"}
    market.report(2, {1: 39}, price_buy_avg=100)  # A second player agrees.
    assert market.left_out() == {}


def test_a_corrected_price_is_not_held_against_the_slip(market):
    market.report(1, {1: 1000})
    market.report(2, {1: 100}, price_buy_avg=550)
    assert market.left_out() == {}


def test_the_last_price_comes_before_the_average(market):
    market.report(1, {1: 99}, price_buy_avg=900)
    assert market.left_out() == {}


def add_old_reports(day, prices):
    good = Commodity.objects.get()
    for terminal, price in prices.items():
        CommodityPriceHistory.objects.create(
            commodity=good,
            terminal=Terminal.objects.get(uex_id=terminal),
            price_sell=price,
            reported_at=START + timedelta(days=day),
        )
    return [good.pk]


def test_old_reports_that_are_stored_late_count_by_their_time(market):
    market.report(2, {6: 500, 7: 500})
    assert market.repriced() == []
    rebuild_from_history(add_old_reports(-1, {6: 130, 7: 130}))
    assert market.left_out() == dict.fromkeys([1, 2, 3, 4, 5], "repriced")
    rebuild_from_history(add_old_reports(-0.5, {6: 500, 7: 500}))
    assert market.repriced() == []


def test_an_upgrade_finds_the_repricings_in_the_history(market):
    market.report(1, {2: 380, 3: 500})
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM station_price_moves; DELETE FROM station_repricings")
        cursor.execute("COMMENT ON VIEW station_offers IS NULL")
    assert market.repriced() == []
    install_views()
    assert market.repriced() == [1, 4, 5]


def test_a_goods_page_lists_old_prices_last_and_says_why(market, sync, admin_client):
    market.report(1, {2: 380, 3: 500})
    sync(game_versions={"live": "9.1"})
    sync(game_versions={"live": "9.2"})
    text = admin_client.get("/goods/commodity/1/").text
    assert text.index("Record 2") < text.index("Record 1")
    assert REASONS["repriced"] in text
    assert "before the patch" in text

    sellers = admin_client.get("/api/commodities/1/best-prices").json()["buy"]
    verdicts = [(offer["price"], offer["left_out"], offer["before_patch"]) for offer in sellers]
    assert verdicts == [(380, None, True), (100, "repriced", True)]
