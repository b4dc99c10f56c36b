"""Who gets what, at every address that Station has."""

import re
from functools import cache
from uuid import UUID

import pytest
from django.apps import apps
from django.urls import URLResolver, get_resolver

from tests.members.rows import account, add_member_rows, signed_in

EXAMPLES = {"kind": "commodity", "app_label": "catalog"}
OPEN = (
    "/(login/|logout/|join/|reset/|sheet/|discord/(sign-in|join|return|name)/"
    "|admin/log(in|out)/|api/(docs|openapi.json)?$)"
)
# Of the rest, what each group may not have.
SHUT = {
    "Members": "/(admin/|api/etl/)",
    "Viewers": "/(admin/(auth|members|axes)/|admin/.*/(add|delete|assign|let-through|withdraw)/"
    "|admin/sync/$|alerts/(suggest/)?$|runs/(flights|marks|marks/new)/$|api/(claims|marks)/1"
    "|api/(channels|watches|sheet-links)"
    "|api/flights/(log|1/end)|admin/(sync/accept-empty|backfill/st(art|op)|mappings/choices)/)",
    "Operators": "/admin/(auth/|catalog/.*/(add|delete)/)",
}
# These go by the table, and the admin's own tests say how.
BY_TABLE = "/admin/(autocomplete/|.*/(add|delete)/)"


def addresses(patterns=None, above="/"):
    """Yield an address for each pattern. A 404 will do, since it shows that the caller got in."""

    def example(part):
        converter, name = part.groups()
        return str(UUID(int=1)) if converter == "uuid" else EXAMPLES.get(name, "1")

    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = re.sub(r"\(\?P(<\w+>)[^)]*\)", r"\1", str(each.pattern)).strip("^$")
        address = above + re.sub(r"<(?:(\w+):)?(\w+)>", example, route)
        if isinstance(each, URLResolver):
            yield from addresses(each.url_patterns, address)
        else:
            yield address.replace("/places/commodity", "/places/terminal")


def with_a_real_row(address):
    """Return the address with a row's id. The admin tells of a missing row before any refusal."""
    if parts := re.fullmatch(r"/admin/(auth|members|axes)/(\w+)/1/(.*)", address):
        row = apps.get_model(parts[1], parts[2]).objects.earliest("pk")
        return f"/admin/{parts[1]}/{parts[2]}/{row.pk}/{parts[3]}"
    return address


@cache  # A row's short address leads to its form, which is asked about too.
def is_let_in(client, address):
    for send in (client.get, client.post, client.delete):
        if (response := send(address)).status_code != 405:
            break
    assert response.status_code < 500, address
    sent_to = response.get("Location", "")
    if sent_to == f"{address}change/":
        return is_let_in(client, sent_to)
    return response.status_code not in (401, 403) and "/login/?next=" not in sent_to


@pytest.fixture
def everywhere(db):
    add_member_rows()
    found = sorted(set(map(with_a_real_row, addresses())))
    assert {"/plan/sell/", "/api/claims/1", "/admin/members/channel/add/"} < set(found)
    return found


def test_a_stranger_gets_only_the_ways_in(everywhere, client):
    let_in = {address for address in everywhere if is_let_in(client, address)}
    assert let_in == {address for address in everywhere if re.match(OPEN, address)}


@pytest.mark.parametrize("group", SHUT)
def test_each_group_gets_its_own_part(everywhere, group):
    client = signed_in(account("someone", group))
    private = {address for address in everywhere if not re.match(OPEN, address)}
    shut = {address for address in private if re.match(SHUT[group], address)}
    refused = {address for address in sorted(private) if not is_let_in(client, address)}
    assert sorted(shut - refused) == []
    assert " ".join(each for each in refused - shut if not re.match(BY_TABLE, each)) == ""
