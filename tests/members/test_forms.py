"""What every form does on a double tap, on a reload, and when the sign-in has expired."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta

import pytest
import time_machine
from cryptography.fernet import Fernet, InvalidToken
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import connection
from django.test.client import encode_multipart

from members import accounts, submissions
from members.models import Invitation, Mark, Submission, Token, Watch
from tests.members.forms import browser_of, form_on
from tests.members.markets import TOWN
from tests.members.rows import PASSWORD, add_channel, invitation, words_of

GOOD, FULL = "/goods/commodity/1/", {"offer": f"{TOWN} 1 sell"}
INVITE = {"note": "Crow", "most_uses": 1, "expires_at_0": "2999-01-01", "expires_at_1": "0:00"}
JOIN = {"username": "crow", "password1": PASSWORD, "password2": PASSWORD}


def copy_of(browser):
    """Return a copy of the browser, which will not receive the cookies of later responses."""
    copy = browser_of()
    copy.cookies = deepcopy(browser.cookies)
    return copy


@pytest.mark.parametrize(
    ("address", "model", "fields"),
    [
        ("/account/", Token, {"name": "bot"}),
        ("/admin/members/invitation/add/", Invitation, INVITE),
        ("/alerts/", Watch, {"good": "brightore", "kind": "above", "price": "1k"}),
    ],
)
def test_a_form_sent_twice_is_done_once_and_answered_alike(
    market, operator, address, model, fields
):
    browser = browser_of(operator)
    form = form_on(browser, address, channel=add_channel().pk, **fields)
    first, second = browser.post(address, form), browser.post(address, form)
    assert model.objects.count() == 1
    assert (second.status_code, second.text) == (first.status_code, first.text)
    assert second.headers == first.headers


def test_requests_at_the_same_moment_are_done_once(transactional_db, member):
    browser = browser_of(member)
    form = form_on(browser, "/account/", name="bot")

    def send(browser):
        try:
            return re.search(r"station_[\w-]+", browser.post("/account/", form).text)[0]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        [secret] = set(pool.map(send, [copy_of(browser) for _ in range(4)]))
    assert (accounts.owner_of(secret), Token.objects.count()) == (member, 1)


def test_other_values_or_a_fresh_page_are_a_new_request(member):
    browser = browser_of(member)
    form = form_on(browser, "/account/", name="bot")
    for each in (form, form | {"name": "overlay"}, form):
        assert browser.post("/account/", each).status_code == 200
    browser.post("/account/", form_on(browser, "/account/", name="bot"))
    assert sorted(Token.objects.values_list("name", flat=True)) == ["bot", "bot", "overlay"]


def test_a_multipart_form_is_recognised_under_a_new_boundary(member):
    browser = browser_of(member)
    form = form_on(browser, "/account/", name="bot")
    for boundary in ("first", "second"):
        body, kind = encode_multipart(boundary, form), f"multipart/form-data; boundary={boundary}"
        browser.post("/account/", body, content_type=kind)
    assert Token.objects.count() == 1


def test_a_second_tap_on_join_signs_in_whether_or_not_the_first_response_arrived(operator):
    link, arrived = f"/join/{invitation(operator)}/", browser_of()
    form = form_on(arrived, link, **JOIN)
    lost = copy_of(arrived)
    arrived.post(link, form)
    for browser in (arrived, lost):
        assert "Welcome aboard, crow." in browser.post(link, form, follow=True).text
        assert browser.get("/account/").status_code == 200
    assert User.objects.filter(username="crow").count() == 1


def test_a_stored_response_is_unreadable_and_is_given_to_no_other_browser(member, other):
    browser, stranger = browser_of(member), browser_of(other)
    form = form_on(browser, "/account/", name="bot")
    secret = re.search(r"station_[\w-]+", browser.post("/account/", form).text)[0]
    stored = Submission.objects.get()
    assert secret.encode() not in urlsafe_b64decode(stored.response)
    with pytest.raises(InvalidToken):
        Fernet(urlsafe_b64encode(bytes.fromhex(stored.id))).decrypt(stored.response)

    stranger.get("/account/")
    assert stranger.post("/account/", form).status_code == 403


def test_a_reload_after_signing_out_shows_no_secret(member):
    browser = browser_of(member)
    form = form_on(browser, "/account/", name="bot")
    browser.post("/account/", form)
    browser.post("/logout/", form)
    assert "already sent" in browser.post("/account/", form).text


def test_a_new_password_is_set_once_and_does_not_make_an_earlier_form_new(member):
    browser, address = browser_of(member), "/account/password/"
    token_form = form_on(browser, "/account/", name="bot")
    browser.post("/account/", token_form)
    new = dict.fromkeys(["new_password1", "new_password2"], "quite another phrase")
    form, lost = form_on(browser, address, old_password=PASSWORD, **new), copy_of(browser)
    for each in (browser, browser, lost):
        assert "Your password is saved" in each.post(address, form, follow=True).text
    assert (browser.post("/account/", token_form).status_code, Token.objects.count()) == (409, 1)


def test_a_late_reload_neither_repeats_the_form_nor_shows_its_secret(member):
    browser = browser_of(member)
    form = form_on(browser, "/account/", name="bot")
    browser.post("/account/", form)
    with time_machine.travel(timedelta(days=3)):
        page = browser.post("/account/", form, headers={"Referer": "http://testserver/account/"})
    assert (page.status_code, Token.objects.count()) == (409, 1)
    assert "already sent" in page.text
    assert 'href="/account/"' in page.text


def test_a_form_that_was_undone_since_does_not_claim_success(market, member):
    browser = browser_of(member)
    form = form_on(browser, GOOD, **FULL)
    browser.post("/runs/marks/", form)
    browser.post(f"/runs/marks/{Mark.objects.get().pk}/remove/", form_on(browser, "/runs/"))
    assert (browser.post("/runs/marks/", form).status_code, Mark.objects.count()) == (409, 0)


def test_a_request_that_was_cut_off_is_not_run_again(member, monkeypatch):
    monkeypatch.setattr(submissions, "LONGEST_WAIT_SECONDS", 0)
    browser = browser_of(member)
    form = form_on(browser, "/account/", name="bot")
    browser.post("/account/", form)
    Submission.objects.update(response=None)
    assert "already being handled" in browser.post("/account/", form).text
    assert Token.objects.count() == 1


def test_a_refused_form_can_be_sent_again_and_a_strangers_leaves_no_record(member):
    browser, stranger = browser_of(member), browser_of()
    form, groups = form_on(browser, "/account/", name="bot"), list(member.groups.all())
    member.groups.clear()
    assert browser.post("/account/", form).status_code == 403
    stranger.post("/login/", form_on(stranger, "/login/"))
    assert not Submission.objects.exists()
    member.groups.set(groups)
    assert "Copy it now" in browser.post("/account/", form).text


def test_old_records_are_removed(member, other):
    for user, days in ((member, 0), (other, 15)):
        with time_machine.travel(timedelta(days=days)):
            browser = browser_of(user)
            browser.post("/account/", form_on(browser, "/account/", name="bot"))
    assert Submission.objects.count() == 1


@pytest.mark.parametrize(
    ("page", "action", "sign_in"),
    [(f"{GOOD}?pad=L", "/runs/marks/", "/login/"), ("/admin/", "/admin/sync/", "/admin/login/")],
)
def test_a_button_pressed_when_signed_out_leads_back_to_its_page(
    market, operator, page, action, sign_in
):
    browser = browser_of(operator)
    form = form_on(browser, page, **FULL)
    Session.objects.all().delete()
    asked = browser.post(action, form, headers={"Referer": f"http://testserver{page}"}).url
    assert asked.startswith(sign_in)
    assert "that was not done" in words_of(browser.get(asked))
    credentials = form_on(browser, asked, username="marshal", password=PASSWORD)
    assert browser.post(asked, credentials).url == page


def test_opening_a_buttons_address_gives_a_page_with_a_way_on(member):
    page = browser_of(member).get("/runs/marks/", headers={"Accept": "text/html"})
    assert (page.status_code, page["Allow"], "Go to Station" in page.text) == (405, "POST", True)


@pytest.mark.parametrize(
    ("referer", "expected"),
    [
        (f"http://testserver{GOOD}?pad=L", f"{GOOD}?pad=L"),
        ("", GOOD),
        ("http://elsewhere.example/x", GOOD),
        ("http://testserver//elsewhere.example/", GOOD),
    ],
)
def test_a_mark_leads_back_to_the_page_as_it_was_last_filtered(market, member, referer, expected):
    browser = browser_of(member)
    form = form_on(browser, GOOD, back=GOOD, **FULL)
    assert browser.post("/runs/marks/", form, headers={"Referer": referer}).url == expected


def test_the_api_docs_page_carries_a_token_that_passes_the_csrf_check(market, member):
    browser = browser_of(member)
    token = re.search('data-csrf-token="(.+?)"', browser.get("/api/docs").text)[1]
    offer = {"terminal": TOWN, "commodity": 1, "side": "sell"}
    made = browser.post("/api/marks", offer, "application/json", headers={"X-CSRFToken": token})
    assert made.status_code == 201
