"""What a member is told, and where they are led, when a form is refused or removes its page."""

import pytest
from axes.models import AccessAttempt

from members import accounts
from members.models import Submission, Token
from tests.members.forms import browser_of, form_on
from tests.members.rows import PASSWORD, signed_in, words_of


@pytest.mark.parametrize("address", ["/login/", "/admin/login/"])
def test_a_wrong_password_counts_once_for_each_time_that_it_is_typed(operator, address):
    browser = browser_of()
    for typed in (1, 2):
        form = form_on(browser, address, username="Marshal", password="wrong")
        for _ in range(3):
            assert "That username or password is wrong" in words_of(browser.post(address, form))
        assert AccessAttempt.objects.get().failures_since_start == typed
    assert browser.post(address, form | {"password": PASSWORD}).status_code == 302


def test_a_stranger_cannot_have_a_large_response_stored(member):
    browser = browser_of()
    form = form_on(browser, "/login/", username="x" * 200_000, password="wrong")
    assert len(browser.post("/login/", form).content) > 200_000
    assert not Submission.objects.exists()


def test_a_form_from_before_the_latest_sign_in_leads_back_to_its_page(member):
    browser = browser_of(member)
    old_tab = form_on(browser, "/account/", name="bot")
    browser.post("/login/", form_on(browser, "/login/", username="wren", password=PASSWORD))
    page = browser.post("/account/", old_tab, headers={"Referer": "http://testserver/account/"})
    assert (page.status_code, Token.objects.count()) == (403, 0)
    assert 'href="/account/"' in page.text


def test_deleting_a_token_or_a_member_leads_back_to_the_list(operator, member):
    accounts.make_token(member, "bot")
    browser = signed_in(operator)
    for name, row in (("token", Token.objects.get()), ("member", member)):
        listing = f"/admin/members/{name}/"
        assert browser.post(f"{listing}{row.pk}/delete/", {"post": "yes"}).url == listing
