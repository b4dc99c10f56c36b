"""The views and the trigger, as other roles and tools meet them."""

import pytest
from django.db import connection

from catalog import schema
from catalog.models import Commodity
from catalog.queries.cache import until_changed
from tests.support.factories import CommodityFactory, CommodityPriceFactory, TerminalFactory


@pytest.fixture
def cursor(db):
    with connection.cursor() as cursor:
        yield cursor


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("SET LOCAL search_path = ''", "RESET search_path"),
        (
            "CREATE ROLE renamer; GRANT UPDATE ON station_commodities TO renamer; "
            "SET LOCAL ROLE renamer",
            "RESET ROLE",
        ),
    ],
    ids=["empty search path", "role that may only update"],
)
def test_any_writer_gives_a_table_a_new_version(cursor, begin, end):
    CommodityFactory(name="Chalk")
    name = until_changed(lambda: Commodity.objects.get().name, Commodity)
    assert name() == "Chalk"
    cursor.execute(f"{begin}; UPDATE public.station_commodities SET name = 'Flint'; {end}")
    assert name() == "Flint"


def test_a_reader_needs_only_the_view_and_no_search_path(cursor):
    CommodityPriceFactory(commodity=CommodityFactory(), terminal=TerminalFactory(), price_sell=7)
    cursor.execute("CREATE ROLE reader; GRANT SELECT ON station_offers TO reader")
    cursor.execute("SET LOCAL ROLE reader; SET LOCAL search_path = ''")
    cursor.execute("SELECT price, left_out, before_patch FROM public.station_offers")
    assert cursor.fetchall() == [(7, None, False)]
    cursor.execute("RESET ROLE; RESET search_path")


def test_an_edited_view_is_installed_and_keeps_what_rests_on_it(cursor, monkeypatch):
    figures = {"price_sell": 30, "price_sell_avg": 10}
    CommodityPriceFactory(commodity=CommodityFactory(), terminal=TerminalFactory(), **figures)
    cursor.execute("CREATE VIEW own_report AS SELECT left_out FROM station_offers")
    cursor.execute("TABLE own_report")
    assert (cursor.fetchall(), schema.are_views_current()) == ([("suspect",)], True)

    monkeypatch.setattr(schema, "SUSPECT_RATIO", 4)
    assert not schema.are_views_current()
    schema.install_views()
    cursor.execute("TABLE own_report")
    assert (cursor.fetchall(), schema.are_views_current()) == ([(None,)], True)
