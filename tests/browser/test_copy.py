"""The Copy button beside a secret that is shown only once."""

from playwright.sync_api import expect

from tests.browser.checks import PHONE, out_of_view


def copy_and_paste_a_new_token(page):
    name = page.get_by_label("What it is for")
    name.fill("A bot")
    with page.expect_event("load"):
        page.get_by_role("button", name="Make a token").click()
    page.get_by_role("button", name="Copy the token").click()
    expect(page.get_by_role("status").filter(has_text="Copied")).to_be_visible()
    name.press("ControlOrMeta+v")
    expect(name).to_have_value(page.locator("[data-copy] code").inner_text())


def test_a_new_token_is_copied_with_or_without_the_clipboard_api(page):
    page.set_viewport_size(PHONE)
    page.goto("/account/")
    copy_and_paste_a_new_token(page)
    assert out_of_view(page) == []

    page.add_init_script("delete Navigator.prototype.clipboard")  # As it is over plain HTTP.
    copy_and_paste_a_new_token(page)
