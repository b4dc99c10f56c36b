"""Watches and price moves in the API."""

import pytest

from members.alerts import watches
from members.models import Alert, Watch
from tests.members.markets import DOCK, TOWN
from tests.members.programs import program
from tests.members.rows import add_channel
from tests.support.sheets import table_in

WATCH = {"good": "brightore", "kind": "above", "price": 25}


def send(method, address, body, status):
    response = method(f"/api/{address}", body, content_type="application/json")
    assert response.status_code == status, response.content
    return response.json()


@pytest.fixture
def bot(market, member):
    add_channel(address="json://127.0.0.1:9/hidden-key")
    return program(member)


def test_a_watch_is_made_changed_fired_and_removed(market, bot):
    made = send(bot.post, "watches", WATCH | {"price": "1.5k", "channel": "traders"}, 201)
    assert (made["good"]["name"], made["price"], made["is_met"]) == ("Brightore", 1500, False)
    address = f"watches/{made['id']}"
    changed = send(bot.patch, address, {"price": 21.125}, 200)
    assert changed == made | {"price": 21.125} == send(bot.patch, address, {}, 200)
    assert bot.get("/api/watches").json() == [changed]
    market.report(TOWN, price_sell=22)
    assert Alert.objects.get().title.startswith("Brightore sells above 21.1")
    assert send(bot.patch, address, {"place": "camp store"}, 200)["is_met"] is False
    assert send(bot.patch, address, {"kind": "stock"}, 200)["place"]["name"] == "Camp Store"
    assert bot.delete(f"/api/{address}").status_code == 204
    assert not Watch.objects.exists()


def test_a_watch_is_refused_as_on_the_page(bot, monkeypatch):
    closed = add_channel("Officers", for_members=False)
    for fault in [{"good": "xyzzy"}, {"price": None}, {"kind": "near"}, {"channel": closed.pk}]:
        [found] = send(bot.post, "watches", WATCH | fault, 422)["detail"]
        assert found["loc"] == ["body", *fault]
    first = send(bot.post, "watches", WATCH, 201)
    assert "already" in send(bot.post, "watches", WATCH, 409)["detail"]
    send(bot.post, "watches", WATCH | {"price": 26}, 201)
    monkeypatch.setattr(watches, "MOST_WATCHES", 2)
    send(bot.post, "watches", WATCH | {"price": 27}, 409)
    send(bot.patch, f"watches/{first['id']}", {"price": 26}, 409)
    send(bot.patch, f"watches/{first['id']}", {"price": 27}, 200)


def test_a_missing_or_unknown_channel_is_answered_with_the_choices(bot):
    add_channel("Miners")
    for channel in (None, "Tradrs"):
        [found] = send(bot.post, "watches", WATCH | {"channel": channel}, 422)["detail"]
        assert found["msg"] == "Name one of these: Miners, Traders."


def test_nobody_learns_of_anothers_watch_or_of_a_channels_address(bot, other):
    address = f"/api/watches/{send(bot.post, 'watches', WATCH, 201)['id']}"
    for each in (address, "/api/channels", "/api/watches?format=csv", "/api/channels?format=csv"):
        text = bot.get(each).getvalue()
        assert b"Traders" in text
        assert b"hidden-key" not in text
    stranger = program(other)
    assert stranger.get("/api/watches").json() == []
    send(stranger.patch, address.removeprefix("/api/"), {"price": 1}, 404)
    assert [stranger.get(address).status_code, stranger.delete(address).status_code] == [404] * 2


def test_moves_come_largest_first_and_a_fall_is_a_negative_number(market, bot):
    market.report(TOWN, price_sell=21)
    market.report(DOCK, price_buy=9)
    moves = bot.get("/api/moves").json()
    assert [(each["was"], each["price"], each["change"]) for each in moves] == [
        (10, 9, -0.1),
        (20, 21, 0.05),
    ]
    assert bot.get("/api/moves?side=sell&good=brightore").json() == moves[1:]
    assert bot.get("/api/moves?min_change=0.1").json() == moves[:1]
    assert bot.get("/api/moves", {"min_change": "10 %"}).json() == moves[:1]
    assert [row["change"] for row in table_in(bot.get("/api/moves?format=csv"))] == ["-0.1", "0.05"]
