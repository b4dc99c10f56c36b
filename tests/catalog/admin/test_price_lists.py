"""Price lists agree with the offers on a good's page, and with `station_offers`."""

import pytest
from django.db import connection

from catalog.models import (
    City,
    Commodity,
    CommodityPrice,
    FuelPrice,
    RefineryYield,
    StarSystem,
    Terminal,
)
from catalog.pages.offers import OfferTables
from tests.support.admin import column_of, exported, listed, plain, text_of, url_of
from tests.support.factories import CommodityPriceFactory, TerminalFactory
from toolkit.pages.display import list_url


@pytest.fixture
def sunsteel(sample):
    """Return a good whose best buyer is full and next is not live, with one replaced report."""
    sunsteel = Commodity.objects.get(name="Sunsteel")
    best, second, third = sunsteel.prices.exclude(price_sell=None).order_by("-price_sell")[:3]
    CommodityPrice.objects.filter(pk=best.pk).update(status_sell=7)
    Terminal.objects.filter(pk=second.terminal_id).update(is_available_live=False)
    CommodityPriceFactory(
        commodity=sunsteel, terminal=third.terminal, price_sell=1, reported_at=None
    )
    return sunsteel


def offer_tables(response):
    [offers] = [each for each in response.context["widgets"] if isinstance(each, OfferTables)]
    return offers.tables


def test_see_all_keeps_the_filters_the_side_and_the_order(sunsteel, admin_client):
    halcyon = StarSystem.objects.get(name="Halcyon")
    for filters in ({}, {"all": "on"}, {"system": halcyon.pk}, {"pad": "L"}):
        for table in offer_tables(admin_client.get(url_of(sunsteel), filters)):
            whole = admin_client.get(table.more_url)
            assert len(listed(whole)) == len(table.rows) > 0
            for price, row in zip(listed(whole), table.rows, strict=True):
                assert plain(row[0]).startswith(price.terminal.name)
            volumes = column_of(whole, "stock" if "buy" in table.title else "room")
            assert volumes == [plain(row[3]) for row in table.rows]


def test_offers_from_two_markets_link_to_both_lists_and_all_show_in_place(sunsteel, admin_client):
    for number, terminal in enumerate(TerminalFactory.create_batch(30)):
        FuelPrice.objects.create(
            uex_id=900 + number, commodity=sunsteel, terminal=terminal, price_buy=5
        )
    cut, _ = offer_tables(admin_client.get(url_of(sunsteel)))
    assert plain(cut.notes[-1]) == "As lists: fuel prices , commodity prices"
    whole, _ = offer_tables(admin_client.get(url_of(sunsteel) + cut.more_url))
    assert len(cut.rows) < 30 < len(whole.rows)


def test_refineries_follow_the_offers_filters(sample, admin_client):
    report = RefineryYield.objects.filter(terminal__is_available_live=True).first()
    other = StarSystem.objects.filter(is_available_live=True).exclude(terminals=report.terminal)
    for system, is_listed in [(report.terminal.star_system, True), (other.first(), False)]:
        page = admin_client.get(url_of(report.commodity), {"system": system.pk})
        names = [plain(row[0]) for row in offer_tables(page)[-1].rows]
        assert (report.terminal.name in names) == is_listed


def test_an_export_has_the_stock_and_room_of_the_offers(sunsteel, admin_client):
    with connection.cursor() as cursor:
        cursor.execute("SELECT price_id::text, side, scu::text FROM station_offers")
        offers = {(price, side): scu or "" for price, side, scu in cursor.fetchall()}
    rows = exported(admin_client, CommodityPrice)
    for row in rows:
        assert row["stock"] == offers.get((row["id"], "buy"), "")
        assert row["room"] == offers.get((row["id"], "sell"), "")
    assert {"0", ""} < {row["room"] for row in rows}
    assert {row["terminal.is_available_live"] for row in rows} == {"true", "false"}


def test_the_filter_by_good_gives_that_good_alone(sunsteel, admin_client):
    Terminal.objects.filter(uex_id=1).update(name="Sunsteel Arcade")

    def goods(**filters):
        return {row["commodity"] for row in exported(admin_client, CommodityPrice, **filters)}

    assert goods(q="sunsteel") > {"Sunsteel"}
    assert goods(commodity="sunsteel") == goods(commodity=sunsteel.pk) == {"Sunsteel"}
    nothing = admin_client.get(list_url(CommodityPrice, commodity="moonlight", side="sell"))
    assert listed(nothing) == []
    assert "No commodity matches “moonlight”" in text_of(nothing)


def test_a_sold_out_price_shows_a_stock_of_nought(sunsteel, admin_client):
    sunsteel.prices.update(scu_buy=0)
    offers = admin_client.get(list_url(CommodityPrice, commodity=sunsteel.pk, side="buy"))
    assert set(column_of(offers, "stock")) == {"0"}
    text = text_of(admin_client.get(url_of(listed(offers)[0])))
    assert "sold out Stock (SCU) 0" in text
    assert "Stock on offer (SCU) 0" in text


def test_a_places_name_means_all_its_terminals_and_says_so(sample, admin_client):
    def filtered(typed):
        response = admin_client.get(list_url(CommodityPrice, terminal=typed))
        return response, {price.terminal for price in listed(response)}

    city = City.objects.get(name="Port Larkspur")
    terminals = Terminal.objects.filter(city=city, space_station=None)
    trading = {price.terminal for price in CommodityPrice.objects.filter(terminal__in=terminals)}
    desk = next(terminal for terminal in terminals if terminal not in trading)
    for names in ({"nickname": city.name}, {"name": city.name}):
        Terminal.objects.filter(pk=desk.pk).update(**names)
        response, found = filtered("port larkspur")
        assert found == trading
        assert f"Terminal: all {len(terminals)} in the city Port Larkspur" in text_of(response)

    # A link to the namesake terminal fills the box with what still means that terminal.
    spelling = f"Port Larkspur (terminal:{desk.uex_id})"
    assert f'name="terminal" value="{spelling}"' in filtered(desk.pk)[0].text
    assert filtered(spelling)[1] == set()
    one = trading.pop()
    assert filtered(one.name)[1] == {one}
