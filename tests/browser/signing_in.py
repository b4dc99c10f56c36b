"""Signing in to the members' site through its form."""

from tests.members.rows import PASSWORD, account


def sign_in(page, name, group="Members"):
    account(name, group)
    page.get_by_label("Username").fill(name)
    page.keyboard.press("Tab")
    page.keyboard.type(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "login" not in url)
