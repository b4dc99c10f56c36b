"""A pilot who flies through the API, and the button that starts a flight on a page."""

import re
from html import unescape

from tests.members.markets import DOCK
from tests.members.programs import post, program

# Every stop takes 5 minutes, and the terminals are no distance apart.
TRADE = {"at": f"terminal:{DOCK}", "scu": 100, "budget": 5000, "loading": "ignore"}
TRADE["stop_minutes"] = 5
SESSION = TRADE | {"minutes": 16}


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
        """Return each stop ahead, with its SCU by good: positive to buy, and negative to sell."""
        return [
            (
                stop["terminal"],
                {line["commodity"]: -line["scu"] for line in stop["sell"]}
                | {line["commodity"]: line["scu"] for line in stop["buy"]},
            )
            for stop in self.flight["stops"]
        ]
