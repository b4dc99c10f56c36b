"""A seeded, invented world in UEX's full wire shape, at live size or a multiple of it.

Each unit of scale is a region as large as the live game, with its own goods and distances, and a
jump to the region before it. So every table grows in step with the scale.
"""

import random
from datetime import timedelta

from benchmarks.world.goods import invent_goods
from benchmarks.world.inventor import DAY, VERSION, Inventor, Record, World
from benchmarks.world.space import invent_space


def invent_world(*, scale: int = 1, seed: int = 0) -> World:
    make = Inventor(seed)
    for _ in range(scale):
        invent_goods(make, invent_space(make))
    release = {"id": 1, "game_version": VERSION, "date_added": make.today - 30 * DAY}
    return make.world | {
        "game_versions": {"live": VERSION, "ptu": None},
        "game_versions_all": [release],
    }


def changed(world: World, *, share: float = 0.05, seed: int = 0) -> World:
    """A copy in which about that share of each endpoint's records has a new value."""
    chance = random.Random(seed)
    return world | {
        endpoint: [revised(record) if chance.random() < share else record for record in records]
        for endpoint, records in world.items()
        if isinstance(records, list)
    }


def revised(record: Record) -> Record:
    prices = {key: value + 1 for key, value in record.items() if key.startswith("price") and value}
    distance = {"distance": str(int(record["distance"]) + 1)} if "distance" in record else {}
    modified = (record.get("date_modified") or record.get("date_added", 0)) + 60
    return record | prices | distance | {"date_modified": modified}


def fill_history(*, reports: int = 120) -> None:
    """Replace the database's price history with an invented year of that many reports a price."""
    from django.db import connection

    from etl.sample.history import invent_history

    invent_history(reports=reports, span=timedelta(days=365))
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
