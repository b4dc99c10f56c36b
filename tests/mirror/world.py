"""A small invented market, in the shape that UEX sends."""

from tests.etl import records
from tests.etl.records import distance, named

NOW = 1_790_000_000
DAY = 24 * 3600
LIVE = {"is_available_live": 1}


def terminal(uex_id, name, code, orbit, system=1, **keys):
    ids = {"id_orbit": orbit, "id_star_system": system, "id_planet": 10 * (orbit == 10)}
    return (
        named(uex_id, name, nickname=code.title(), code=code, type="commodity", **ids, **LIVE)
        | keys
    )


def price(uex_id, commodity, terminal, at=NOW, **figures):
    sides = dict.fromkeys(["price_buy", "price_sell", "scu_buy", "scu_sell"], 0)
    ids = {"id": uex_id, "id_commodity": commodity, "id_terminal": terminal}
    return ids | sides | {"date_modified": at, "terminal_name": "Short"} | figures


def prices():
    return [
        price(4, 1, 1, price_buy=80, price_buy_avg=78, scu_buy=40, status_buy=6),
        price(2, 1, 2, price_sell=120, scu_sell=25, status_sell=3, container_sizes="1,2"),
        price(3, 1, 3, price_sell=70, status_sell=1),
        price(1, 2, 2, price_buy=10, scu_buy=300, status_buy=7),
        price(5, 2, 4, price_sell=12.5, scu_sell=900, status_sell=2),
    ]


def world():
    return records.world() | {
        "game_versions_all": [
            {"id": 1, "game_version": "9.0", "date_added": NOW - 90 * DAY},
            {"id": 2, "game_version": "9.1", "date_added": NOW - 25 * DAY},
        ],
        "space_stations": [named(1, "High Dock", id_star_system=1, id_orbit=11, has_refuel=1)],
        "terminals": [
            terminal(1, "Dock Office", "DOCK", 11, id_space_station=1, has_loading_dock=1),
            terminal(2, "Miner&apos;s Market", "MINE", 10, id_city=1, screenshot_author="a handle"),
            terminal(3, "Wreck Stall", "WRECK", 20, system=2, id_poi=1, nickname="The Wreck"),
            terminal(4, "Camp Store", "CAMP", 0, id_outpost=1, type="item"),
        ],
        "orbits_distances": [distance(10, 11, 8)],
        "commodities": [
            named(2, "Bright Salt", code="SALT", weight_scu=1.0),
            named(1, "Brightore (Raw)", code="BRIG", weight_scu=1.2),
        ],
        "vehicles": [named(1, "Mudlark", uuid="v-1", id_company=1), named(2, "Wren", uuid="v-2")],
        "items": [
            named(1, "Spanner", id_category=1, uuid="i-1", size="2"),
            named(2, "Cap", id_category=2, uuid="i-2", size=""),
        ],
        "items_prices_all": [
            {"id": 1, "id_item": 1, "id_terminal": 4, "id_category": 1, "price_buy": 900},
            {"id": 2, "id_item": 2, "id_terminal": 4, "id_category": 2, "price_buy": 35},
        ],
        "commodities_prices_all": prices(),
    }
