"""Joining, resetting, removing, guessing and tokens."""

import re
from datetime import timedelta

import pytest
import time_machine
from axes.models import AccessFailureLog
from django.contrib.auth.models import Group, Permission, User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from members import accounts
from members.alerts import watches
from members.models import Alert, Claim, Invitation, Mark, Token, Watch
from members.reservations.claims import make_claim
from members.reservations.in_force import reservations_in_force
from members.reservations.marks import make_mark
from planner.reservations import OfferKey
from tests.members.markets import DOCK, TOWN
from tests.members.programs import program
from tests.members.rows import PASSWORD, account, add_channel, invitation, signed_in, words_of

MEMBERS = "/admin/members/member/"


def link_in(response):
    return re.search(r"http://testserver(/(join|reset)/[^<]+)", response.text)[1]


def join(link, name, password=PASSWORD):
    return Client().post(link, {"username": name, "password1": password, "password2": password})


def reset_link(operator, member):
    chosen = {"action": "reset_password", "_selected_action": member.pk}
    return signed_in(operator).post(MEMBERS, chosen)


def test_an_invitation_admits_as_many_as_it_says(operator):
    form = {"note": "Haulers", "most_uses": 2, "expires_at_0": "2999-01-01", "expires_at_1": "0:00"}
    link = link_in(signed_in(operator).post("/admin/members/invitation/add/", form))
    assert link.split("/")[2] not in str(Invitation.objects.values().get())

    assert "too short" in join(link, "wren", password="abc").text
    assert "already exists" in join(link, "MARSHAL").text
    first = join(link, "wren")
    assert first.client.get(first.url).status_code == 200
    assert [join(link, name).status_code for name in ("finch", "crow")] == [302, 410]
    joined = User.objects.filter(groups__shipped__role="Members", is_staff=False)
    assert {user.username for user in joined} == {"wren", "finch"}


def test_there_is_no_way_in_without_a_live_invitation(operator):
    expired = invitation(operator, expires_at=timezone.now())
    assert [join(f"/join/{secret}/", "wren").status_code for secret in (expired, "x")] == [410, 410]
    assert not accounts.join(expired, User(username="wren"))
    assert User.objects.count() == 1


def test_a_signed_in_member_must_sign_out_to_use_an_invitation(operator, member):
    link, browser = f"/join/{invitation(operator)}/", signed_in(member)
    form = {"username": "second", "password1": PASSWORD, "password2": PASSWORD}
    assert "You are signed in as wren" in browser.post(link, form).text
    assert Invitation.objects.get().uses == 0
    assert browser.post("/logout/", {"next": link}).url == link
    assert browser.post(link, form).url == "/"


def test_a_reset_link_works_once_and_ends_other_sessions(operator, member):
    old_session, link = signed_in(member), link_in(reset_link(operator, member))
    new = dict.fromkeys(["new_password1", "new_password2"], "quite another phrase")
    browser = Client()
    assert browser.post(browser.get(link).url, new).url == "/"
    assert (browser.get("/").status_code, old_session.get("/").status_code) == (200, 302)
    assert Client().get(link).status_code == 410


@pytest.mark.parametrize(
    "promote",
    [
        lambda user: User.objects.filter(pk=user.pk).update(is_staff=True),
        lambda user: User.objects.filter(pk=user.pk).update(is_superuser=True),
        lambda user: user.groups.add(Group.objects.get(name="Viewers")),
        lambda user: user.user_permissions.add(Permission.objects.get(codename="change_user")),
    ],
)
def test_an_operator_reaches_no_account_with_more_than_a_members_rights(operator, member, promote):
    earlier_link = link_in(reset_link(operator, member))
    promote(member)
    assert Client().get(earlier_link).status_code == 410
    assert "/reset/" not in reset_link(operator, member).text
    signed_in(operator).post(f"{MEMBERS}{member.pk}/delete/", {"post": "yes"})
    assert User.objects.filter(pk=member.pk).exists()


def test_an_operator_cannot_edit_a_member(operator, member):
    response = signed_in(operator).post(f"{MEMBERS}{member.pk}/change/", {"is_staff": "on"})
    assert response.status_code == 403


