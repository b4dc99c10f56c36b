"""Calling the API from a script on another website."""

import json
import re

import pytest

from station.cors import origin_patterns
from tests.support.processes import manage

ASK = """
import json
from django.test import Client
def ask(method, path, origin="https://tools.example.org"):
    headers = {"Origin": origin, "Access-Control-Request-Method": "GET", "Host": "localhost"}
    reply = getattr(Client(), method)(path, headers=headers)
    return {k.lower(): v for k, v in reply.items() if k.lower().startswith("access-control")}
asked = [("options", "/api/offers"), ("options", "/2.0/terminals"), ("get", "/api/offers")]
asked += [("options", "/login/"), ("options", "/api/offers", "https://other.example.org")]
print(json.dumps([ask(*each) for each in asked]))
"""


def admits(typed, origin):
    return any(re.match(pattern, origin) for pattern in origin_patterns(typed))


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("Tools.Example.org", "https://tools.example.org"),
        ("a.example; 'https://tools.example.org:443/app/?x=1'", "https://tools.example.org"),
        ("localhost:5173/", "http://localhost:5173"),
        ("[::1]:80", "http://[::1]"),
        ("*.example.org", "https://a.b.example.org"),
        ("bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_an_origin_is_read_as_people_write_it(typed, origin):
    assert admits(typed, origin)
    assert not admits(typed, f"{origin}.evil.example")
    assert not admits(typed, f"{origin}:1")


@pytest.mark.parametrize("typed", ["https://", "example.org:port", "*example.org"])
def test_what_is_no_origin_is_refused(typed):
    with pytest.raises(ValueError, match="a list of origins"):
        origin_patterns(typed)


def test_named_origins_reach_only_the_apis_and_never_with_cookies(db):
    done = manage("shell", "-v0", "-c", ASK, STATION_API_ORIGINS="tools.example.org/")
    api, mirror, refusal, page, other = json.loads(done.stdout)
    assert api == mirror
    assert page == other == {}
    assert refusal["access-control-allow-origin"] == "https://tools.example.org"
    assert "ETag" in refusal["access-control-expose-headers"]
    assert "access-control-allow-credentials" not in api | refusal
    allowed = set(api["access-control-allow-headers"].split(", "))
    assert allowed >= {"authorization", "secret-key", "secret_key", "if-none-match"}


def test_by_default_no_origin_is_named(client):
    reply = client.get("/api/openapi.json", headers={"Origin": "https://tools.example.org"})
    assert "Access-Control-Allow-Origin" not in reply
