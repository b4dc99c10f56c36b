"""Who may read what."""

import re

import pytest
from django.contrib.auth.models import Permission, User

from station.api import api


@pytest.fixture
def addresses():
    paths = api.get_openapi_schema()["paths"]
    return [re.sub(r"{\w+}", "1", path) for path in paths if "get" in paths[path]]


def statuses(client, addresses, **headers):
    return {client.get(address, headers=headers).status_code for address in addresses}


def log_in(client, *permissions, is_staff=True):
    user = User.objects.create_user("someone", is_staff=is_staff)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    client.force_login(user)


def test_by_default_nothing_answers_a_stranger(db, client, addresses):
    assert statuses(client, addresses) == {401}
    assert statuses(client, addresses, Authorization="Bearer ") == {401}
    assert client.get("/api/terminals")["WWW-Authenticate"] == "Bearer"


@pytest.mark.parametrize("sent", ["Bearer wrong", "Bearer é", "Bearer {0}x", "Basic {0}", "{0}"])
def test_only_the_token_itself_will_do(db, client, api_token, sent):
    assert statuses(client, ["/api/terminals"], Authorization=sent.format(api_token)) == {401}


def test_a_public_api_keeps_what_syncs_found_private(db, client, settings, addresses, api_token):
    settings.STATION_PUBLIC_API = True
    own = "/api/(etl/|claims|marks|flights|channels|watches|sheet-links)"
    private = [each for each in addresses if re.match(own, each)]
    assert statuses(client, private) == {401}
    assert 401 not in statuses(client, set(addresses) - set(private))
    assert statuses(client, ["/api/etl/mappings"], Authorization=f"Bearer {api_token}") == {200}
    log_in(client)
    assert statuses(client, ["/api/terminals"]) == {200}
    assert statuses(client, ["/api/etl/warnings"]) == {403}


def test_a_login_that_is_neither_staff_nor_a_member_is_refused(db, client):
    log_in(client, "view_terminal", is_staff=False)
    assert statuses(client, ["/api/terminals"]) == {401}


def test_staff_with_no_permission_read_nothing(sample, client, addresses):
    log_in(client)
    assert statuses(client, addresses) <= {403, 422}
    assert client.get("/api/search?q=larkspur").json() == []


def test_staff_read_the_tables_that_they_may_view(sample, client):
    log_in(client, "view_vehicle")
    assert statuses(client, ["/api/vehicles", "/api/vehicles/1"]) == {200}
    assert "catalog.view_item" in client.get("/api/items").json()["detail"]
    assert [hit["kind"] for hit in client.get("/api/search?q=puffin").json()] == ["vehicle"]


def test_replies_stay_out_of_shared_caches(api_client):
    assert "private" in api_client.get("/api/terminals")["Cache-Control"]


def test_nothing_can_be_written(api_client):
    for send in (api_client.post, api_client.put, api_client.patch, api_client.delete):
        assert send("/api/terminals/1").status_code == 405