@pytest.fixture
def busy_member(market, member):
    """Return the browser and the program of a member who has one of everything."""
    make_claim(member, {OfferKey(DOCK, 1, "buy"): 10}, 30)
    mark = make_mark(member, OfferKey(TOWN, 1, "sell"))
    watch = Watch(owner=member, channel=add_channel(), commodity=mark.commodity, price=9)
    watch.kind = Watch.Kind.COSTS_BELOW
    watches.start(watch)
    return signed_in(member), program(member)


def test_removing_a_member_ends_all_of_theirs(busy_member, market, operator, member):
    browser, bot = busy_member
    market.report(DOCK, price_buy=8)
    assert Alert.objects.exists()
    pages = [signed_in(operator).get(f"{MEMBERS}{member.pk}/{to}/") for to in ("change", "delete")]
    assert "wren, with their tokens, claims, marks and watches" in pages[1].text
    assert ("Unselect this" in pages[0].text, "relationship" in pages[1].text) == (False, False)
    signed_in(operator).post(f"{MEMBERS}{member.pk}/delete/", {"post": "yes"})
    assert (browser.get("/").status_code, bot.get("/api/items").status_code) == (302, 401)
    assert [model for model in (Token, Claim, Mark, Watch, Alert) if model.objects.exists()] == []


@pytest.mark.parametrize(
    "suspend",
    [
        lambda user: User.objects.filter(pk=user.pk).update(is_active=False),
        lambda user: user.groups.clear(),
    ],
)
def test_so_does_disabling_them_or_taking_them_out_of_the_group(
    busy_member, market, member, suspend
):
    browser, bot = busy_member
    suspend(member)
    market.report(DOCK, price_buy=8)
    assert browser.get("/").status_code in (302, 403)
    assert bot.get("/api/items").status_code == 401
    assert (reservations_in_force(), Alert.objects.count()) == ([], 0)


def test_the_admin_says_sign_in_as_the_site_does(operator):
    page = signed_in(operator).post("/admin/logout/", follow=True)
    assert "<title>Sign in |" in " ".join(page.text.split()).replace("> ", ">")
    assert not re.search(r"(?i)\blog(ged)? ?(in|out)\b", words_of(page))


def guess(name, password, address="192.0.2.1", form="/login/", **headers):
    credentials = {"username": name, "password": password}
    return Client().post(form, credentials, REMOTE_ADDR=address, headers=headers).status_code


@pytest.mark.parametrize("form", ["/login/", "/admin/login/"])
def test_guessing_is_slowed_and_logged_but_locks_nobody_out_from_elsewhere(operator, form, caplog):
    assert [guess("marshal", "no", form=form) for _ in range(5)] == [200, 200, 200, 200, 429]
    assert guess("marshal", PASSWORD, form=form) == 429
    assert guess("marshal", PASSWORD, "192.0.2.2", form) == 302
    assert guess("marshal", PASSWORD, form=form, X_Forwarded_For="192.0.2.3") == 429
    assert AccessFailureLog.objects.filter(username="marshal", ip_address="192.0.2.1").count() == 5
    assert re.search("marshal.*192.0.2.1", caplog.text)
    with time_machine.travel(timedelta(minutes=16)):
        assert guess("marshal", PASSWORD, form=form) == 302


def test_behind_the_proxy_the_client_is_the_last_address_forwarded(member, settings):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    for number in range(5):
        guess("wren", "no", "127.0.0.1", X_Forwarded_For=f"192.0.2.{number}, 2001:db8::{number}")
    assert guess("wren", PASSWORD, "127.0.0.1", X_Forwarded_For="2001:db8::99") == 429
    assert guess("wren", PASSWORD, "127.0.0.1", X_Forwarded_For="192.0.2.1") == 302
    assert guess("wren", "no", "127.0.0.1", X_Forwarded_For="not an address") == 200


def test_one_address_cannot_try_name_after_name(member, monkeypatch):
    monkeypatch.setattr("members.lockouts.FAILURES_FOR_ALL_NAMES", 3)
    assert [guess(f"name{number}", "no") for number in range(3)] == [200, 200, 429]
    assert (guess("wren", PASSWORD), guess("wren", PASSWORD, "192.0.2.2")) == (429, 302)


@pytest.mark.parametrize("form", ["/login/", "/admin/login/"])
def test_a_name_signs_in_and_is_locked_out_in_any_case(operator, form):
    assert guess("Marshal", PASSWORD, form=form) == 302
    for name in ("marshal", "nobody"):
        spellings = [name[:n].upper() + name[n:] for n in range(5)]
        assert [guess(each, "no", form=form) for each in spellings][-2:] == [200, 429]


