"""Two small markets, in which a test changes a price by syncing a new report."""

import time

from tests.etl.records import named, price, world

DOCK, TOWN, CAMP, YARD = 1, 2, 3, 4
BRIGHTORE, SALT = 1, 9
BUYER = {"price_buy": 0, "scu_buy": 0, "status_sell": 2, "scu_sell": 500}


class Market:
    """This market has Brightore, which the dock sells and the town and the camp buy."""

    def __init__(self, sync, preload):
        self.sync, self.world = sync, world()
        del self.world["commodities_raw_prices_all"], self.world["fuel_prices_all"]
        self.add_offers()
        # Rounded, so that tests which start within half a minute share one first sync.
        reported = int(time.time()) // 30 * 30 - 600
        for record in self.prices.values():
            record["date_modified"] = reported
        for record in self.world["terminals"] + self.world["commodities"]:
            record["is_available_live"] = 1
        self.world["commodities_prices_all"] = list(self.prices.values())
        preload(**self.world)

    def add_offers(self):
        self.world["terminals"].append(named(CAMP, "Camp Store", id_outpost=1, id_orbit=10))
        self.prices = {
            DOCK: price(DOCK, terminal=DOCK, price_buy=10, scu_buy=100),
            TOWN: price(TOWN, terminal=TOWN, price_sell=20, **BUYER),
            CAMP: price(CAMP, terminal=CAMP, price_sell=18, **BUYER),
        }

    def report(self, terminal, **figures):
        record = self.prices[terminal]
        record |= {"date_modified": record["date_modified"] + 1} | figures
        self.sync(commodities_prices_all=list(self.prices.values()))


class WideMarket(Market):
    """This market adds a yard with dearer Brightore, and salt to haul from the town to the camp."""

    def add_offers(self):
        super().add_offers()
        self.world["terminals"].append(named(YARD, "Yard Gate", id_outpost=1, id_orbit=10))
        self.world["commodities"].append(named(SALT, "Salt", code="SALT"))
        self.prices |= {
            YARD: price(YARD, terminal=YARD, price_buy=14, scu_buy=100),
            "salt seller": price(5, SALT, TOWN, price_buy=5, scu_buy=100),
            "salt buyer": price(6, SALT, CAMP, price_sell=8, **BUYER),
        }
