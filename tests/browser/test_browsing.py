"""The trees, the lists and a good's page."""

import re
from datetime import timedelta

from django.urls import reverse
from playwright.sync_api import expect

from catalog.models import Commodity, CommodityPrice, Vehicle
from tests.browser.checks import PHONE, forgive_being_offline, serious_barriers
from tests.support.admin import url_of


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def open_branch(page, name, kind):
    row = page.locator(".st-node:has(> button)", has_text=re.compile(f"{name}{kind}"))
    row.get_by_role("button").click()


def test_the_location_tree_is_as_it_was_after_back(page):
    page.goto("/admin/")
    follow(page, "Location tree")
    tree = page.locator("#results")
    expect(tree).not_to_contain_text("Port Larkspur")
    for name, kind in [("Marrowgate", "orbit"), ("Marrowgate", "planet"), ("Larkspur", "city")]:
        open_branch(page, name, kind)
    follow(page, "Grand Exchange - Port Larkspur")
    expect(page.get_by_label("Where it is")).to_have_text("Halcyon / Marrowgate / Port Larkspur")
    page.go_back()
    expect(tree.get_by_text("Grand Exchange - Port Larkspur")).to_be_visible()

    page.get_by_placeholder("Any place or terminal").fill("holowdeep")
    expect(tree).to_contain_text("Miners' Union - Hollowdeep")
    expect(tree).not_to_contain_text("Marrowgate")
    page.get_by_placeholder("Any place or terminal").clear()
    page.get_by_text("Refinery", exact=True).click()
    expect(tree).to_contain_text("Slackwater Refinery")
    expect(tree).not_to_contain_text("Grand Exchange")

    # An ended session leads back to the login page, even from a request for part of a page.
    page.context.clear_cookies()
    page.get_by_label("Pad size").select_option("L")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_the_location_tree_is_one_tab_stop_and_is_worked_by_keys(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    def item(name):
        return page.get_by_role("treeitem", name=re.compile(f"^{name}"))

    page.goto(reverse("admin:location-tree"))
    page.get_by_placeholder("Any place or terminal").press("ArrowDown")
    expect(page.get_by_role("treeitem").first).to_be_focused()
    press("m", "a", "r", "ArrowRight")
    expect(item("Marrowgate ?planet")).to_be_visible()
    press("ArrowRight", "ArrowLeft")
    expect(item("Marrowgate ?orbit")).to_be_focused()
    press("Tab")
    expect(page.locator("[role=tree]:focus-within")).to_have_count(0)
    press("Shift+Tab", "ArrowLeft")
    expect(item("Marrowgate ?planet")).to_be_hidden()
    press("ArrowRight")
    assert serious_barriers(page) == []
    press("Enter")
    expect(page).to_have_url(re.compile("/catalog/orbit/"))


def test_what_cannot_be_fetched_says_so_and_can_be_tried_again(page, faults):
    def try_again():
        expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
        page.context.set_offline(False)
        page.get_by_role("button", name="Try again").click()
        expect(page.get_by_role("alert")).to_have_count(0)

    page.goto(reverse("admin:location-tree"))
    page.context.set_offline(True)
    open_branch(page, "Marrowgate", "orbit")
    expect(page.get_by_text("Loading…").filter(visible=True)).to_have_count(0)
    try_again()
    open_branch(page, "Marrowgate", "planet")
    expect(page.get_by_role("link", name="Port Larkspur")).to_be_visible()

    page.goto(url_of(Commodity.objects.get(name="Sunsteel")))
    page.context.set_offline(True)
    page.get_by_label("Star system").select_option(label="Gloaming")
    expect(page.locator("#results")).to_be_hidden()
    try_again()
    expect(page.locator("#results").get_by_text("Gloaming").first).to_be_visible()
    expect(page.locator("#results")).not_to_contain_text("Halcyon")
    forgive_being_offline(faults)


def test_a_terminals_reports_are_drawn_as_steps(page):
    price = CommodityPrice.objects.exclude(price_sell=None).first()
    price.commodity.price_history.all().delete()
    for hour, paid in enumerate([700, 900]):
        when = price.reported_at + timedelta(hours=hour)
        price.commodity.price_history.create(
            terminal=price.terminal, reported_at=when, price_sell=paid
        )
    page.goto(url_of(price))
    [line] = page.evaluate(
        "Chart.getChart(document.querySelector('canvas')).data.datasets"
        ".map(({data, stepped}) => ({data, stepped}))"
    )
    first, second = line["data"]
    assert (first["y"], second["y"], second["x"] - first["x"]) == (700, 900, 3_600_000)
    assert line["stepped"] == "before"


def test_a_list_is_sorted_and_filtered_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.goto("/admin/catalog/commodityprice/")
    page.get_by_role("button", name="Filters").click()
    page.get_by_role("combobox", name="By commodity").fill("sunsteel")
    page.keyboard.press("Enter")
    follow(page, "Sell price")
    expect(page.locator("thead .sorted")).to_contain_text("Sell price")
    assert set(page.locator("tbody th").all_inner_texts()) == {"Sunsteel"}
    paid = page.locator("tbody .field-price_sell").first.inner_text()
    prices = CommodityPrice.objects.filter(commodity__name="Sunsteel").order_by("price_sell")
    assert paid.startswith(f"{prices[0].price_sell:,.0f}")
    page.get_by_role("link", name="Commodity: Sunsteel").click()
    expect(page.locator("tbody th")).to_have_count(50)

    page.goto(url_of(Vehicle.objects.get(name="Puffin")))
    for figure in ("Hold (SCU)", "Pad size"):
        expect(page.get_by_text(figure).first).to_be_in_viewport()


def test_the_location_tree_keeps_its_branches_open_through_filters(page):
    page.goto(reverse("admin:location-tree"))
    open_branch(page, "Marrowgate", "orbit")
    open_branch(page, "Marrowgate", "planet")
    city = page.get_by_role("link", name="Port Larkspur", exact=True)
    expect(city).to_be_visible()
    with page.expect_response(re.compile("all=on")):
        page.get_by_label("Include what is not live").check()
    expect(page).to_have_url(re.compile("all=on"))
    expect(city).to_be_visible()

    search = page.get_by_placeholder("Any place or terminal")
    search.fill("hollowdeep")
    expect(city).to_have_count(0)
    found = page.get_by_text("Miners' Union - Hollowdeep")
    expect(found).to_be_visible()
    search.clear()
    expect(city).to_be_visible()
    expect(found).to_be_visible()
    page.reload()
    expect(city).to_be_visible()
