"""What the benchmarks add to the invented world: a round of changes, and a history of prices."""

import random
from datetime import timedelta

from devkit.world.inventor import Record, World


def changed(world: World, *, share: float = 0.05, seed: int = 0) -> World:
    """Return a copy in which about that share of each endpoint's records has a new value."""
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


def fill_history(reports: int) -> None:
    """Replace the price history with that many invented reports of each price, three days apart."""
    from django.db import connection, transaction

    from etl.sample.history import invent_history

    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # Checks no foreign keys.
        invent_history(reports=reports, span=timedelta(days=3 * reports))
