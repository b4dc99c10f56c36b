"""The price chart, as a member uses it."""

import re

from playwright.sync_api import expect

from catalog.models import Terminal
from tests.browser.checks import PHONE

DRAWN = "Object.values(Chart.instances).map(({data}) => data.datasets.map(({label}) => label))"


def test_a_member_charts_one_terminal_and_the_address_keeps_it(page):
    page.goto("/goods/commodity/1/")
    chart = page.locator("#history")
    assert page.evaluate(DRAWN) == [["Best buy", "Median buy", "Best sell", "Median sell"]]

    [uex_id] = chart.get_by_label("Terminal").select_option(index=1)
    page.wait_for_function(f"() => {DRAWN}.flat().length === 1")
    page.get_by_label("Star system").select_option(index=1)
    expect(page).to_have_url(re.compile(r"system=[0-9a-f]"))
    page.reload()
    expect(chart.get_by_label("Terminal")).to_have_value(uex_id)
    assert page.evaluate(DRAWN) in ([["Buy"]], [["Sell"]])


def test_a_long_terminal_name_keeps_the_chooser_within_a_phones_card(page):
    Terminal.objects.update(name="Trade and Development Division - Municipal Centre - Larkspur")
    page.set_viewport_size(PHONE)
    page.goto("/goods/commodity/1/")
    assert page.locator("#history").evaluate("card => card.scrollWidth <= card.clientWidth")
