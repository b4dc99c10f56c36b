"""Discord sign-in in a browser.

The stand-in has another host name than Station, so cookies cross between sites as in real use.
"""

import re

import pytest
from django.test import override_settings
from playwright.sync_api import expect

from devkit.discord_server import DiscordServer
from members.models import DiscordAccount, Invitation
from tests.browser.checks import PHONE, out_of_view, serious_barriers
from tests.members.rows import PASSWORD, account, invitation


@pytest.fixture
def stand_in(live_server):
    with (
        DiscordServer(f"{live_server.url}/discord/return/") as server,
        override_settings(**server.settings),
    ):
        yield server


@pytest.fixture
def phone(browser, live_server, stand_in, faults):
    with browser.new_context(base_url=live_server.url, viewport=PHONE) as context:
        page = context.new_page()
        page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
        page.on("pageerror", faults.append)
        yield page


def press(page, *buttons):
    for name in buttons:
        page.get_by_role("button", name=name, exact=True).click()


def expect_note(page, text):
    expect(page.get_by_role("status").filter(has_text=text)).to_be_visible()


def test_a_newcomer_cancels_then_joins_and_later_signs_in(phone, stand_in):
    secret = invitation(account("wren.flies", "Operators"))
    phone.goto(f"/join/{secret}/")
    assert (serious_barriers(phone), out_of_view(phone)) == ([], [])
    press(phone, "Join with Discord", "Cancel")
    expect_note(phone, "You cancelled")
    press(phone, "Join with Discord", "Authorize", "Join")
    expect(phone.get_by_role("alert")).to_contain_text("already exists")
    phone.get_by_label("Username").fill("Wren")
    phone.get_by_role("button", name="Join").dblclick()
    expect(phone.get_by_role("navigation", name="Site")).to_be_visible()
    assert DiscordAccount.objects.get().owner.username == "Wren"
    assert Invitation.objects.get().uses == 1
    assert secret not in "".join(str(headers) for _, headers in stand_in.calls)

    phone.goto("/account/")
    expect(phone.get_by_text("It is your only way to sign in")).to_be_visible()
    press(phone, "Sign out")
    expect(phone.get_by_role("heading", name="Sign in")).to_be_visible()
    phone.goto("/alerts/")
    press(phone, "Sign in with Discord", "Authorize")
    expect(phone).to_have_url("/alerts/")


def test_a_member_is_refused_until_they_link_and_then_unlinks(phone):
    account("wren")
    phone.goto("/account/")
    press(phone, "Sign in with Discord", "Authorize")
    expect_note(phone, "No member has linked the Discord account wren.flies")
    phone.get_by_label("Username").fill("wren")
    phone.get_by_label("Password").fill(PASSWORD)
    phone.get_by_label("Password").press("Enter")

    press(phone, "Link Discord")
    phone.wait_for_url(re.compile("authorize"))
    phone.evaluate("document.forms[0].action = location.href.replace('state=', 'state=0')")
    press(phone, "Authorize")
    expect_note(phone, "did not expect that answer")
    assert not DiscordAccount.objects.exists()

    press(phone, "Link Discord", "Authorize")
    expect_note(phone, "wren.flies is now linked")
    press(phone, "Unlink Discord")
    expect_note(phone, "no longer linked")