def test_two_old_accounts_that_differ_in_case_both_sign_in(member):
    User.objects.create_user("Wren", password="another phrase")
    assert (guess("wren", PASSWORD), guess("Wren", "another phrase")) == (302, 302)


@pytest.mark.parametrize("written", ["192.0.2.{}:4711", "[2001:db8:{}::1]:4711", "[2001:db8:{}::]"])
def test_clients_forwarded_with_a_port_are_told_apart(member, settings, written):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    for _ in range(5):
        guess("wren", "no", X_Forwarded_For=written.format(1))
    tries = [guess("wren", PASSWORD, X_Forwarded_For=written.format(n)) for n in (1, 2)]
    assert tries == [429, 302]


@pytest.mark.parametrize("names", [["wren"] * 5, ["a", "b", "c", "d", "e", "f"]])
def test_the_lockout_page_gives_the_time_left(member, monkeypatch, names):
    monkeypatch.setattr("members.lockouts.FAILURES_FOR_ALL_NAMES", 6)
    for name in names:
        guess(name, "no", "127.0.0.1")
    with time_machine.travel(timedelta(minutes=11, seconds=30)):
        page = Client().post("/login/", {"username": "wren", "password": PASSWORD})
    assert "Try again in 4 minutes" in page.text
    with time_machine.travel(timedelta(minutes=15, seconds=1)):
        assert guess("wren", PASSWORD, "127.0.0.1") == 302


def test_a_password_set_by_an_administrator_lifts_a_lockout(member, admin_client):
    assert [guess("wren", "no") for _ in range(5)][-1] == 429
    User.objects.get(username="wren").save()
    assert guess("wren", PASSWORD) == 429
    new = dict.fromkeys(["password1", "password2"], "quite another phrase")
    admin_client.post(f"/admin/auth/user/{member.pk}/password/", new | {"usable_password": "true"})
    assert guess("wren", "quite another phrase") == 302


def test_make_admin_lifts_a_lockout(member):
    assert [guess("wren", "no") for _ in range(5)][-1] == 429
    call_command("make_admin", "wren")
    assert guess("wren", PASSWORD) == 302


def test_a_token_is_shown_once_stored_hashed_and_has_its_owners_rights(member, other):
    browser = signed_in(member)
    secret = re.search(r"station_[\w-]+", browser.post("/account/", {"name": "bot"}).text)[0]
    assert secret not in browser.get("/account/").text + str(Token.objects.values().get())

    bot = Client(headers={"Authorization": f"Bearer {secret}"})
    assert bot.get("/api/terminals").status_code == 200
    assert bot.get("/api/etl/runs").status_code == 403
    assert bot.get("/account/").status_code == 302  # It makes no more tokens.
    assert "last used on" in words_of(browser.get("/account/"))

    revoke = f"/account/tokens/{Token.objects.get().pk}/revoke/"
    assert "bot" not in words_of(signed_in(other).get("/account/"))
    signed_in(other).post(revoke)
    assert Token.objects.exists()
    assert [browser.post(revoke).url for _ in range(2)] == ["/account/", "/account/"]
    assert bot.get("/api/terminals").status_code == 401


def test_an_operator_sees_and_revokes_a_colleagues_token(operator):
    secret = accounts.make_token(account("deputy", "Operators"), "overlay")
    browser, tokens = signed_in(operator), "/admin/members/token/"
    assert "overlay deputy" in words_of(browser.get(tokens, {"q": "deputy"}))
    token = Token.objects.get()
    assert token.digest not in browser.get(f"{tokens}{token.pk}/change/").text
    browser.post(f"{tokens}{token.pk}/delete/", {"post": "yes"})
    assert accounts.owner_of(secret) is None


def test_a_viewers_token_reads_the_syncs_records(db):
    secret = accounts.make_token(account("clerk", "Viewers"), "bot")
    response = Client().get("/api/etl/runs", headers={"Authorization": f"Bearer {secret}"})
    assert response.status_code == 200


def test_tokens_are_limited(member):
    for number in range(accounts.MOST_TOKENS):
        accounts.make_token(member, f"bot {number}")
    assert "Revoke one first" in signed_in(member).post("/account/", {"name": "more"}).text
    assert Token.objects.count() == accounts.MOST_TOKENS
