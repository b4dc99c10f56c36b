"""Suggestions for a name, on a touch screen."""

from playwright.sync_api import expect


def test_suggestions_leave_the_button_free_to_be_tapped(page, browser, server):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    signed_in = page.context.storage_state()
    with browser.new_context(base_url=server.url, storage_state=signed_in, **phone) as context:
        page = context.new_page()
        page.goto("/plan/route/")
        page.locator("[name=from]").fill("clinker pit")
        page.locator("[name=to]").fill("port larkspur")
        expect(page.get_by_role("option").first).to_contain_text("Port Larkspur")
        page.get_by_role("button", name="Plan").tap(timeout=5_000)
        expect(page.get_by_text("156 Gm").first).to_be_visible()
