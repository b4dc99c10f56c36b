"""One region's commodities, vehicles and items, and their prices."""

import uuid
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from devkit.world.inventor import LIVE, Inventor, Record

CATEGORIES = {"item": 60, "service": 23, "contract": 11}
HOLDS = {0: "XS", 2: "XS", 12: "S", 46: "M", 120: "M", 384: "L", 696: "XL", 4608: "XL"}
Shops = dict[str, list[Record]]  # Terminals by type.


def invent_goods(make: Inventor, terminals: list[Record]) -> None:
    shops = defaultdict(list)
    for terminal in terminals:
        shops[terminal["type"]].append(terminal)
    companies = [make.named("companies", 2) for _ in range(305)]
    invent_commodities(make, shops)
    invent_vehicles(make, shops, companies[:20])
    invent_items(make, shops, companies)
    invent_refining(make, shops)


def pairs(
    make: Inventor, goods: list[Record], terminals: list[Record], count: int
) -> Iterator[tuple[Record, Record]]:
    """Yield `count` different pairs of a good and a terminal. Some goods are in far more."""
    found: dict[tuple[int, int], tuple[Record, Record]] = {}
    while len(found) < count:
        good, terminal = goods[int(len(goods) * make.random() ** 1.5)], make.choice(terminals)
        found[good["id"], terminal["id"]] = good, terminal
    return iter(found.values())


def boxes(largest: int) -> str:
    return ",".join(str(size) for size in (1, 2, 4, 8, 16, 24, 32) if size <= (largest or 32))


def invent_commodities(make: Inventor, shops: Shops) -> None:
    kinds = [make.name() for _ in range(20)]
    goods = [
        make.named(
            "commodities",
            kind=make.choice(kinds),
            weight_scu=1.2,
            price_buy=round(10 ** make.uniform(1.5, 4.5)),
            is_raw=int(number >= 180),
            is_illegal=int(number % 16 == 15),
            **LIVE,
        )
        for number in range(205)
    ]
    ores = goods[180:]
    for ore, refined in zip(ores, goods, strict=False):
        ore["id_parent"], refined["id_parent"] = refined["id"], ore["id"]

    for good, terminal in pairs(make, goods[:124], shops["commodity"][:135], 2600):
        scu, status = round(10 ** make.uniform(0.5, 3.7)), make.randint(1, 7)
        if make.random() < 0.27:
            side = {"price_buy": make.near(good["price_buy"]), "scu_buy": scu, "status_buy": status}
        else:
            side = {"price_sell": make.near(good["price_buy"], 1, 1.45), "status_sell": status}
            if make.random() < 0.16:
                side |= {"scu_sell_stock": scu, "scu_sell": scu * 7 // status}
        sizes = boxes(terminal["max_container_size"])
        where = {"commodity": good, "terminal": terminal, "container_sizes": sizes}
        make.priced("commodities_prices_all", **where, **side)
    for ore, terminal in pairs(make, ores, shops["commodity_raw"], 200):
        price = make.near(ore["price_buy"])
        make.priced(
            "commodities_raw_prices_all", commodity=ore, terminal=terminal, price_sell=price
        )
    for fuel, terminal in product(goods[124:126], shops["fuel"]):
        price = make.near(fuel["price_buy"])
        make.priced("fuel_prices_all", commodity=fuel, terminal=terminal, price_buy=price)


def invent_refining(make: Inventor, shops: Shops) -> None:
    ores = [good for good in make.world["commodities"][-205:] if good["is_raw"]]
    for _ in range(9):
        ratings = {f"rating_{of}": make.randint(1, 3) for of in ("yield", "cost", "speed")}
        make.named("refineries_methods", 2, **ratings)
    for ore, terminal in pairs(make, ores, shops["commodity_raw"], 200):
        bonuses = dict.fromkeys(("value", "value_week", "value_month"), make.randint(-9, 9))
        make.priced("refineries_yields", commodity=ore, terminal=terminal, **bonuses)


def game_uuid(make: Inventor) -> str | None:
    return str(uuid.UUID(int=make.getrandbits(128), version=4)) if make.random() < 0.75 else None


def invent_vehicles(make: Inventor, shops: Shops, makers: list[Record]) -> None:
    vehicles = []
    for scu in make.choices(list(HOLDS), k=260):
        vehicle = make.named(
            "vehicles",
            2,
            company=make.choice(makers),
            uuid=game_uuid(make),
            scu=scu,
            pad_type=HOLDS[scu],
            container_sizes=boxes(scu) if make.random() < 0.3 else "",
            crew="1,2",
            mass=make.near(20_000 + 900 * scu),
            length=make.near(12 + 3 * scu**0.5),
            is_loading_dock=int(scu > 1000),
        )
        vehicles.append(vehicle)
        vehicle["id_parent"] = make.choice(vehicles[-2:])["id"]
    for vehicle, terminal in pairs(make, vehicles, shops["vehicle_buy"], 250):
        where = {"vehicle": vehicle, "terminal": terminal}
        make.priced(
            "vehicles_purchases_prices_all", **where, price_buy=make.near(vehicle["mass"] * 20)
        )
    for vehicle, terminal in pairs(make, vehicles, shops["vehicle_rent"], 250):
        where = {"vehicle": vehicle, "terminal": terminal}
        make.priced("vehicles_rentals_prices_all", **where, price_rent=make.near(vehicle["mass"]))


def invent_items(make: Inventor, shops: Shops, makers: list[Record]) -> None:
    categories = [
        make.named("categories", type=kind, section=make.name())
        for kind, count in CATEGORIES.items()
        for _ in range(count)
    ]
    items = [
        make.named(
            "items",
            3,
            category=category,
            section=category["section"],
            company=make.choice(makers),
            uuid=game_uuid(make),
            size=make.choice(["", "1", "2", "3"]),
        )
        for category in make.choices(categories[: CATEGORIES["item"]], k=5000)
    ]
    for item, terminal in pairs(make, items, shops["item"], 24_000):
        side = "price_buy" if make.random() < 0.8 else "price_sell"
        make.priced(
            "items_prices_all",
            item=item,
            terminal=terminal,
            id_category=item["id_category"],
            item_uuid=item["uuid"],
            **{side: make.near(50 + item["id"] * 7919 % 40_000)},
        )
