import json
from io import StringIO

import pytest
from django.core.management import call_command

from tests.support.factories import (
    CommodityFactory,
    CommodityPriceFactory,
    OrbitFactory,
    TerminalFactory,
)


@pytest.fixture
def printed(db):
    """What a command prints."""

    def run(*arguments):
        call_command(*map(str, arguments), stdout=(out := StringIO()))
        return out.getvalue()

    return run


@pytest.fixture
def ask(printed):
    return lambda *arguments: json.loads(printed(*arguments, "--json"))


class Pair:
    """A seller and a buyer, and the goods between them."""

    def __init__(self):
        self.system = OrbitFactory().star_system
        self.seller, self.buyer = self.terminal(name="Mill"), self.terminal(name="Bakery")

    def terminal(self, **fields):
        """One more in their system, at no known distance."""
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
