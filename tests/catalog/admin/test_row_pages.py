"""The pages of places, terminals and goods."""

import json
import re

import pytest

from catalog.models import Category, City, Commodity, Item, StarSystem, Terminal, Vehicle
from etl import tasks
from etl.models import Mapping
from tests.support.admin import staff, text_of, url_of
from tests.support.factories import CommodityFactory
from toolkit.pages.widgets import StepChart

pytestmark = pytest.mark.usefixtures("sample")


def lines_of(response):
    [chart] = [each for each in response.context["widgets"] if isinstance(each, StepChart)]
    return {line["label"]: line["values"] for line in json.loads(chart.json())["lines"]}


def test_a_terminal_shows_where_it_is_what_it_has_and_what_it_trades(admin_client):
    text = text_of(admin_client.get(url_of(Terminal.objects.get(uex_id=1))))
    assert "Halcyon / Marrowgate / Port Larkspur Grand Exchange - Port Larkspur" in text
    assert "Facilities pads S M L XL" in text
    assert "Field Medicine 1,887" in text
    assert "Nearest orbits See all Orbit System Gm Tidewater Lagrange Point 1 Halcyon 23" in text


def test_a_place_shows_its_children_warnings_and_changes(admin_client):
    Mapping.objects.create(step_name="cities-sync", uex_id=3, key="nickname", value="The Hollow")
    tasks.sync()
    text = text_of(admin_client.get(url_of(City.objects.get(name="Hollowdeep"))))
    assert "Miners' Union - Hollowdeep terminal" in text
    assert "it has neither id_planet nor id_moon" in text
    assert re.search("Recent changes .* nickname .* → The Hollow", text)


def test_a_page_leaves_out_the_tables_that_the_user_may_not_view():
    text = text_of(staff("view_terminal").get(url_of(Terminal.objects.get(uex_id=19))))
    assert not re.search("Commodity prices|Open warnings", text)
    text = text_of(staff("view_commodity").get(url_of(Commodity.objects.get(code="MEDS"))))
    assert not re.search("Where to|Price history", text)


def test_a_system_draws_its_jumps_and_marks_the_synthetic_one(admin_client):
    page = admin_client.get(url_of(StarSystem.objects.get(name="Gloaming"))).text
    jumps = {name: style for style, name in re.findall(r'"st-jump(.*?)"><title>(.*?)<', page)}
    assert len(jumps) == 4
    assert [name for name, style in jumps.items() if style] == ["Cinderfall → Gloaming"]


def test_a_commodity_lists_offers_best_first_and_charts_its_history(admin_client):
    response = admin_client.get(url_of(Commodity.objects.get(code="MEDS")))
    text = text_of(response)
    assert re.search(r"Where to buy .*? Halcyon 1,738 220 \d+ \w+ ago .*? 1,843 .*? 1,887", text)
    assert re.search(r"Where to sell .*? 2,624 .*? 2,602", text)
    assert list(lines_of(response)) == ["Best buy", "Median buy", "Best sell", "Median sell"]
    assert lines_of(response)["Best buy"][-1] == 1738


def test_offers_leave_out_terminals_that_are_not_live_unless_asked(admin_client):
    url = url_of(Commodity.objects.get(code="MEDS"))
    Terminal.objects.filter(uex_id=1).update(is_available_live=False)
    # The chart's list of terminals names those that are not live too.
    offers = re.sub("All live terminals.*?Where to", "Where to", text_of(admin_client.get(url)))
    assert "Where to sell" in offers
    assert "Grand Exchange" not in offers
    assert "Port Larkspur not live" in text_of(admin_client.get(url, {"all": "on"}))


def test_ships_and_items_say_where_to_get_them(admin_client):
    ship = text_of(admin_client.get(url_of(Vehicle.objects.get(name="Puffin"))))
    assert re.search("Where to buy .* 820,000 .* Where to rent .* 16,400", ship)
    item = text_of(admin_client.get(url_of(Item.objects.get(name="Parasol Shield"))))
    assert re.search("Where to buy .* 9,144 .* Where to sell .* 4,275", item)


def test_a_ship_with_no_hold_says_so(admin_client):
    Vehicle.objects.update(scu=0, pad_type="S")
    text = text_of(admin_client.get(url_of(Vehicle.objects.get(name="Puffin"))))
    assert re.search(r"Hold \(SCU\) 0 Pad size S .* Where to buy .* Details .* \(SCU\) 0", text)


def test_an_ore_comes_before_its_metal_even_if_uex_makes_it_the_child(admin_client):
    metal = CommodityFactory(name="Bismuth")
    ore = CommodityFactory(name="Bismuth (Ore)", parent=metal, is_raw=True)
    of_metal, of_ore = (text_of(admin_client.get(url_of(each))) for each in (metal, ore))
    assert "made from Name Bismuth (Ore)" in of_metal
    assert "made into" not in of_metal
    assert "made into Name Bismuth" in of_ore
    assert not re.search("made from|Parent Bismuth", of_ore)


def test_every_link_from_a_page_to_a_list_works(admin_client):
    rows = [Terminal.objects.get(uex_id=1), Commodity.objects.get(name="Sunsteel")]
    rows += [Vehicle.objects.get(name="Puffin"), Category.objects.get(name="Shields")]
    for row in rows:
        links = re.findall(r'href="(/admin/[^"]*\?[^"]*)"', admin_client.get(url_of(row)).text)
        assert links
        for link in links:
            assert admin_client.get(link.replace("&amp;", "&")).status_code == 200, link


@pytest.mark.parametrize(
    ("address", "is_link"),
    [
        ("https://wiki.example/a?b=1", True),
        ("HTTP://wiki.example", True),
        ("javascript:alert(1)//https://wiki.example", False),
        ("data:text/html,hello", False),
        ("//wiki.example", False),
    ],
)
def test_only_web_addresses_become_links(admin_client, address, is_link):
    City.objects.update(wiki=address)
    page = admin_client.get(url_of(City.objects.first())).text
    assert address in page
    assert (f'href="{address}"' in page) == is_link


def test_the_search_covers_only_what_the_user_may_view(admin_client):
    assert "Puffin vehicle" in text_of(admin_client.get("/admin/search/?q=PUFIN"))
    assert "Puffin vehicle" not in text_of(staff("view_city").get("/admin/search/?q=PUFIN"))
