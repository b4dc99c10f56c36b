"""The form for a new watch."""

from playwright.sync_api import expect

from tests.members.rows import add_channel


def test_todays_prices_follow_the_good_that_is_typed(page):
    add_channel()
    page.goto("/alerts/")
    for typed, shown in (("Sunsteel", 1), ("no such good", 0)):
        page.get_by_label("Good").fill(typed)
        page.keyboard.press("Tab")
        expect(page.get_by_role("listitem").filter(has_text="To buy")).to_have_count(shown)
