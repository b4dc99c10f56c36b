"""Talking to UEX, against a real server on loopback."""

import gzip
import json
import logging
import socket
from itertools import pairwise

import pytest
from django.core.exceptions import ImproperlyConfigured

from catalog.models import Company, Item
from devkit.uex_server import Answer, envelope
from etl.models import DataWarning, Run, RunState
from etl.uex import client, quota
from etl.uex.client import QUOTA_BACKOFF_SECONDS
from tests.etl.records import named
from tests.support.tables import current_ids, row_versions, warnings

TOKEN = "token/that-must-not-leak"
GOOD = json.dumps(envelope([named(7)])).encode()
OVER_QUOTA = [
    Answer(code=429),
    Answer(envelope([], "requests_limit_reached")),
    Answer(envelope(None, "error", "Sorry: requests_limit_reached")),
]
CUT_OFF = Answer(GOOD[:20], headers={"Content-Length": len(GOOD)})


@pytest.mark.parametrize("fault", [*OVER_QUOTA, Answer(code=503), CUT_OFF, None])
def test_a_passing_fault_is_retried(fetch, uex, fault):
    uex.fail("companies", fault, fault)
    assert fetch("companies")["companies"].created == 1


@pytest.mark.parametrize(
    ("fault", "calls", "why"),
    [
        *((fault, 5, "quota is used up") for fault in OVER_QUOTA),
        (Answer(envelope([], "error", "Out of tea"), 500), 3, "Out of tea"),
        (CUT_OFF, 3, "broke off"),
        (None, 3, "broke off"),
        (Answer(b"<html>Just a moment</html>", 403), 1, "HTTP 403, with an HTML page"),
        (Answer(envelope([], "missing_id"), 400), 1, "HTTP 400, and its status is 'missing_id'"),
        (Answer(envelope([]), 400), 1, "HTTP 400"),
        (Answer(envelope([], "restricted")), 1, "restricted"),
        (Answer(GOOD[:20]), 1, "not complete, valid JSON"),
        (Answer(b""), 1, "not complete, valid JSON"),
        (Answer(b"[" * 100_000), 1, "nested too deeply"),
        (Answer(envelope({"id": 1})), 1, "not a list"),
        (Answer({"error": "no"}), 1, "neither"),
        (Answer(code=301, headers={"Location": "/moved"}), 1, "set UEX_API_URL"),
        (Answer(code=429, headers={"Retry-After": 3600}), 1, "3600 seconds"),
    ],
)
def test_a_lasting_fault_fails_the_step_and_changes_nothing(fetch, uex, fault, calls, why):
    fetch("companies")
    before = row_versions()
    uex.calls.clear()
    uex.always("companies", fault)
    state = RunState.objects.get(pk=fetch("companies", allow_retire=True)["companies"].pk)
    assert (state.status, state.completed_at, state.run.status) == ("failed", None, "failed")
    assert why in state.detail
    assert len(uex.calls) == calls
    assert row_versions() == before


def test_retry_after_is_honoured_and_the_wait_explained(fetch, uex, monkeypatch, caplog):
    monkeypatch.setattr(quota, "NOTICEABLE_SECONDS", 0)
    uex.fail("companies", Answer(code=429, headers={"Retry-After": 1}))
    assert fetch("companies")["companies"].created == 1
    assert uex.calls[1].at - uex.calls[0].at >= 1
    assert "keep to UEX's quota" in caplog.text


@pytest.mark.parametrize(
    "answer",
    [
        Answer(b" " * 2000 + GOOD),
        Answer(gzip.compress(b" " * 2000 + GOOD), headers={"Content-Encoding": "gzip"}),
        Answer((b" ",) * 10 + (GOOD,), pause=0.05),
        Answer((b"HTTP/1.1 200 OK\r\nX: ",) + (b"x",) * 40, code=None, pause=0.05),
    ],
)
def test_a_reply_past_the_size_or_time_limit_is_refused(fetch, uex, monkeypatch, answer):
    monkeypatch.setattr(client, "MAX_BYTES", 1000)
    monkeypatch.setattr(client, "REPLY_SECONDS", 0.2)
    uex.always("companies", answer)
    assert "than the limit" in fetch("companies")["companies"].detail
    assert len(uex.calls) == 1


def test_a_compressed_reply_is_read(fetch, uex):
    uex.always("companies", Answer(gzip.compress(GOOD), headers={"Content-Encoding": "gzip"}))
    fetch("companies")
    assert current_ids(Company) == [7]


def test_a_server_that_never_answers_is_given_up_at_once(fetch, uex, monkeypatch):
    monkeypatch.setattr(client, "SILENCE_SECONDS", 0.1)
    uex.latency = 1
    states = fetch()
    assert {state.status for state in states.values()} == {"failed", "blocked"}
    assert len(uex.calls) <= 4


