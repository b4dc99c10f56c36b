"""Joining, signing in and linking with Discord, against a stand-in on loopback."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import BoundedSemaphore
from urllib.parse import urlencode

import pytest
import requests
import time_machine
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.test import Client, override_settings

from devkit.discord_server import CLIENT_SECRET, TOKEN_PATH, USER_PATH, DiscordServer
from devkit.uex_server import Answer
from members import accounts, discord
from members.models import DiscordAccount, Invitation
from members.pages.discord_visits import MOST_VISITS
from station.environment import Env, discord_client
from tests.members.rows import PASSWORD, account, invitation, signed_in, words_of

WREN = {"id": "900000000000000001", "username": "wren.flies"}
FINCH = {"id": "18446744073709551615", "username": "finch"}
LINKS = "/admin/members/discordaccount/"


@pytest.fixture(autouse=True)
def stand_in(monkeypatch):
    monkeypatch.setattr(discord, "paused_until", 0)
    with (
        DiscordServer("http://testserver/discord/return/") as server,
        override_settings(**server.settings),
    ):
        yield server


@pytest.fixture
def switched_off():
    return override_settings(STATION_DISCORD_CLIENT_ID="", STATION_DISCORD_CLIENT_SECRET="")


@pytest.fixture
def linked(member):
    accounts.link_discord(member, accounts.DiscordUser(*WREN.values()))
    return member


def consent(started, user=WREN, choice="authorize"):
    """Answer Discord's page, and return the address to which it sends the browser back."""
    answer = requests.post(started.url, user | {"choice": choice}, allow_redirects=False)
    return answer.headers["Location"]


def visit(client, purpose, user=WREN, **form):
    return client.get(consent(client.post(f"/discord/{purpose}/", form), user), follow=True)


def address_of(page):
    return page.redirect_chain[-1][0]


def join(client, secret, name, user=WREN):
    page = visit(client, "join", user, invitation=secret)
    return client.post(address_of(page), {"username": name}, follow=True)


def test_a_newcomer_joins_without_a_password_and_no_token_is_kept(client, operator, stand_in):
    assert "Welcome aboard, Wren." in words_of(join(client, invitation(operator), "Wren"))
    wren = get_user(client)
    assert (wren.has_usable_password(), wren.has_perm("members.take_part")) == (False, True)
    stored = DiscordAccount.objects.values_list("owner", "discord_id", "name").get()
    assert (stored, Invitation.objects.get().uses) == ((wren.pk, *WREN.values()), 1)
    [token] = stand_in.tokens
    assert token not in f"{dict(client.session)} {client.cookies}"


def test_an_account_is_never_matched_by_name(client, operator, other):
    assert "No member has linked" in words_of(visit(client, "sign-in", FINCH))
    page = visit(client, "join", FINCH, invitation=invitation(operator))
    assert "already exists" in client.post(address_of(page), {"username": "FINCH"}).text
    assert (get_user(client).is_anonymous, Invitation.objects.get().uses) == (True, 0)
    client.post(address_of(page), {"username": "finch2"})
    assert DiscordAccount.objects.get().owner == get_user(client) != other


def test_a_stranger_leaves_no_row_behind(client, db):
    visit(client, "sign-in")
    assert client.post("/discord/join/", {"invitation": "made-up"}).status_code == 410
    assert [model.objects.count() for model in (User, DiscordAccount, Session)] == [0, 0, 0]


def test_the_name_page_needs_discords_answer_first(client, operator):
    client.post("/discord/join/", {"invitation": invitation(operator)})
    [state] = (name.removeprefix("discord_") for name in client.cookies)
    assert client.post(f"/discord/name/{state}/", {"username": "wren"}).url == "/login/"
    assert User.objects.count() == 1


@pytest.mark.parametrize("change", [{"uses": 1}, {"expires_at": "2000-01-01T00:00Z"}])
def test_an_invitation_that_ends_meanwhile_admits_nobody(client, operator, change):
    page = visit(client, "join", invitation=invitation(operator))
    Invitation.objects.update(**change)
    assert client.post(address_of(page), {"username": "wren"}).status_code == 410
    assert not DiscordAccount.objects.exists()


