"""A small market to fly in, and a pilot who flies it through the API."""

import re
import time
from html import unescape

from tests.etl.records import named, price
from tests.members.conftest import CAMP, DOCK, TOWN
from tests.members.programs import post, program

YARD, BRIGHTORE, SALT = 4, 1, 9
# Every stop takes 5 minutes, and the terminals are no distance apart.
TRADE = {"at": f"terminal:{DOCK}", "scu": 100, "budget": 5000, "loading": "ignore"}
TRADE["stop_minutes"] = 5
SESSION = TRADE | {"minutes": 16}


def widen(market):
    """Add a yard with dearer Brightore, and salt that the town sells and the camp buys."""
    market.world["terminals"].append(
        named(YARD, "Yard Gate", id_outpost=1, id_orbit=10, is_available_live=1)
    )
    market.world["commodities"].append(named(SALT, "Salt", code="SALT", is_available_live=1))
    now = {"date_modified": int(time.time()) - 600}
    buyer = {"price_buy": 0, "scu_buy": 0, "status_sell": 2, "scu_sell": 500}
    market.prices |= {
        YARD: price(YARD, terminal=YARD, price_buy=14, scu_buy=100, **now),
        "salt seller": price(5, SALT, TOWN, price_buy=5, scu_buy=100, **now),
        "salt buyer": price(6, SALT, CAMP, price_sell=8, **buyer, **now),
    }
    changed = {name: market.world[name] for name in ("terminals", "commodities")}
    market.sync(**changed, commodities_prices_all=list(market.prices.values()))
    return market


def fly_button(browser, question, parameters):
    """Return what the first "I'm flying this" of a planner's page sends."""
    page = browser.get(f"/plan/{question}/", parameters).text
    form = page.partition('class="site-fly"')[2].partition("</form>")[0]
    return {
        name: unescape(value) for name, value in re.findall(r'name="(\w+)" value="(.*?)"', form)
    }


class Pilot:
    def __init__(self, user):
        self.client, self.flight = program(user), None

    def try_to_start(self, question="session", parameters=SESSION, **more):
        body = {"question": question, "parameters": parameters} | more
        return post(self.client, "/api/flights", body)

    def start(self, *question, **more):
        response = self.try_to_start(*question, **more)
        assert response.status_code == 201, response.text
        self.flight = response.json()
        return self

    @property
    def address(self):
        return f"/api/flights/{self.flight['id']}"

    def attempt(self, step, **body):
        return post(self.client, f"{self.address}/{step}", body)

    def step(self, step, **body):
        response = self.attempt(step, version=self.flight["version"], **body)
        assert response.status_code == 200, response.text
        self.flight = response.json()
        return self.flight

    def report(self, commodity, side, **figures):
        return self.step("report", commodity=commodity, side=side, **figures)

    def read(self):
        return self.client.get(self.address).json()

    def finish(self):
        while self.flight["stops"]:
            self.step("done")
        return self.flight

    @property
    def ahead(self):
        """Each stop ahead, with its SCU by good: positive to buy, and negative to sell."""
        return [
            (
                stop["terminal"],
                {line["commodity"]: -line["scu"] for line in stop["sell"]}
                | {line["commodity"]: line["scu"] for line in stop["buy"]},
            )
            for stop in self.flight["stops"]
        ]
