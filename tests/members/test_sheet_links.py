"""Links that give a spreadsheet one list."""

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from catalog.models import Commodity, StarSystem
from members.models import SheetLink
from members.sheets import links
from members.sheets.forms import LISTS
from station.logs import Formatter
from tests.members.programs import program
from tests.members.rows import signed_in, words_of
from tests.support.sheets import table_in


def make(client, address, status=201):
    body = {"name": "Prices", "address": address}
    response = client.post("/api/sheet-links", body, content_type="application/json")
    assert response.status_code == status, response.content
    return response.json()


@pytest.fixture
def browser(member):
    return signed_in(member)


@pytest.fixture
def url(market, browser):
    pasted = "https://station.example/api/offers/?side=buy&kind=commodity&format=json"
    return make(browser, pasted)["url"]


def test_the_page_makes_a_working_link_to_each_list(sample, browser, client):
    needed = {"commodity": "sunsteel", "address": "outposts?system=halcyon", "since": "2020-01-01"}
    for name in LISTS:
        page = browser.post(f"/account/sheets/{name}/", needed | {"live": "on"})
        assert "Copy it now" in words_of(page), name
        assert page.context["formula"] == f'=IMPORTDATA("{page.context["url"]}")'
        rows = table_in(client.get(page.context["url"]))
        assert rows or name in ("claims", "flights", "moves"), name


def test_filters_are_read_by_everyday_names_and_told_back(sample, browser, client, time_machine):
    time_machine.move_to(timezone.now(), tick=False)  # Each row has its report's age.
    page = "/account/sheets/commodity-prices/"
    filters = {"good": "sunsteal, moonglass", "place": "halcyon", "side": "sell"}
    rows = table_in(client.get(browser.post(page, filters).context["url"]))
    assert {(row["good"], row["side"], row["terminal.star_system"]) for row in rows} == {
        (good, "sell", "Halcyon") for good in ("Sunsteel", "Moonglass")
    }
    headings = dict(zip("ABCDEFGHIJKL", rows[0], strict=False))  # The guide's formula needs these.
    assert [headings[letter] for letter in "ADL"] == ["good", "side", "price"]
    assert "Sunsteel, Moonglass. Within: Halcyon" in words_of(browser.get("/account/sheets/"))
    assert table_in(browser.post(page, filters | {"download": ""}, follow=True)) == rows
    assert "xyzzy" in words_of(browser.post(page, {"good": "xyzzy"}))
    assert SheetLink.objects.count() == 1


def test_a_link_keeps_its_rows_when_they_are_renamed_or_retired(sample, browser, client):
    addresses = [
        "offers?good=sunsteel&good=+Moonglass&place=halcyon&columns=good.uex_id,price",
        "commodity-prices?commodity=sunsteel&system=halcyon&columns=uex_id",
        "commodities/Sunsteel/history?columns=id",
    ]
    urls = [make(browser, address)["url"] for address in addresses]
    before = [table_in(client.get(url)) for url in urls]
    assert all(before)
    Commodity.objects.filter(name="Sunsteel").update(name="Daybright")
    StarSystem.objects.filter(name="Halcyon").update(name="Kingfisher")
    assert [table_in(client.get(url)) for url in urls] == before
    Commodity.objects.filter(name="Daybright").update(retired_at=timezone.now())
    assert {row["good.uex_id"] for row in table_in(client.get(urls[0]))} == {"4"}


def test_a_download_counts_as_its_members_by_link_token_or_sign_in(url, member, browser, client):
    bot = program(member)
    responses = [client.get(url), *(each.get("/api/offers?format=csv") for each in (bot, browser))]
    assert [response.caller for response in responses] == [member.pk] * 3


def test_a_link_cannot_be_widened_or_used_as_a_token(url, client, settings):
    settings.STATION_API_TOKEN = "shared"
    [row] = table_in(client.get(url))
    wider = client.get(f"{url}?side=sell&format=json", headers={"Authorization": "Bearer shared"})
    assert [each["side"] for each in table_in(wider)] == [row["side"]] == ["buy"]
    assert client.post(url).status_code == 405
    secret = url.rpartition("/")[2].removesuffix(".csv")
    assert (
        client.get("/api/offers", headers={"Authorization": f"Bearer {secret}"}).status_code == 401
    )
    assert secret not in str(SheetLink.objects.values().get())
    assert SheetLink.objects.get().last_used_on


def test_only_a_list_that_the_member_can_read_gets_a_link(market, browser, monkeypatch):
    others = ["", "docs", "openapi.json", "status", "terminals/1", "flights/1/end", "../admin/"]
    for address in [*others, "plan/trade", "/account/", "offers\0", "http://[", "a?" + "&" * 2000]:
        assert make(browser, address, 422)["detail"][0]["msg"] == links.NOT_A_LIST, address
    assert "no place" in make(browser, "offers?place=Atlantis", 422)["detail"][0]["msg"]
    assert "etl.view_run" in make(browser, "etl/runs", 403)["detail"]
    monkeypatch.setattr(links, "MOST_LINKS", 0)
    assert "Revoke one" in make(browser, "offers", 409)["detail"]


def test_its_owner_revokes_it_and_no_other_member_can(url, browser, other, client):
    pk = SheetLink.objects.get().pk
    signed_in(other).post(f"/account/sheets/{pk}/revoke/")
    assert signed_in(other).delete(f"/api/sheet-links/{pk}").status_code == 404
    assert client.get(url).status_code == 200
    browser.post(f"/account/sheets/{pk}/revoke/")
    assert client.get(url).status_code == 404


def test_an_operator_revokes_it(url, operator, client):
    address = f"/admin/members/sheetlink/{SheetLink.objects.get().pk}/delete/"
    signed_in(operator).post(address, {"post": "yes"})
    assert client.get(url).status_code == 404


def test_it_follows_its_owners_rights(url, member, client):
    member.groups.clear()
    assert client.get(url).status_code == 404
    member.user_permissions.add(Permission.objects.get(codename="take_part"))
    assert client.get(url).status_code == 403
    member.is_superuser, member.is_active = True, False
    member.save()
    assert client.get(url).status_code == 404


def test_it_ends_with_the_token_that_made_it(market, member, client):
    bot = program(member)
    url = make(bot, "offers")["url"]
    assert "url" not in bot.get("/api/sheet-links").json()[0]
    member.tokens.all().delete()
    assert client.get(url).status_code == 404


def test_it_stays_out_of_logs_caches_and_referers(url, client, caplog):
    response = client.get(url)
    assert response["Referrer-Policy"] == "no-referrer"
    assert "no-store" in response["Cache-Control"]
    secret = url.rpartition("/")[2].removesuffix(".csv")
    client.post(url), client.get(f"{url}%22"), client.get(url.removesuffix(".csv"))
    client.get(url.replace("/sheet/", "/sheets/"))
    lines = list(map(Formatter().format, caplog.records))
    assert len(lines) == 4
    assert all("/[secret]" in line and secret not in line for line in lines)