@pytest.mark.parametrize(("most_uses", "second"), [(1, FINCH), (2, WREN)])
def test_of_two_who_race_for_one_use_or_discord_account_one_joins(
    transactional_db, most_uses, second
):
    secret = invitation(account("marshal", "Operators"), most_uses=most_uses)
    pages = [visit(Client(), "join", user, invitation=secret) for user in (WREN, second)]

    def finish(page, name):
        try:
            page.client.post(address_of(page), {"username": name})
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(finish, pages, ["one", "two"]))
    counts = User.objects.count(), DiscordAccount.objects.count(), Invitation.objects.get().uses
    assert counts == (2, 1, 1)


def test_the_name_page_warns_a_member_against_joining_twice(client, operator, other):
    page = visit(client, "join", FINCH, invitation=invitation(operator))
    assert "If you are already a member, do not join again." in words_of(page)


def test_agreeing_twice_tells_a_member_that_they_are_signed_in(client, linked):
    started = client.post("/discord/sign-in/")
    client.get(consent(started))
    said = words_of(client.get(consent(started), follow=True))
    assert ("You are signed in as wren." in said, "Start again" in said) == (True, False)


def test_a_member_who_signs_in_at_the_admin_is_told_that_it_is_for_staff(client, linked):
    assert "only for staff" not in client.get("/admin/login/").text
    page = visit(client, "sign-in", next="/admin/")
    assert "You are signed in as wren, and the admin is only for staff." in words_of(page)


def test_the_keyboard_opens_by_itself_only_without_discord(client, operator, switched_off):
    pages = ["/login/", f"/join/{invitation(operator)}/"]
    assert ["autofocus" in client.get(page).text for page in pages] == [False, False]
    with switched_off:
        assert ["autofocus" in client.get(page).text for page in pages] == [True, True]


def test_a_member_who_follows_an_invitation_is_signed_in_and_uses_none(client, operator, linked):
    page = visit(client, "join", invitation=invitation(operator))
    assert "You are already a member, as wren." in words_of(page)
    assert (get_user(client), Invitation.objects.get().uses) == (linked, 0)
    assert accounts.invitations_known_to([linked]).exists()


@pytest.mark.parametrize(
    ("asked", "reached"),
    [
        ("/alerts/?good=Gold", "/alerts/?good=Gold"),
        ("https://elsewhere.example/", "/"),
        ("//elsewhere.example/", "/"),
        ("account", "/"),
        ("/?q=" + "x" * 5000, "/"),
    ],
    ids=lambda address: address[:20],
)
def test_signing_in_leads_on_only_to_a_page_of_stations(client, linked, asked, reached):
    back = consent(client.post("/discord/sign-in/", {"next": asked}), WREN | {"username": "new"})
    assert (client.get(back).url, get_user(client)) == (reached, linked)
    assert DiscordAccount.objects.get().name == "new"


def test_wrong_passwords_do_not_lock_a_member_out_of_discord(client, linked):
    tries = [client.post("/login/", {"username": "wren", "password": "no"}) for _ in range(5)]
    assert tries[-1].status_code == 429
    visit(client, "sign-in")
    assert get_user(client) == linked


@pytest.mark.parametrize(
    "remove",
    [
        lambda user: user.delete(),
        lambda user: user.groups.clear(),
        lambda user: User.objects.filter(pk=user.pk).update(is_active=False),
    ],
    ids=["deleted", "out of the group", "deactivated"],
)
def test_a_removed_member_stays_out(client, operator, linked, other, remove):
    secret = invitation(operator, most_uses=100)
    remove(linked)
    pages = [visit(client, "sign-in"), visit(client, "join", invitation=secret)]
    for page in (*pages, visit(signed_in(other), "link")):
        assert "a member who was removed" in words_of(page)
    assert (get_user(client).is_anonymous, Invitation.objects.get().uses) == (True, 0)


def test_an_operator_lets_a_deleted_member_join_again(client, operator, linked):
    browser = signed_in(operator)
    browser.post(f"/admin/members/member/{linked.pk}/delete/", {"post": "yes"})
    assert f"wren.flies {WREN['id']} removed" in words_of(browser.get(LINKS))
    browser.post(f"{LINKS}{DiscordAccount.objects.get().pk}/delete/", {"post": "yes"})
    assert "Welcome aboard" in words_of(join(client, invitation(operator), "wren"))


