"""The API's own documentation page."""

from playwright.sync_api import expect

from members.accounts import make_token
from tests.members.rows import account


def test_the_docs_page_sends_a_request_and_needs_no_other_host(visitor, faults):
    visitor.goto("/api/docs")
    visitor.locator("button.authorize").first.click()
    visitor.locator("[aria-label=auth-bearer-value]").fill(make_token(account("wren"), "docs"))
    visitor.keyboard.press("Enter")
    visitor.locator("button.btn-done").first.click()
    visitor.locator(".opblock-tag", has_text="search and trees").click()
    visitor.locator(".opblock-summary", has_text="Location tree").click()
    visitor.locator("button.try-out__btn").click()
    visitor.locator("button.execute").click()
    expect(visitor.locator(".live-responses-table")).to_contain_text("Cinderfall")
    faults[:] = [fault for fault in faults if not str(fault).startswith("data:")]
