"""Claims and marks that the last release stored."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from catalog.models import Commodity, Terminal
from members.models import Flight
from members.reservations.in_force import reservations_in_force
from tests.members.flying import Pilot
from tests.members.markets import CAMP, DOCK, TOWN
from tests.members.rows import signed_in, words_of

BY_HAND = {"by": "hand", "boxes": 1, "minutes": 0.5, "fee": 0}
LOAD = {"commodity": 1, "name": "Brightore", "scu": 32, "boxes": {"32": 1}, "illegal": False}
TRADE = {
    **{"from": DOCK, "to": TOWN, "from_name": "Dock Office", "to_name": "Town Hall", "scu": 32},
    **{"cost": 320, "net_profit": 320, "minutes": 13, "loading": BY_HAND, "unloading": BY_HAND},
    "minutes_parts": {"approach": 0, "stops": 12, "loading": 0.5},
    "cargo": [
        LOAD
        | {"buy_price": 10, "sell_price": 20, "stock": 100, "demand": 500}
        | {"demand_basis": "reported"}
    ],
}


def stop(terminal, side, price, cash):
    lines = {"sell": [], "buy": [], side: [LOAD | {"price": price, "available": 100}]}
    figures = {"minute": 6.5 * terminal, "cash": cash, "aboard": 32 * (side == "buy")}
    return {"terminal": terminal, "name": f"Terminal {terminal}"} | lines | figures


SESSION = {"net_profit": 320, "minutes": 13, "unsold": []}
SESSION["stops"] = [stop(DOCK, "buy", 10, 680), stop(TOWN, "sell", 20, 1320)]
SALE = {"net_profit": 640, "minutes": 13, "unsold": [], "stops": [stop(TOWN, "sell", 20, 640)]}


def migrate(*targets):
    connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
    executor = MigrationExecutor(connection)
    executor.migrate(list(targets) or executor.loader.graph.leaf_nodes("members"))
    return executor.loader.project_state(list(targets) or None).apps


@pytest.fixture
def released(market, member):
    """Upgrade a database that has a claim from each kind of page, one from the API, and a mark."""
    old, now = migrate(("members", "0005_alert_claims")), timezone.now()
    town, camp = (Terminal.objects.get(uex_id=each).pk for each in (TOWN, CAMP))
    offer = {"commodity_id": Commodity.objects.get(uex_id=1).pk, "side": "sell"}
    owned = {"owner_id": member.pk, "ends_at": now + timedelta(minutes=12)}
    for plan in (TRADE, SESSION, SALE, None):
        claims = old.get_model("members", "Claim").objects
        claim = claims.create(plan=plan, first_stop_id=town, last_stop_id=town, **owned)
        claim.cargo.create(terminal_id=town, scu=32, **offer)
    old.get_model("members", "Mark").objects.create(
        terminal_id=camp, known_at=now, **offer, **owned
    )
    migrate()


def test_claims_become_flights_that_can_be_flown_and_marks_keep_their_meaning(released, member):
    held = [(each.key.terminal, each.scu, each.kind) for each in reservations_in_force()]
    assert held == [(TOWN, 32, "claim")] * 4 + [(CAMP, 0, "mark")]
    flights = list(Flight.objects.order_by("pk"))
    assert [each.question for each in flights] == ["trade", "session", "sell"]
    browser, pilot, cash = signed_in(member), Pilot(member), []
    assert words_of(browser.get("/runs/")).count("Continue your flight") == 3
    for flight in flights:
        assert "32 SCU Brightore" in words_of(browser.get(f"/runs/flights/{flight.pk}/"))
        pilot.flight = {"id": flight.pk, "version": 0}
        pilot.step("replan")
        assert pilot.finish()["earned"] == flight.planned
        cash.append(pilot.flight["cash"])
    assert cash == [640, 1320, 640]
