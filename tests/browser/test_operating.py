import re

from playwright.sync_api import expect


def follow(page, name):
    page.get_by_role("link", name=re.compile(f"{re.escape(name)}$")).first.click()


def test_fixing_a_warning_with_a_mapping(page, worker):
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
