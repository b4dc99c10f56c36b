"""Nothing hides the keyboard's focus, cuts a name off or breaks a word."""

from django.contrib.auth.models import User

from catalog.models import Commodity, Company, Vehicle
from tests.browser.checks import PHONE, covered_focus, cut_off
from tests.support.admin import url_of

LONG_NAME = "TheRightHonourableCaptainOfTheNinthFleetOfMarrowgate"
LINES_OF_WORD = """(cell, word) => {
    const range = document.createRange(), start = cell.firstChild.data.indexOf(word);
    range.setStart(cell.firstChild, start);
    range.setEnd(cell.firstChild, start + word.length);
    return range.getClientRects().length;
}"""


def sunsteel():
    return f"/goods/commodity/{Commodity.objects.get(name='Sunsteel').uex_id}/"


def test_no_bar_covers_the_focus(page):
    page.set_viewport_size(PHONE | {"height": 500})
    page.goto(sunsteel())
    assert covered_focus(page, 35) == []
    for address in ("/browse/ships/", "/admin/etl/datawarning/"):
        page.goto(address)
        page.locator("tbody [type=checkbox]").first.check()
        assert covered_focus(page, 12) == []


def test_a_members_long_name_is_shown_whole(page):
    User.objects.filter(username="admin").update(username=LONG_NAME)
    page.set_viewport_size(PHONE)
    page.goto(sunsteel())
    with page.expect_navigation():
        page.get_by_role("button", name="Sold out?").first.click()
    for address in (sunsteel(), "/runs/", url_of(User.objects.get(username=LONG_NAME))):
        page.goto(address)
        assert LONG_NAME in page.locator("body").inner_text()
        assert cut_off(page, LONG_NAME) == []


def test_a_makers_name_breaks_only_between_words_in_a_comparison(page):
    Company.objects.update(name="Heron Interplanetary")
    ships = Vehicle.objects.exclude(company=None)[:4]
    page.set_viewport_size(PHONE)
    page.goto("/compare/vehicle/?" + "&".join(f"id={ship.uex_id}" for ship in ships))
    makers = page.get_by_role("cell", name="Heron")
    assert makers.count() == 4
    assert makers.first.evaluate(LINES_OF_WORD, "Interplanetary") == 1
