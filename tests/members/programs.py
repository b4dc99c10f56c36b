"""What a member's program asks of the API, in the small market."""

from django.test import Client

from members import accounts
from tests.members.markets import DOCK, TOWN

TRADE = {"scu": 500, "budget": "1m", "loading": "ignore"}


def program(user):
    return Client(headers={"Authorization": f"Bearer {accounts.make_token(user, 'bot')}"})


def post(client, address, body):
    return client.post(address, body, content_type="application/json")


def trade(scu, **changes):
    cargo = [{"commodity": 1, "scu": scu}]
    return {"trade": {"from": DOCK, "to": TOWN, "minutes": 30, "cargo": cargo} | changes}


def mark(client, terminal=DOCK, side="buy"):
    return post(client, "/api/marks", {"terminal": terminal, "commodity": 1, "side": side})


def planned(client, question="trade", asked=TRADE):
    response = client.get(f"/api/plan/{question}", asked)
    assert response.status_code == 200, response.text
    return response.json()
