"""The API's own documentation page."""

from playwright.sync_api import expect

from members.accounts import make_token
from tests.members.rows import account


def test_the_docs_page_sends_a_request_and_needs_no_other_host(visitor, faults):
    visitor.goto("/api/docs")
    visitor.get_by_role("button", name="Authorize").first.click()
    visitor.get_by_label("auth-bearer-value").fill(make_token(account("wren"), "docs"))
    visitor.keyboard.press("Enter")
    visitor.get_by_role("button", name="Close").first.click()
    visitor.get_by_text("List star systems").click()
    visitor.get_by_role("button", name="Try it out").click()
    visitor.get_by_role("button", name="Execute").click()
    expect(visitor.locator(".live-responses-table")).to_contain_text("Cinderfall")
    faults[:] = [fault for fault in faults if not str(fault).startswith("data:")]
