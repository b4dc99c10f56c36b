"""Pages take and show names as people write them, and explain Station's own terms."""

import pytest
from django_q.models import Schedule

from catalog.models import Commodity, StarSystem, Terminal
from tests.members.markets import CAMP, TOWN
from tests.members.rows import signed_in, words_of
from tests.support.admin import listed, text_of, url_of
from toolkit.pages.display import list_url


@pytest.fixture
def sunsteel(sample, member):
    """Return a function that fetches a good's page with some parameters."""
    address = f"/goods/commodity/{Commodity.objects.get(name='Sunsteel').uex_id}/"
    return lambda **query: signed_in(member).get(address, query)


def test_an_address_can_name_a_system(sunsteel, admin_client):
    system = StarSystem.objects.get(name="Gloaming")
    page = sunsteel(system=" gloaming", pad="s").text
    assert f'value="{system.pk}" selected' in page
    assert 'value="S" selected' in page
    assert "Halcyon" not in page.partition('id="results"')[2].partition('id="history"')[0]
    assert "No live star system has that name" in words_of(sunsteel(system="atlantis"))
    terminals = listed(admin_client.get(list_url(Terminal, system="gloaming")))
    assert {each.star_system for each in terminals} == {system}


def test_a_goods_buttons_fill_forms_with_its_plain_name(sunsteel):
    assert "?good=Sunsteel" + '"' in sunsteel().text
    Commodity.objects.filter(name="Sunsteel (Ore)").update(name="Sunsteel")
    assert "?good=Sunsteel%20%28commodity%3A" in sunsteel().text


def test_a_goods_page_explains_its_terms(sunsteel):
    page = words_of(sunsteel())
    assert [t for t in ("Stock is", "Room is", "A mark is", "A claim is") if t not in page] == []


def test_the_home_page_lists_each_goods_biggest_move_once(market, member):
    market.report(TOWN, price_sell=24)
    market.report(CAMP, price_sell=19)
    home, moves = (words_of(signed_in(member).get(address)) for address in ("/", "/moves/"))
    assert (home.count("Brightore"), moves.count("Brightore")) == (1, 2)
    assert "Brightore +20.0%" in home


def test_a_schedule_is_headed_by_its_name(admin_client):
    schedule = Schedule.objects.create(name="Feed the cat", func="etl.tasks.feed")
    assert "Scheduled tasks chevron_right Feed the cat" in text_of(
        admin_client.get(url_of(schedule))
    )


def test_the_list_of_spreadsheet_links_does_not_call_them_tokens(admin_client):
    text = text_of(admin_client.get("/admin/members/sheetlink/"))
    assert ("so that a spreadsheet" in text, "Members make tokens" in text) == (True, False)
