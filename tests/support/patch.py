"""A patch of the game, as UEX learns of it, on an invented commodity market."""

import random
from collections import defaultdict

from devkit.world import invent_world

VERSION = "1.5"
HOURS = 72
# What the patch multiplies prices by, for four goods each.
FACTORS = (0.3, 0.55, 1.8, 3)
# The hours after the release at which things happen at UEX.
OUTAGE = range(6, 11)
REMOVAL = 14
NEW_TERMINAL, NEW_SYSTEM = 20, 24
BROKEN_REPLY = 40


def next_id(records):
    return max(record["id"] for record in records) + 1


class Patch:
    """`world` is what UEX serves, and `advance` moves it on by an hour.

    The patch wipes every buyer, reprices 16 goods, turns a quarter of the sellers into buyers,
    removes a quarter of the terminals and adds a star system. Players report a terminal at a time.
    """

    def __init__(self, released_at, seed):
        self.released_at, self.random = released_at, random.Random(seed)
        self.world = world = invent_world(seed=seed)
        # Items play no part in hauling and are most of a sync's time, so each category keeps one.
        world["categories"] = world["categories"][:3]
        world["items"] = list({i["id_category"]: i for i in world["items"]}.values())
        world["items"] = [item for item in world["items"] if item["id_category"] <= 3]
        items = {item["id"] for item in world["items"]}
        world["items_prices_all"] = [p for p in world["items_prices_all"] if p["id_item"] in items]

        goods = sorted({price["id_commodity"] for price in self.prices})
        self.factors = dict(zip(self.random.sample(goods, 16), FACTORS * 4, strict=True))
        terminals = [terminal["id"] for terminal in world["terminals"]]
        self.doomed = set(self.random.sample(terminals, len(terminals) // 4))
        self.unreported = sorted({price["id_terminal"] for price in self.prices} - self.doomed)
        self.random.shuffle(self.unreported)
        # Prices, and terminals under a hold, are read again each hour. So most goods that the patch
        # leaves alone go, and so do most terminals that trade none.
        traded = {*self.factors, *goods[::6]}
        world["commodities_prices_all"] = [p for p in self.prices if p["id_commodity"] in traded]
        lists = (each for each in world.values() if isinstance(each, list) and len(each) < 1000)
        used = {record.get("id_terminal") for each in lists for record in each}
        self.leave_out(set(terminals) - used - set(terminals[::8]))
        self.removed = set()
        self.new_terminal = None
        self.moved = defaultdict(set)  # By good, the terminals whose own price has moved.

    @property
    def prices(self):
        return self.world["commodities_prices_all"]

    def advance(self, hour):
        now = self.released_at + 3600 * hour
        if event := {
            0: self.release,
            REMOVAL: self.remove_terminals,
            NEW_TERMINAL: self.add_terminal,
            NEW_SYSTEM: self.add_system,
        }.get(hour):
            event(now)
        # Reports pile up while UEX cannot be read, and a few terminals are never visited.
        for _ in range(0 if hour == 0 else 5 if hour in OUTAGE else 1):
            if len(self.unreported) > 5:
                self.report(self.unreported.pop(), now - self.random.randrange(1, 3600))

    def release(self, now):
        world = self.world
        world["game_versions"] = {"live": VERSION, "ptu": None}
        world["game_versions_all"].append({"id": 2, "game_version": VERSION, "date_added": now})
        for price in self.prices:
            price |= {key: 0 for key in price if key.endswith("_avg")}
        for commodity in world["commodities"]:
            commodity["price_buy"] = 0
        item = world["items"].pop()
        world["items_prices_all"] = [
            price for price in world["items_prices_all"] if price["id_item"] != item["id"]
        ]

    def report(self, terminal, at):
        for price in self.prices:
            if price["id_terminal"] == terminal:
                self.reprice(price)
                price["date_modified"] = at

    def reprice(self, price):
        good, factor = price["id_commodity"], self.factors.get(price["id_commodity"], 1)
        if price["price_buy"] and self.random.random() < 0.25:
            price["price_sell"] = round(price["price_buy"] * 1.2)
            price |= {"price_buy": 0, "scu_buy": 0, "status_buy": 0}
        elif factor != 1:
            self.moved[good].add(price["id_terminal"])
        for side in ("price_buy", "price_sell"):
            price[side] = price[f"{side}_avg"] = round(price[side] * factor)
        if price["price_sell"]:
            price |= {"scu_sell": 0, "scu_sell_stock": 0, "status_sell": 1}

    def remove_terminals(self, now):
        self.removed = self.doomed
        self.leave_out(self.removed)

    def leave_out(self, terminals):
        for endpoint, records in self.world.items():
            if isinstance(records, list):
                key = "id" if endpoint == "terminals" else "id_terminal"
                self.world[endpoint] = [r for r in records if r.get(key) not in terminals]

    def add_terminal(self, now):
        """Add a buyer that outbids all others, in a system and an orbit that UEX lists later."""
        world = self.world
        self.system = world["star_systems"][-1] | {"is_available_live": 1, "name": "Dunlin"}
        self.system["id"] = next_id(world["star_systems"])
        self.orbit = world["orbits"][-1] | {"id": next_id(world["orbits"]), "name": "Dunlin Gate"}
        self.orbit["id_star_system"] = self.system["id"]
        where = {"id_star_system": self.system["id"], "id_orbit": self.orbit["id"]}
        self.station = world["space_stations"][-1] | where | {"id_planet": 0, "id_moon": 0}
        self.station |= {"id": next_id(world["space_stations"]), "name": "Dunlin Dock"}
        self.new_terminal = max(next_id(world["terminals"]), max(self.doomed) + 1)
        terminal = {
            key: 0 if key.startswith("id_") else v for key, v in world["terminals"][0].items()
        }
        terminal |= where | {"id_space_station": self.station["id"], "max_container_size": 32}
        world["terminals"].append(terminal | {"id": self.new_terminal, "name": "Dunlin Exchange"})

        buyers = sorted(self.prices, key=lambda price: price["price_sell"])
        best = {p["id_commodity"]: p for p in buyers if p["id_commodity"] not in self.factors}
        for uex_id, price in enumerate(best.values(), start=100_000):
            changes = {"id": uex_id, "id_terminal": self.new_terminal, "date_modified": now}
            changes |= {"price_sell": round(price["price_sell"] * 1.3), "container_sizes": None}
            self.prices.append(price | changes | {"scu_sell": 0, "status_sell": 1})

    def add_system(self, now):
        world = self.world
        world["star_systems"].append(self.system)
        world["orbits"].append(self.orbit)
        world["space_stations"].append(self.station)
        there = {"id_star_system_destination": self.system["id"]}
        there |= {"id": next_id(world["jump_points"]), "id_orbit_destination": self.orbit["id"]}
        world["jump_points"].append(world["jump_points"][0] | there)
