"""Finding, browsing and comparing items and ships, in the sample world."""

import html
import re

import pytest
from django.contrib.auth.models import Permission, User

from catalog.models import Item, ItemAttribute, ItemPrice
from catalog.queries.atlas import atlas
from members.models import Preferences
from planner.questions.session import SessionQuestion
from tests.members.rows import signed_in, words_of

DRIVES, HEADS, COOLERS = (f"/browse/items/{uex_id}/" for uex_id in (1, 4, 10))


@pytest.fixture
def site(sample, member):
    return signed_in(member)


def listed(response):
    return [html.unescape(name) for name in re.findall(r'"Compare ([^"]+)"', response.text)]


def test_the_search_finds_a_category_and_its_items(site):
    for typed in ("cooler", "Coolers", "colers"):
        page = site.get("/", {"q": typed})
        assert f'href="{COOLERS}"' in page.text
        assert "Hoarfrost Coolers" in words_of(page)
        assert "Nothing is called" not in page.text
    page = site.get("/", {"q": "size 2 cooler"})
    assert f'href="{COOLERS}?size=2"' in page.text
    assert ("Deep Winter" in page.text, "Hoarfrost" in page.text) == (True, False)
    assert "Albatross concept" in words_of(site.get("/", {"q": "albatross"}))
    assert "Systems Coolers 4 Drives 3" in words_of(site.get("/browse/"))


def test_the_search_finds_the_ships_of_a_role_and_the_methods(site):
    miners = "/browse/ships/?role=Mining"
    assert f'href="{miners}"' in site.get("/", {"q": "Mining ships"}).text
    assert listed(site.get(miners)) == ["Wombat"]
    assert 'href="/refining/methods/"' in site.get("/", {"q": "refining methods"}).text


def test_an_attribute_called_size_comes_before_the_items_own(site):
    cooler = Item.objects.get(uex_id=18)
    ItemAttribute.objects.create(uex_id=9_999, item=cooler, name="Size", value="3")
    assert "Driveworks Size 3 " in words_of(site.get("/goods/item/18/"))
    assert cooler.name in listed(site.get(COOLERS, {"size": "3"}))


def test_an_items_page_says_what_it_is(site):
    assert (
        "Category Systems / Coolers Maker Quillon Driveworks Size 2 "
        "Grade B Class Industrial Cooling Rate 1,350 kW"
    ) in words_of(site.get("/goods/item/18/"))
    assert "Laser Power 350 to 1,750" in words_of(site.get("/goods/item/9/"))  # It repeats, empty.
    assert "Status Concept" in words_of(site.get("/goods/vehicle/11/"))


def test_a_category_is_filtered_and_sorted_by_attributes(site):
    def names(**query):
        return listed(site.get(COOLERS, {k.replace("_", "-"): v for k, v in query.items()}))

    assert names(sort="-its-cooling-rate") == ["Icehouse", "Deep Winter", "Cold Snap", "Hoarfrost"]
    assert names(sort="its-mass") == ["Hoarfrost", "Cold Snap", "Icehouse", "Deep Winter"]
    assert names(sort="-its-mass") == ["Icehouse", "Cold Snap", "Hoarfrost", "Deep Winter"]
    assert names(size="1", its_grade="A") == ["Cold Snap"]
    assert names(min_its_cooling_rate="1k", max_its_cooling_rate="1,350 kW") == ["Deep Winter"]
    assert names(q="oxbow ice") == ["Icehouse"]
    assert listed(site.get(HEADS, {"max-its-instability": "-10%"})) == ['"Woodpecker" Mining Head']
    assert "“Mass” is not known for 1" in words_of(site.get(COOLERS, {"min-its-mass": "0"}))


def test_a_category_is_filtered_and_sorted_by_its_lowest_prices(site):
    dearest_first = ["Seven League Drive", "Longstride Drive", "Skipstone Drive"]
    assert listed(site.get(DRIVES, {"sort": "-price"})) == dearest_first
    ItemPrice.objects.filter(item__name="Longstride Drive").update(price_buy=7)
    assert listed(site.get(DRIVES, {"max-price": "10"})) == ["Longstride Drive"]


def test_a_filter_in_error_says_so_and_filters_nothing(site):
    for query in ("min-its-mass=heavy", "min-its-mass=-", "max-its-mass=kg", "sort=x", "size=9"):
        page = site.get(f"{COOLERS}?{query}")
        assert "This filter is not applied" in page.text
        assert len(listed(page)) == 4
    assert site.get("/browse/items/7/").status_code == 404


def test_ships_are_filtered_and_concepts_are_marked(site):
    page = site.get("/browse/ships/", {"role": "Cargo", "max-crew": "1", "sort": "-hold"})
    assert listed(page) == ["Puffin", "Sandpiper"]
    assert listed(site.get("/browse/ships/", {"boxes": "32", "pad": "M"})) == ["Pelican"]
    assert "Albatross concept" in words_of(site.get("/browse/ships/", {"status": "Concept"}))


def test_items_are_compared_in_the_order_given(site):
    words = words_of(site.get("/compare/item/?id=17&id=16&id=4"))
    assert "Grade A C C" in words
    assert "Mass 120 kg 95 kg (best)" in words
    assert site.get("/compare/item/?id=17&add=hoarfrost").url == "/compare/item/?id=17&id=16"
    assert "No item matches" in words_of(site.get("/compare/item/?id=17&add=zzzz"))
    words = words_of(site.get("/compare/item/?id=1&id=x&id=999&id=2&id=3&id=4"))
    assert "the last one is left out" in words
    assert "names 1 that UEX does not list" in words


def test_ships_earn_what_the_planner_gives_for_the_usual_place_and_budget(site, member):
    address = "/compare/vehicle/?id=2&id=4&id=9&id=10&earnings"
    assert "Say where you are" in site.get(address).text
    place = next(node for node in atlas().nodes.values() if node.name == "Port Larkspur")
    Preferences.objects.create(owner=member, place=place.id, budget=50_000)

    def planned(ship):
        given = {"at": place.reference, "ship": ship, "budget": "50k", "minutes": "60", "top": "1"}
        question = SessionQuestion.asked(given)
        assert question.is_valid()
        return round(question.answer()["sessions"][0]["net_profit"])

    assert (
        f"Earns in an hour (aUEC) {planned('sandpiper'):,} {planned('puffin'):,} (best) "
        "It has no hold for boxes. It is a ground vehicle."
    ) in words_of(site.get(address))
    assert "No trade pays" in words_of(site.get(f"{address}&budget=0"))
    assert "No place or terminal matches" in words_of(site.get(f"{address}&at=zzzz"))


def test_a_reader_sees_only_the_tables_that_they_may_view(site):
    reader = User.objects.create_user("clerk", is_staff=True)
    reader.user_permissions.add(Permission.objects.get(codename="view_item"))
    for address in (DRIVES, "/goods/item/1/", "/compare/item/?id=1"):
        assert all(word in site.get(address).text for word in ("Spool Time", "(aUEC)"))
        words = signed_in(reader).get(address).text
        assert "Skipstone" in words
        assert not any(word in words for word in ("Spool Time", "(aUEC)"))
    assert signed_in(reader).get("/browse/ships/").status_code == 403


def test_text_from_uex_stays_text(site):
    markup = '"><b id=x>'
    Item.objects.update(name=markup, size=markup)
    ItemAttribute.objects.update(name=markup, value=markup, unit=markup)
    for address in (f"{COOLERS}?id=16", "/goods/item/16/", "/compare/item/?id=16", "/?q=cooler"):
        page = site.get(address).text
        assert "&lt;b id=x" in page
        assert "<b id=x" not in page
