"""The order of the admin's lists."""

import re

import pytest

from catalog.admin.price_lists import HistoryAdmin
from catalog.models import CommodityPriceHistory, Company, SpaceStation, Terminal, Vehicle
from tests.support.admin import column_of, listed, text_of, url_of
from toolkit.pages.display import list_url

pytestmark = pytest.mark.usefixtures("sample")
BLANK = "\N{EN DASH}"


def sorted_column(client, name, **query):
    return list(dict.fromkeys(column_of(client.get(list_url(Vehicle, **query)), name)))


def test_names_sort_regardless_of_case(admin_client):
    Vehicle.objects.filter(name="Puffin").update(name="aardvark")
    maker = Vehicle.objects.exclude(company=None).first().company
    Company.objects.filter(pk=maker.pk).update(name="aaa works")
    assert sorted_column(admin_client, "name")[0] == "aardvark"
    assert sorted_column(admin_client, "name", o="-0")[-1] == "aardvark"
    assert sorted_column(admin_client, "company", o="1")[0] == "aaa works"


def test_box_sizes_sort_by_the_largest_with_blanks_last(admin_client):
    Vehicle.objects.update(container_sizes=[])
    for ship, sizes in zip(Vehicle.objects.all(), [[1, 32], [2, 4]], strict=False):
        Vehicle.objects.filter(pk=ship.pk).update(container_sizes=sizes)
    assert sorted_column(admin_client, "container_sizes", o="3") == ["2, 4", "1, 32", BLANK]
    assert sorted_column(admin_client, "container_sizes", o="-3") == ["1, 32", "2, 4", BLANK]


def test_a_crew_reads_as_a_number_or_a_range(admin_client):
    Vehicle.objects.update(crew="2,12")
    Vehicle.objects.filter(name="Puffin").update(crew="1,1")
    assert sorted_column(admin_client, "crew_size", o="5") == ["1", "2 to 12"]
    page = text_of(admin_client.get(url_of(Vehicle.objects.get(name="Puffin"))))
    assert ("Crew 1 " in page, "1,1" in page, "1 to 1" in page) == (True, False, False)


def test_pads_sort_by_size_with_the_unknown_last(admin_client):
    for station, pads in zip(
        SpaceStation.objects.all(), [["XS"], ["S", "XL"], ["L"], []] * 9, strict=False
    ):
        SpaceStation.objects.filter(pk=station.pk).update(pad_types=pads)
    for order, expected in [("4", ["XS", "L", "S, XL"]), ("-4", ["S, XL", "L", "XS"])]:
        pads = column_of(admin_client.get(list_url(SpaceStation, o=order)), "pad_types")
        assert list(dict.fromkeys(pads)) == [*expected, BLANK]


def test_one_heading_shows_the_order_and_each_sorts_by_itself_alone(admin_client):
    def headings(**query):
        page = admin_client.get(list_url(Terminal, **query)).text
        found = re.findall(r'(?:aria-sort="(\w+)")?>\s*<a href="\?o=(.*?)">(Name|UEX id)<', page)
        return {name: (order, leads_to) for order, leads_to, name in found}

    assert headings() == {"Name": ("ascending", "-0"), "UEX id": ("", "5")}
    assert headings(o="-5") == {"Name": ("", "0"), "UEX id": ("descending", "5")}


def test_a_history_too_long_to_sort_says_so_until_it_is_narrowed(admin_client, monkeypatch):
    history = CommodityPriceHistory.objects
    sunsteel = history.filter(commodity__name="Sunsteel")
    monkeypatch.setattr(HistoryAdmin, "most_sorted", sunsteel.count())
    whole = admin_client.get(list_url(CommodityPriceHistory, o="-3"))
    assert "too many to sort" in text_of(whole)
    assert re.findall(r"aria-sort=.*?<a .*?>(.*?)<", whole.text, re.DOTALL) == ["Reported (UTC)"]
    assert listed(whole) == list(history.order_by("-reported_at", "-id")[:50])

    narrowed = admin_client.get(list_url(CommodityPriceHistory, o="-3", commodity="Sunsteel"))
    assert "too many to sort" not in text_of(narrowed)
    assert listed(narrowed)[0].price_sell == max(row.price_sell or 0 for row in sunsteel)
