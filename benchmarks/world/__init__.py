"""What the benchmarks add to the invented world: a round of changes, and a year of history."""

import random
from datetime import timedelta

from devkit.world.inventor import Record, World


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
