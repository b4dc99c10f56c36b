import json

import pytest

from planner.market import Market
from planner.signals import reservations_wanted
from tests.support import commands
from tests.support.factories import (
    CommodityFactory,
    CommodityPriceFactory,
    OrbitFactory,
    TerminalFactory,
)


@pytest.fixture
def printed(db):
    """Return a function that runs a command and returns what it printed."""
    return commands.printed


@pytest.fixture
def ask(printed):
    return lambda *arguments: json.loads(printed(*arguments, "--json"))


@pytest.fixture
def reserved():
    """Return a list to add reservations to. Every plan in the test allows for them."""
    made = []

    def receiver(**signal):
        return made

    reservations_wanted.connect(receiver)
    yield made
    reservations_wanted.disconnect(receiver)


@pytest.fixture
def brief_search(monkeypatch):
    """Search for sessions with a fifth of the work, where their profit is not what is tested."""
    full = Market.session
    monkeypatch.setattr(Market, "session", lambda market, schedule: full(market, schedule, 0.2))


class Pair:
    """A seller and a buyer, and the goods between them."""

    def __init__(self):
        self.system = OrbitFactory().star_system
        self.seller, self.buyer = self.terminal(name="Mill"), self.terminal(name="Bakery")

    def terminal(self, **fields):
        """Add a terminal in the same system, at no known distance from the others."""
        return TerminalFactory(star_system=self.system, **fields)

    def good(self, price=100, margin=10, supply=(), demand=(), **commodity):
        good = CommodityFactory(**commodity)
        on_sale = {"terminal": self.seller, "price_buy": price, "scu_buy": 1000} | dict(supply)
        wanted = {"terminal": self.buyer, "price_sell": price + margin} | dict(demand)
        for row in (on_sale, wanted):
            CommodityPriceFactory(commodity=good, **row)
        return good


@pytest.fixture
def pair(db):
    return Pair()