def test_only_an_administrator_sees_a_staff_accounts_link(operator, admin_client):
    visit(signed_in(account("colleague", "Operators")), "link")
    assert "wren.flies" not in signed_in(operator).get(LINKS).text
    assert "wren.flies" in admin_client.get(LINKS).text


def test_only_the_browser_that_began_can_finish_and_only_in_time(client, linked, stand_in):
    back = consent(client.post("/discord/sign-in/"))
    answers = [
        Client().get(back, follow=True),
        client.get(back.replace("state=", "state=0"), follow=True),
        client.get(back.partition("&state")[0], follow=True),
    ]
    with time_machine.travel(timedelta(minutes=31)):
        answers.append(client.get(back, follow=True))
    assert all("did not expect that answer" in words_of(answer) for answer in answers)
    assert (get_user(client).is_anonymous, stand_in.tokens) == (True, {})


def test_a_code_from_a_log_is_useless_in_another_browser(client, linked):
    code = consent(Client().post("/discord/sign-in/")).partition("&state=")[0]
    state = consent(client.post("/discord/sign-in/"), FINCH).partition("&state=")[2]
    assert "did not confirm" in words_of(client.get(f"{code}&state={state}", follow=True))
    assert get_user(client).is_anonymous


def test_each_tab_finishes_its_own_visit(client, linked):
    tabs = [client.post("/discord/sign-in/", {"next": page}) for page in ("/runs/", "/alerts/")]
    assert [client.get(consent(tab)).url for tab in tabs] == ["/runs/", "/alerts/"]


def test_a_browser_keeps_only_its_latest_visits(client, db):
    for _ in range(MOST_VISITS + 1):
        client.post("/discord/sign-in/")
    assert [bool(each.value) for each in client.cookies.values()] == [False] + [True] * MOST_VISITS


def test_cancelling_leads_back_to_where_it_began(client, member):
    back = consent(client.post("/discord/sign-in/", {"next": "/runs/"}), choice="cancel")
    assert client.get(back).url == f"/login/?{urlencode({'next': '/runs/'})}"
    client.force_login(member)
    page = client.get(consent(client.post("/discord/link/"), choice="cancel"), follow=True)
    assert (address_of(page), "You cancelled" in page.text) == ("/account/", True)


@pytest.mark.parametrize(
    ("path", "fault", "said"),
    [
        (TOKEN_PATH, Answer({"error": "invalid_grant"}, 400), discord.BAD_CODE),
        (TOKEN_PATH, Answer({"error": "invalid_client"}, 401), discord.BAD_SETTINGS),
        (TOKEN_PATH, Answer(b"<html>Bad gateway", 502), discord.NO_ANSWER),
        (TOKEN_PATH, Answer(b"<html>Hello"), discord.NO_ANSWER),
        (TOKEN_PATH, Answer({"message": "Invalid Form Body"}, 400), discord.BAD_CODE),
        (TOKEN_PATH, Answer([]), discord.NO_ANSWER),
        (TOKEN_PATH, Answer(b"null"), discord.NO_ANSWER),
        (TOKEN_PATH, Answer(pause=60), discord.NO_ANSWER),
        (USER_PATH, Answer({"message": "401: Unauthorized", "code": 0}, 401), discord.NO_ANSWER),
        (USER_PATH, Answer(WREN | {"id": "@everyone"}), discord.NO_ANSWER),
        (USER_PATH, Answer(WREN | {"username": "a\0"}), discord.NO_ANSWER),
    ],
)
def test_a_fault_at_discord_is_explained_and_logs_no_secret(
    client, linked, stand_in, monkeypatch, caplog, path, fault, said
):
    if fault.pause:
        monkeypatch.setattr(discord, "SECONDS_TO_ANSWER", 0.1)
    back = consent(client.post("/discord/sign-in/"))
    [code], stand_in.faults[path] = stand_in.codes, fault
    assert said in words_of(client.get(back, follow=True))
    assert get_user(client).is_anonymous
    assert [each for each in (code, CLIENT_SECRET, *stand_in.tokens) if each in caplog.text] == []


