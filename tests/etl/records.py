"""Invented records, and the two shapes that they come in."""

from devkit.folders import read_world
from etl.sample import WORLD
from etl.steps import STEP_OF_MODEL, STEPS

SAMPLE = read_world(WORLD)
UEX_SPELLINGS = {
    "id_orbit_entry": "id_orbit_origin",
    "id_orbit_exit": "id_orbit_destination",
    "name_orbit": "orbit_name",
    "is_minable": "is_extractable",
    "buy_price_avg": "price_buy",
    "sell_price_avg": "price_sell",
}


def as_uex_sends(record):
    """Return a record of the specification's shape with UEX's spellings, flags and 0 for none."""
    sent = {"date_added": 1_700_000_000, "date_modified": 0}
    for key, value in record.items():
        if isinstance(value, bool) or (value is None and key.startswith("id_")):
            value = int(bool(value))
        sent[UEX_SPELLINGS.get(key, key)] = value
    return sent


def named(uex_id, name=None, **keys):
    return {"id": uex_id, "name": name or f"Record {uex_id}", **keys}


def many(count, **keys):
    return [named(uex_id, **keys) for uex_id in range(1, count + 1)]


def distance(origin, destination, gigametres, **keys):
    return {
        "id": origin * 100 + destination,
        "id_star_system_origin": 1,
        "id_star_system_destination": 1,
        "id_orbit_origin": origin,
        "id_orbit_destination": destination,
        "distance": str(gigametres),
        **keys,
    }


def price(uex_id, commodity=1, terminal=1, **keys):
    record = {"id": uex_id, "id_commodity": commodity, "id_terminal": terminal}
    return record | {"price_buy": 10, "price_sell": 0, "scu_buy": 5, "date_modified": 100} | keys


def space():
    """Return two live systems and one of lore, with a planet and a moon."""
    return {
        "factions": [named(1, "Lantern League")],
        "jurisdictions": [named(1, "Harbour Watch")],
        "companies": [named(1, "Quill Works")],
        "star_systems": [
            named(1, "Aster", is_available_live=1),
            named(2, "Brume", is_available_live=1),
            named(3, "Cinder", is_available_live=0),
        ],
        "orbits": [
            named(10, "Tamar", id_star_system=1, is_planet=1),
            named(11, "Aster Gate", id_star_system=1),
            named(20, "Brume Gate", id_star_system=2),
            named(30, "Cinder Gate", id_star_system=3),
        ],
        "planets": [named(10, "Tamar", id_star_system=1)],
        "moons": [named(1, "Pip", id_star_system=1, id_planet=10, id_orbit=10)],
    }


def world():
    """Return a few records of every endpoint, with no gaps.

    An endpoint that is not written here gets the sample's first record, pointed at these rows.
    """
    records = written_world()
    for step in STEPS.values():
        if step.endpoint and step.endpoint not in records:
            record = SAMPLE[step.endpoint][0].copy()
            for column in step.references:
                record[column.keys[0]] = records[STEP_OF_MODEL[column.target].endpoint][0]["id"]
            records[step.endpoint] = [record]
    return records


def written_world():
    sale = {"id": 1, "id_terminal": 1, "price_buy": 900, "date_modified": 100}
    return space() | {
        "game_versions": [{"live": "9.1", "ptu": None}],
        "categories": [named(1, "Tools", type="item"), named(2, "Hats", type="item")],
        "cities": [named(1, "Tamar Town", id_star_system=1, id_planet=10, id_orbit=10)],
        "space_stations": [named(1, "High Dock", id_star_system=1, id_orbit=11)],
        "outposts": [named(1, "Pip Camp", id_star_system=1, id_moon=1, id_orbit=10)],
        "poi": [named(1, "Old Wreck", id_star_system=2, id_orbit=20)],
        "jump_points": [{"id": 1, "id_orbit_origin": 11, "id_orbit_destination": 20}],
        "terminals": [
            named(1, "Dock Office", id_space_station=1, id_city=0, id_orbit=11, type="commodity"),
            named(2, "Town Market", id_space_station=0, id_city=1, id_orbit=10, type="commodity"),
        ],
        "orbits_distances": [distance(10, 11, 7)],
        "commodities": [named(1, "Brightore", id_parent=0), named(2, "Brightbar", id_parent=1)],
        "vehicles": [named(1, "Mudlark", scu=46)],
        "items": [named(1, "Spanner", id_category=1), named(2, "Cap", id_category=2)],
        "commodities_prices_all": [price(1), price(2, terminal=2)],
        "commodities_raw_prices_all": [price(1)],
        "fuel_prices_all": [price(1)],
        "items_prices_all": [sale | {"id_item": 1}],
        "vehicles_purchases_prices_all": [sale | {"id_vehicle": 1}],
        "vehicles_rentals_prices_all": [sale | {"id_vehicle": 1, "price_rent": 30}],
    }
