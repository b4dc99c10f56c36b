"""A whole patch, hour by hour over three days, as the schedule syncs it and members see it."""

from datetime import datetime

import pytest

from catalog.models import CommodityPrice, Terminal
from devkit.uex_server import Answer, envelope
from etl.models import Hold
from etl.sync import service
from etl.sync.status import step_statuses
from etl.uex import client
from etl.uex.api import ApiSource
from tests.members.rows import account, signed_in, words_of
from tests.support import patch as hours
from tests.support.patch import VERSION, Patch

RELEASED_AT = 1_800_057_600 + 3600  # An hour into a day, so after every report of the old market.
HOUR = 3600
SIDES = ("buy", "sell")
QUESTION = {"scu": 696, "budget": 20_000_000, "rank": "profit", "top": 20}


def test_a_whole_patch(db, uex, time_machine, monkeypatch):
    monkeypatch.setattr(client, "BACKOFF_SECONDS", 0.001)
    time_machine.move_to(RELEASED_AT - HOUR, tick=False)
    patch = Patch(RELEASED_AT, seed=0)
    uex.world = patch.world
    assert service.sync(source=ApiSource()).run.status == "completed"
    browser, buyers, goods = signed_in(account("wren")), set(), set()

    for hour in range(hours.HOURS):
        time_machine.move_to(RELEASED_AT + hour * HOUR, tick=False)
        patch.advance(hour)
        uex.faults = faults_at(hour, patch)
        service.sync(source=ApiSource())

        answer = browser.get("/api/plan/trade", QUESTION).json()
        assert len(answer["trades"]) == QUESTION["top"], hour
        for trade in answer["trades"]:
            check_trade(trade, patch, hour)
            buyers.add(trade["to"])
            goods.update(line["commodity"] for line in trade["cargo"])
        check_status(answer["market_status"], words_of(browser.get("/")), patch, hour)
        check_holds(hour)

    assert {status.state for status in step_statuses()} == {"fresh"}
    assert patch.new_terminal in buyers
    assert goods & patch.factors.keys()
    assert Terminal.objects.current().count() == len(patch.world["terminals"])
    stored = CommodityPrice.objects.current().values_list("uex_id", "price_buy", "price_sell")
    sent = [(p["id"], p["price_buy"] or None, p["price_sell"] or None) for p in patch.prices]
    assert set(stored) == set(sent)


def faults_at(hour, patch):
    """Return what stands in for UEX's usual answer to a call for prices, if anything does."""
    if hour in hours.OUTAGE:
        answer = Answer(b"Bad gateway", 502)
    elif hour == hours.BROKEN_REPLY:
        answer = Answer(
            envelope([p | {"price_buy": None, "price_sell": None} for p in patch.prices])
        )
    else:
        return {}
    return {"commodities_prices_all": lambda call: answer}


def check_trade(trade, patch, hour):
    ends = {trade["from"], trade["to"]}
    assert not ends & patch.removed, (hour, trade)
    assert trade["from_system"], (hour, trade)
    assert trade["to_system"], (hour, trade)
    for line in trade["cargo"]:
        # One move alone may be a slip. A good counts as repriced from its second.
        if len(patch.moved[line["commodity"]]) >= 2:
            times = [datetime.fromisoformat(line[f"{side}_reported_at"]) for side in SIDES]
            assert len({at.timestamp() > RELEASED_AT for at in times}) == 1, (hour, line)


def check_status(status, page, patch, hour):
    is_overdue = hour in hours.OUTAGE[3:]
    state = "overdue" if is_overdue else "held" if hour == hours.BROKEN_REPLY else "fresh"
    assert (status["game_version"], status["state"]) == (VERSION, state), hour
    assert status["summary"].startswith(f"Patch {VERSION}: "), hour
    for sentence in (status["summary"], *status["warnings"]):
        assert sentence in page, hour

    is_removing = 0 <= hour - hours.REMOVAL < 24
    if state != "fresh":
        assert f"Commodity prices are {state}" in page, hour
    elif is_removing:
        assert "UEX has stopped listing" in page, hour
    if state == "fresh" and hour not in hours.OUTAGE:
        assert datetime.fromisoformat(status["synced_at"]).timestamp() == RELEASED_AT + hour * HOUR
        reported = sum(price["date_modified"] >= RELEASED_AT for price in patch.prices)
        # The new terminal's prices wait an hour for their terminal.
        tolerance = 0.05 if hour == hours.NEW_TERMINAL else 0.0001
        assert status["reported_share"] == pytest.approx(
            reported / len(patch.prices), abs=tolerance
        )


def check_holds(hour):
    """Check that the broken reply is held for its hour, and what was removed for a day or so."""
    expected = {"blank"} if hour == hours.BROKEN_REPLY else set()
    reasons = set(Hold.objects.values_list("reason", flat=True))
    # Each step's day starts when it next runs, which for a daily one may be a day later.
    if 0 <= hour - hours.REMOVAL < 48:
        reasons.discard("many")
    assert reasons == expected, hour