def test_discord_is_left_alone_for_as_long_as_it_asks(client, linked, stand_in):
    stand_in.faults[TOKEN_PATH] = Answer({"retry_after": 90.0}, 429, {"Retry-After": "90"})
    assert discord.BUSY in words_of(visit(client, "sign-in"))
    stand_in.faults.clear()
    with time_machine.travel(timedelta(seconds=70)):
        assert discord.BUSY in words_of(visit(client, "sign-in"))
    with time_machine.travel(timedelta(seconds=91)):
        visit(client, "sign-in")
    assert get_user(client) == linked


def test_only_a_few_requests_wait_for_discord_at_once(client, linked, monkeypatch):
    monkeypatch.setattr(discord, "calls", BoundedSemaphore(1))
    with discord.calls:
        assert discord.BUSY in words_of(visit(client, "sign-in"))
    assert [address_of(visit(Client(), "sign-in")) for _ in range(2)] == ["/", "/"]


def test_behind_a_proxy_discord_is_given_the_public_address(linked, stand_in, settings):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    settings.SESSION_COOKIE_SECURE, settings.ALLOWED_HOSTS = True, ["station.example.org"]
    stand_in.redirect_uri = "https://station.example.org/discord/return/"
    client = Client(headers={"Host": "station.example.org", "X-Forwarded-Proto": "https"})
    started = client.post("/discord/sign-in/")
    assert [cookie["secure"] for cookie in started.cookies.values()] == [True]
    assert client.get(consent(started)).url == "/"


def test_one_discord_account_belongs_to_one_member(linked, other):
    assert "Another member has linked" in words_of(visit(signed_in(other), "link"))
    assert "Unlink it first" in words_of(visit(signed_in(linked), "link", FINCH))
    assert DiscordAccount.objects.get().owner == linked


def test_a_link_goes_only_to_the_member_who_began_it(client, member, other):
    client.force_login(member)
    back = consent(client.post("/discord/link/"))
    client.force_login(other)
    assert "nothing was linked" in words_of(client.get(back, follow=True))
    assert not DiscordAccount.objects.exists()


@pytest.mark.parametrize("purpose", ["sign-in", "join", "link", "unlink"])
def test_another_site_cannot_begin_anything(linked, purpose):
    client = Client(enforce_csrf_checks=True)
    client.force_login(linked)
    answers = [send(f"/discord/{purpose}/") for send in (client.get, client.post)]
    assert [answer.status_code for answer in answers] == [405, 403]


def test_a_member_sets_a_password_before_unlinking_their_only_way_in(client, operator):
    join(client, invitation(operator), "wren")
    assert "Set a password first" in client.post("/discord/unlink/", follow=True).text
    client.post("/account/password/", dict.fromkeys(["new_password1", "new_password2"], PASSWORD))
    assert "Old password" in client.get("/account/password/").text
    assert "no longer linked" in client.post("/discord/unlink/", follow=True).text
    assert "No member has linked" in words_of(visit(Client(), "sign-in"))
    assert Client().post("/login/", {"username": "wren", "password": PASSWORD}).url == "/"


def test_with_nothing_set_nothing_offers_discord(client, operator, switched_off):
    pages = ["/login/", "/admin/login/", f"/join/{invitation(operator)}/"]

    def offers():
        answers = [*map(client.get, pages), *map(signed_in(operator).get, ["/account/", "/admin/"])]
        return {"Discord" in answer.text for answer in answers}

    assert offers() == {True}
    with switched_off:
        assert offers() == {False}
        assert client.post("/discord/sign-in/").status_code == 404


def test_switching_it_off_shows_who_needs_a_password(client, operator, switched_off):
    join(client, invitation(operator), "wren")
    with switched_off:
        assert "Set one before you sign out" in words_of(client.get("/account/"))
        assert "wren Discord" in words_of(signed_in(operator).get("/admin/members/member/"))


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"ID": "123"}, "STATION_DISCORD_CLIENT_SECRET must be set too"),
        ({"SECRET": "hunter2"}, "STATION_DISCORD_CLIENT_ID must be set too"),
        ({"ID": "hunter2", "SECRET": "123"}, "STATION_DISCORD_CLIENT_ID must be the number"),
    ],
)
def test_half_set_or_swapped_settings_are_named(monkeypatch, given, said):
    for name, value in given.items():
        monkeypatch.setenv(f"STATION_DISCORD_CLIENT_{name}", value)
    with pytest.raises(ImproperlyConfigured, match=said) as raised:
        discord_client(Env())
    assert "hunter2" not in str(raised.value)
