import re

from playwright.sync_api import expect


def follow(page, name):
    page.get_by_role("link", name=re.compile(f"{re.escape(name)}$")).first.click()


def open_branch(page, name, kind):
    page.locator("summary", has_text=re.compile(f"{name}{kind}")).locator("small").click()


def test_walking_both_trees(page):
    walk_the_location_tree(page)
    walk_the_commodity_tree(page)

    # An ended session leads back to the login page, even from a request for part of a page.
    page.context.clear_cookies()
    page.get_by_label("Pad size").select_option("L")
    expect(page.get_by_role("button", name="Log in")).to_be_visible()


def walk_the_location_tree(page):
    follow(page, "Location tree")
    tree = page.locator("#results")
    expect(tree).not_to_contain_text("Port Larkspur")
    open_branch(page, "Marrowgate", "orbit")
    open_branch(page, "Marrowgate", "planet")
    open_branch(page, "Port Larkspur", "city")
    follow(page, "Grand Exchange - Port Larkspur")
    expect(page.get_by_label("Where it is")).to_have_text("Halcyon / Marrowgate / Port Larkspur")

    follow(page, "Location tree")
    page.get_by_placeholder("Any place or terminal").fill("holowdeep")
    expect(tree).to_contain_text("Miners' Union - Hollowdeep")
    expect(tree).not_to_contain_text("Marrowgate")
    page.get_by_placeholder("Any place or terminal").clear()
    page.get_by_text("Refinery", exact=True).click()
    expect(tree).to_contain_text("Slackwater Refinery")
    expect(tree).not_to_contain_text("Grand Exchange")


def walk_the_commodity_tree(page):
    follow(page, "Commodity tree")
    page.get_by_placeholder("Name or code").fill("sunstel")
    names = page.locator("#results tbody td:nth-child(2)")
    expect(names).to_have_text(["Sunsteel (Ore)", "Sunsteel", "Hull Plating"])
    page.get_by_label("Tick all").check()
    page.get_by_label("Category for the ticked").select_option(label="Shields")
    page.get_by_role("button", name="Assign").click()
    expect(page.locator("#results tbody td:nth-child(4)")).to_have_text(["Shields"] * 3)

    follow(page, "Sunsteel")
    page.wait_for_function("Chart.getChart(document.querySelector('canvas'))?.data.datasets.length")
    page.get_by_label("Star system").select_option(label="Gloaming")
    expect(page.locator("#results")).not_to_contain_text("Halcyon")

    page.get_by_label("Search the catalog").fill("PUFIN")
    page.keyboard.press("Enter")
    follow(page, "Puffin")
    expect(page.get_by_role("heading", name="Where to rent")).to_be_visible()


def test_fixing_a_warning_with_a_mapping(page):
    follow(page, "Warnings")
    page.get_by_role("link", name="Pedlar's Barge").click()
    warning = page.url
    follow(page, "Fix with a mapping")
    expect(page.get_by_label("Space station")).to_be_visible()
    page.get_by_label("Key").select_option("id_city")
    page.get_by_label("City").fill("hollowdeep")
    page.get_by_role("button", name="Save", exact=True).click()

    page.get_by_role("link", name="dashboard", exact=True).click()
    expect(page.get_by_text("Warnings to look at")).to_contain_text("11")
    page.get_by_role("button", name="Sync now").click()
    expect(page.get_by_text("Warnings to look at")).to_contain_text("10")
    expect(page.get_by_text("No worker is running")).to_have_count(0)

    page.goto(warning)
    expect(page.locator(".st-header")).to_contain_text("Resolved")
    page.get_by_role("link", name="Pedlar's Barge - Adrift", exact=True).click()
    expect(page.get_by_label("Where it is")).to_contain_text("Hollowdeep")
