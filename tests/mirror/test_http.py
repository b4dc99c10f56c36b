"""Who may call the mirror, and the headers of its replies."""

import gzip
import tracemalloc
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.test import Client

from members.accounts import make_token
from mirror.snapshot import current_snapshot
from tests.etl.records import many
from tests.members.rows import account, signed_in

FACTIONS = "/2.0/factions"


@pytest.fixture(autouse=True)
def factions(preload):
    preload(factions=many(30))


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.mark.parametrize("headers", [{}, bearer("a token of UEX"), {"Authorization": "Basic !"}])
@pytest.mark.parametrize("address", [FACTIONS, "/2.0/commodities_status", "/2.0/nothing"])
def test_a_stranger_is_refused_in_uexs_form(client, address, headers):
    response = client.get(address, headers=headers)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert (response.json()["status"], response.json()["data"]) == ("access_denied", None)
    assert response["Cache-Control"] == "no-store"


def test_a_members_token_works_until_it_is_revoked_or_the_member_removed(client):
    member = account("pilot")
    headers = bearer(token := make_token(member, "bot"))
    in_address = {"Authorization": "Basic " + b64encode(f"bot:{token}".encode()).decode()}
    assert client.get(FACTIONS, headers=headers).status_code == 200
    assert client.get(FACTIONS, headers=in_address).status_code == 200
    assert signed_in(member).get(FACTIONS).status_code == 200
    User.objects.update(is_active=False)
    assert client.get(FACTIONS, headers=headers).status_code == 401
    User.objects.update(is_active=True)
    member.tokens.all().delete()
    assert client.get(FACTIONS, headers=headers).status_code == 401


def test_an_account_needs_the_permission_to_view_the_table():
    response = signed_in(User.objects.create_user("clerk", is_staff=True)).get(FACTIONS)
    assert response.status_code == 403
    assert "catalog.view_faction" in response.json()["message"]


def test_a_public_api_opens_the_mirror(client, settings):
    settings.STATION_PUBLIC_API = True
    response = client.get(FACTIONS, headers=bearer("a token of UEX"))
    assert response.json()["data"] == many(30)
    assert response["Cache-Control"].startswith("public,")


@pytest.mark.parametrize("address", ["", "marketplace_listings", "user/username/x/", "Factions"])
def test_anything_else_is_a_404_that_lists_the_endpoints(api_client, call, address):
    assert call(address, "not_found", 404) is None
    assert "commodities_routes" in api_client.get(f"/2.0/{address}").json()["message"]


def test_a_report_is_sent_back_to_uex():
    response = Client(enforce_csrf_checks=True).post("/2.0/data_submit/", {"id_terminal": 1})
    assert (response.status_code, response["Allow"]) == (405, "GET, HEAD")
    assert "UEX itself" in response.json()["message"]


def test_the_etag_changes_only_with_the_records(api_client, sync):
    first = api_client.get(FACTIONS)
    assert first["Cache-Control"] == "private, must-revalidate, max-age=300"
    sync(factions=many(30), jurisdictions=many(1))
    again = api_client.get(FACTIONS, headers={"If-None-Match": first["ETag"]})
    assert (again.status_code, again.content, again["ETag"]) == (304, b"", first["ETag"])
    assert again["Cache-Control"] == first["Cache-Control"]
    sync(factions=many(31))
    changed = api_client.get(FACTIONS, headers={"If-None-Match": first["ETag"]})
    assert changed.json()["data"] == many(31)


@pytest.mark.parametrize(
    ("accepted", "is_gzipped"),
    [("gzip, br", True), ("br;q=1, GZIP;q=0.5", True), ("gzip;q=0, br", False), ("", False)],
)
def test_gzip_is_sent_to_clients_that_accept_it(api_client, accepted, is_gzipped):
    response = api_client.get(FACTIONS, headers={"Accept-Encoding": accepted})
    assert (response.get("Content-Encoding") == "gzip") == is_gzipped
    body = gzip.decompress(response.content) if is_gzipped else response.content
    assert body == api_client.get(FACTIONS).content
    assert "Accept-Encoding" in response["Vary"]


def test_a_cached_reply_to_a_member_takes_two_queries(client, django_assert_num_queries):
    headers = bearer(make_token(account("pilot"), "bot"))
    client.get(FACTIONS, headers=headers)
    with django_assert_num_queries(2):  # Who is calling, and whether a sync has changed anything.
        assert client.get(FACTIONS, headers=headers).status_code == 200


def test_long_parameters_take_no_room_in_the_cache():
    snapshot = current_snapshot()
    tracemalloc.start()
    for number in range(50):
        snapshot.reply(f"{number}{'x' * 60_000}", lambda: b"[]")
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 500_000


def test_a_cached_reply_is_served_while_another_is_being_made():
    snapshot = current_snapshot()
    cached = snapshot.reply("cached", lambda: b"[1]")

    def ask_meanwhile():
        assert other.submit(snapshot.reply, "cached", bytes).result(timeout=10) == cached
        return b"[2]"

    with ThreadPoolExecutor() as other:
        assert gzip.decompress(snapshot.reply("new", ask_meanwhile).gzipped) == b"[2]"