@pytest.mark.parametrize("nothing", [None, False, []])
def test_an_empty_item_category_is_no_error(fetch, uex, nothing):
    uex.faults["items"] = lambda call: (
        Answer(envelope(nothing)) if call.query["id_category"] == 2 else uex.usual_answer(call)
    )
    assert fetch("items")["items"].status == "completed"
    assert (current_ids(Item), warnings()) == ([1], [])


def test_one_failing_item_category_retires_nothing_and_leaves_the_step_due(
    fetch, uex, time_machine
):
    time_machine.move_to(1_800_000_000)
    fetch()
    time_machine.shift(25 * 3600)
    uex.faults["items"] = lambda call: (
        Answer(code=500) if call.query["id_category"] == 2 else uex.usual_answer(call)
    )
    assert "id_category=2" in fetch()["items"].detail
    assert current_ids(Item) == [1, 2]
    uex.faults.clear()
    assert fetch()["items"].status == "completed"


def test_calls_are_for_item_categories_and_live_systems_only(fetch, uex):
    uex.world["categories"].append(named(3, type="service"))
    fetch()
    assert sorted(call.query["id_category"] for call in uex.calls_to("items")) == [1, 2]
    pairs = sorted(tuple(call.query.values()) for call in uex.calls_to("orbits_distances"))
    assert pairs == [(1, 1), (1, 2), (2, 1), (2, 2)]
    assert {call.endpoint for call in uex.calls} == uex.world.keys()


def test_calls_name_station_and_share_four_connections(fetch, uex):
    uex.latency = 0.02
    fetch()
    assert len(uex.peers) == 4
    assert all(call.headers["User-Agent"].startswith("Station/") for call in uex.calls)
    assert not any({"Authorization", "X-Client-Version"} & set(call.headers) for call in uex.calls)


def test_a_client_version_is_sent_when_one_is_set(fetch, uex, settings):
    settings.UEX_CLIENT_VERSION = "2.4.1"
    fetch("companies")
    assert uex.calls[0].headers["X-Client-Version"] == "2.4.1"


def test_a_slow_tls_handshake_is_tried_again(fetch, settings, monkeypatch):
    monkeypatch.setattr(client, "CONNECT_SECONDS", 0.05)
    monkeypatch.setattr(client, "SLOW_CONNECT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.UEX_API_URL = f"https://127.0.0.1:{silent.getsockname()[1]}"
        assert "TLS handshake timed out" in fetch("companies")["companies"].detail
        silent.setblocking(False)
        for _ in range(3):
            silent.accept()[0].close()


def test_retries_outlast_the_quotas_minute(fetch, uex, monkeypatch):
    monkeypatch.setattr(client, "QUOTA_BACKOFF_SECONDS", QUOTA_BACKOFF_SECONDS / 100)
    minute = 61 / 100
    uex.faults["companies"] = lambda call: (
        uex.usual_answer(call) if call.at > uex.calls[0].at + minute else Answer(code=429)
    )
    assert fetch("companies")["companies"].created == 1


def test_a_quota_that_stays_used_up_is_not_waited_for_by_every_call(fetch, uex):
    for endpoint in uex.world:
        uex.always(endpoint, Answer(code=429))
    assert "quota is used up" in fetch()["commodities"].detail
    assert len(uex.calls) <= 4 * client.QUOTA_ATTEMPTS + 4


def test_the_quota_holds_across_retries_and_runs(fetch, uex, settings, monkeypatch):
    settings.UEX_REQUESTS_PER_MINUTE = 2
    monkeypatch.setattr(quota, "WINDOW_MS", 700)
    uex.fail("factions", Answer(code=500))
    fetch("factions", "companies")
    fetch("factions", "companies", force=True)
    times = sorted(call.at for call in uex.calls)
    assert len(times) == 5
    assert all(later - earlier > 0.35 for earlier, later in pairwise(times[::2]))


def test_the_token_is_sent_and_appears_nowhere(fetch, uex, settings, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    settings.UEX_API_TOKEN = TOKEN
    uex.always("factions", Answer(envelope(None, "error", f"Bad token {TOKEN}"), 401))
    echo = json.dumps(envelope([{"id": 1, "echo": TOKEN}, named(2)])).replace("/", "\\/")
    uex.always("companies", Answer(echo.encode()))
    fetch("factions", "companies", record_to=tmp_path)
    assert {call.headers["Authorization"] for call in uex.calls} == {f"Bearer {TOKEN}"}
    stored = repr([list(model.objects.values()) for model in (Run, RunState, DataWarning)])
    everything = stored + caplog.text + (tmp_path / "companies.json").read_text()
    assert everything.count("[token]") == 3
    assert "must-not-leak" not in everything


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("UEX_API_TOKEN", "line\nbreak"),
        ("UEX_CLIENT_VERSION", "1\n2"),
        ("UEX_API_URL", "127.0.0.1:9/2.0"),
    ],
)
def test_an_unusable_setting_is_named(fetch, settings, name, value):
    setattr(settings, name, value)
    with pytest.raises(ImproperlyConfigured, match=name):
        fetch()
