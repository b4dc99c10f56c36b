"""Searching, filtering and exporting the catalog's lists."""

import pytest
from django.utils import timezone

from catalog.models import (
    City,
    Commodity,
    CommodityPrice,
    Outpost,
    Planet,
    Poi,
    SpaceStation,
    StarSystem,
    Terminal,
)
from tests.support.admin import column_of, exported, listed, text_of, url_of
from toolkit.pages.display import list_url

pytestmark = pytest.mark.usefixtures("sample")


def test_retired_and_unresolved_rows_are_one_filter_away(admin_client):
    retired, unresolved, *others = Planet.objects.order_by("uex_id")
    Planet.objects.filter(pk=retired.pk).update(retired_at=timezone.now())
    Planet.objects.filter(pk=unresolved.pk).update(orbit=None)

    def planets(**filters):
        return set(listed(admin_client.get(list_url(Planet, **filters))))

    assert planets() == set(others)
    assert planets(listing="retired") == {retired}
    assert planets(listing="unresolved") == {unresolved}
    assert planets(listing="all") == {retired, unresolved, *others}
    assert "UEX stopped listing this" in text_of(admin_client.get(url_of(retired)))


def test_a_search_needs_every_word_in_any_column(admin_client):
    prices = listed(admin_client.get(list_url(CommodityPrice, q=" MEDICINE  grand ")))
    assert [str(price) for price in prices] == ["Field Medicine at Grand Exchange - Port Larkspur"]


def test_a_search_finds_a_uex_id(admin_client):
    assert [row.uex_id for row in listed(admin_client.get(list_url(Terminal, q="19")))] == [19]


def test_a_search_of_too_many_words_says_so(admin_client):
    words = " ".join(map(str, range(21)))
    assert "at most 20 words" in text_of(admin_client.get(list_url(Terminal, q=words)))


def test_filters_combine(admin_client):
    gloaming = StarSystem.objects.get(name="Gloaming")
    url = list_url(Terminal, system=gloaming.pk, terminal_type="commodity", facility="has_refuel")
    expected = {
        terminal
        for terminal in gloaming.terminals.filter(terminal_type="commodity")
        if terminal.place and terminal.place.has_refuel
    }
    assert expected
    assert set(listed(admin_client.get(url))) == expected


def test_a_filter_that_a_link_has_set_is_named_and_can_be_removed(admin_client):
    orbit = Terminal.objects.get(uex_id=1).orbit
    page = admin_client.get(list_url(Terminal, orbit=orbit.pk, live="yes")).text
    assert f'href="?live=yes" title="Remove this filter">Orbit: {orbit.name} ' in page


def test_an_address_can_name_what_a_list_refers_to(admin_client):
    orbit = Terminal.objects.get(uex_id=1).orbit
    by_name = admin_client.get(list_url(Terminal, orbit=f" {orbit.name.lower()}"))
    assert set(listed(by_name)) == set(Terminal.objects.filter(orbit=orbit))
    assert f"Orbit: {orbit.name}" in text_of(by_name)
    assert len(exported(admin_client, Terminal, orbit=orbit.name)) == len(listed(by_name))

    unknown = admin_client.get(list_url(Terminal, orbit="zzz"))
    assert listed(unknown) == []
    assert "No orbit matches “zzz”" in text_of(unknown)


@pytest.mark.parametrize("unusable", [{"live": "perhaps"}, {"colour": "red"}])
def test_a_filter_is_never_dropped_in_silence(admin_client, unusable):
    response = admin_client.get(list_url(Terminal, **unusable), follow=True)
    assert "a filter that this list cannot use" in text_of(response)
    assert "cannot use" not in text_of(admin_client.get(list_url(Terminal)))


@pytest.mark.parametrize(
    "unusable", [{"pad_types": "L"}, {"name__regex": "("}, {"updated_at__year": 0}]
)
def test_a_filter_that_cannot_be_run_is_refused_like_any_other(admin_client, unusable):
    assert admin_client.get(list_url(Outpost, **unusable)).url.endswith("?e=1")
    assert admin_client.get(f"{list_url(Outpost)}export.csv", unusable).status_code == 400


def test_an_id_that_names_no_row_does_not_read_as_a_count(admin_client):
    Commodity.objects.filter(uex_id=2).update(ids_poi=[270])
    text = text_of(admin_client.get(url_of(Commodity.objects.get(uex_id=2))))
    assert "Points of interest UEX id 270 (not listed)" in text


def test_a_retired_row_is_not_shown_as_live(admin_client):
    Terminal.objects.filter(uex_id=1).update(retired_at=timezone.now())
    retired = admin_client.get(list_url(Terminal, listing="retired"))
    assert column_of(retired, "live") == ["retired"]
    page = admin_client.get(url_of(listed(retired)[0]))
    assert "Terminal retired" in text_of(page)
    assert ">live<" not in page.text


def test_a_pad_filter_says_how_many_it_drops_for_unknown_pads(admin_client):
    for places in (City, SpaceStation, Outpost, Poi):
        places.objects.update(pad_types=["XL"])
    price = CommodityPrice.objects.filter(terminal__outpost__is_available_live=True).first()
    outpost = price.terminal.outpost
    outpost.pad_types = []
    outpost.save()
    Terminal.objects.filter(location_type="space_station", space_station=None).update(
        retired_at=timezone.now()
    )

    def text(url, **filters):
        return text_of(admin_client.get(url, {"pad": "L"} | filters))

    assert "1 place is left out because UEX does not give" in text("/admin/locations/")
    assert "1 row is left out" in text(list_url(Outpost))
    assert "1 terminal is left out" in text(url_of(price.commodity))
    assert "left out" not in text(list_url(Outpost), q="no such name")
    assert listed(admin_client.get(list_url(Outpost, pad="unknown"))) == [outpost]


def test_an_export_has_every_page_of_what_the_filters_leave(admin_client):
    assert len(exported(admin_client, CommodityPrice)) == CommodityPrice.objects.count() > 50
    [row] = exported(admin_client, CommodityPrice, q="medicine grand")
    price = CommodityPrice.objects.get(uex_id=row["uex_id"])
    assert (row["commodity"], row["terminal.uex_id"]) == ("Field Medicine", "1")
    assert (row["price_buy"], row["price_sell"]) == (str(int(price.price_buy)), "")
    assert exported(admin_client, City, listing="unresolved") == []


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t", "\r"])
def test_no_exported_cell_is_a_formula(admin_client, start):
    text = f'{start}SUM(1,"é")\nmore'
    City.objects.filter(uex_id=1).update(name=text, wiki=text, pad_types=[text, "S"])
    [city] = [row for row in exported(admin_client, City) if row["uex_id"] == "1"]
    assert (city["name"], city["wiki"], city["pad_types"]) == (f"'{text}",) * 2 + (f"'{text}|S",)
    assert f"'{text}" in {row["city"] for row in exported(admin_client, Terminal)}
