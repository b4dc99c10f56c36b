"""From a search for a kind of item to a comparison, on a phone."""

from playwright.sync_api import expect

from tests.browser.checks import PHONE, out_of_view, serious_barriers


def test_ticks_outlast_a_filter_and_lead_to_a_comparison(page):
    page.set_viewport_size(PHONE)
    page.goto("/")
    page.get_by_role("searchbox").fill("cooler")
    page.get_by_role("link", name="Coolers (4)").click()
    page.get_by_label("Compare Icehouse").check()
    page.get_by_role("combobox", name="Size").select_option("1")
    expect(page.get_by_role("heading", name="2 of 4")).to_be_visible()
    assert page.url.endswith("/browse/items/10/?size=1&id=19")
    page.get_by_label("Compare Hoarfrost").check()
    page.get_by_text("More filters").click()
    assert out_of_view(page) + serious_barriers(page) == []
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("row").filter(has_text="Cooling Rate")).to_contain_text("4,200 kW280")
    assert out_of_view(page) == []


def test_earnings_follow_the_comparison_of_ships(page):
    page.goto("/goods/vehicle/4/")
    page.get_by_role("link", name="Compare").click()
    for label, typed in {"Add": "wombat", "I am at": "port larkspur", "Budget": "50k"}.items():
        page.get_by_label(label).fill(typed)
    page.get_by_role("button", name="Compare").click()
    earnings = page.get_by_role("row").filter(has_text="Earns in an hour")
    expect(earnings).to_contain_text("It has no hold for boxes.")
    figure = earnings.get_by_role("link")
    profit = figure.inner_text()
    figure.click()
    expect(page.get_by_role("main")).to_contain_text(profit)
