import time

import pytest

from tests.etl.records import named, price, world
from tests.members.rows import account

DOCK, TOWN, CAMP = 1, 2, 3


@pytest.fixture
def member(db):
    return account("wren")


@pytest.fixture
def other(db):
    return account("finch")


@pytest.fixture
def operator(db):
    return account("marshal", "Operators")


class Market:
    """Brightore, which the dock sells and the town and the camp buy. Reports come by sync."""

    def __init__(self, sync, preload):
        # Rounded, so that tests which start within half a minute share one first sync.
        self.sync, now = sync, int(time.time()) // 30 * 30 - 600
        buyer = {"price_buy": 0, "scu_buy": 0, "status_sell": 2, "scu_sell": 500}
        self.prices = {
            DOCK: price(DOCK, terminal=DOCK, price_buy=10, scu_buy=100, date_modified=now),
            TOWN: price(TOWN, terminal=TOWN, price_sell=20, date_modified=now, **buyer),
            CAMP: price(CAMP, terminal=CAMP, price_sell=18, date_modified=now, **buyer),
        }
        self.world = world() | {"commodities_prices_all": list(self.prices.values())}
        self.world["terminals"].append(named(CAMP, "Camp Store", id_outpost=1, id_orbit=10))
        for record in self.world["terminals"] + self.world["commodities"]:
            record["is_available_live"] = 1
        del self.world["commodities_raw_prices_all"], self.world["fuel_prices_all"]
        preload(**self.world)

    def report(self, terminal, **figures):
        record = self.prices[terminal]
        record |= {"date_modified": record["date_modified"] + 1} | figures
        self.sync(commodities_prices_all=list(self.prices.values()))


@pytest.fixture
def market(sync, preload):
    return Market(sync, preload)
