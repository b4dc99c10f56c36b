"""Whatever came before, one good sync leaves the rows that it alone would."""

import random
from contextlib import contextmanager, suppress

import pytest
from django.db import connection

from devkit.uex_server import Answer, envelope
from etl.models import Mapping
from etl.steps import STEPS
from etl.sync.service import rolled_back
from tests.etl.records import named, world
from tests.support.tables import current_rows

FAULTS = [Answer(code=500), Answer(b"<html>", 403), Answer(envelope([], "error")), None]
IDS = [0, 1, 2, 3, 10, 11, 20, 30, 99]
MAPPINGS = [
    # Each of these two is all that lets its record in.
    {"step_name": "space-stations-sync", "uex_id": 2, "key": "id_orbit", "value": "11"},
    {"step_name": "companies-sync", "uex_id": 2, "key": "name", "value": "Mapped"},
    # UEX's own value is bad, so the stored one would stand.
    {"step_name": "vehicles-sync", "uex_id": 2, "key": "scu", "value": "12"},
    {"step_name": "commodity-prices-sync", "uex_id": 1, "key": "price_buy", "value": "99"},
]


class Killed(BaseException):
    pass


def good_world():
    """Return a world that also has records which are refused, as real replies do."""
    good = world()
    good["space_stations"].append(named(2, id_star_system=1, id_orbit=12))
    good["terminals"].append(named(3, id_space_station=2, id_city=0, id_orbit=12, type="fuel"))
    good["companies"].append({"id": 2, "nickname": "Nameless"})
    good["vehicles"].append(named(2, scu="n/a"))
    return good


def stale(records, rng):
    """Return the records dated very early, or so late that the good reply is the stale one."""
    return [record | {"date_modified": rng.choice([1, 5000])} for record in records]


def blank(records, rng):
    return [
        record | dict.fromkeys(record.keys() - {"id", "name"} - references(record))
        for record in records
    ]


def parentless(records, rng):
    return [record | dict.fromkeys(references(record), rng.choice([0, 99])) for record in records]


def references(record):
    return {key for key in record if key.startswith("id_")}


SPOILERS = [stale, blank, parentless, lambda records, rng: records[1:]]


def earlier_world(rng):
    earlier = good_world()
    earlier["orbits"].append(named(12, id_star_system=1, is_planet=0))
    for endpoint, records in earlier.items():
        extras = [rng.choice(records) | {"id": 40 + i} for i in range(rng.choice([0, 0, 1, 12]))]
        kept = [mutated(record, rng) for record in records + extras if rng.random() < 0.9]
        if rng.random() < 0.1:
            lost = rng.choice(list(records[0]))
            kept = [{k: v for k, v in record.items() if k != lost} for record in kept]
        earlier[endpoint] = rng.choice(SPOILERS)(kept, rng) if rng.random() < 0.3 else kept
    # A record that is refused leaves its stored row alone, so these never come any other way.
    for endpoint in ("space_stations", "companies", "vehicles"):
        others = [record for record in earlier[endpoint] if record.get("id") != 2]
        earlier[endpoint] = [*others, good_world()[endpoint][1]]
    return earlier


def mutated(record, rng):
    key = rng.choice([key for key in record if key != "id"])
    if rng.random() < 0.7:
        return record
    return record | {key: rng.choice(IDS if key.startswith("id_") else [0, 1, "x", "\0", None])}


@contextmanager
def killed_after(statements):
    """Dying in a transaction rolls it back, just as `kill -9` does; see test_processes."""

    def count_down(execute, *arguments):
        nonlocal statements
        if (statements := statements - 1) == 0:
            raise Killed
        return execute(*arguments)

    with suppress(Killed), connection.execute_wrapper(count_down):
        yield


@pytest.mark.parametrize("seed", range(10))
def test_one_good_sync_mends_any_history(fetch, uex, snapshots, seed):
    def rows_after_good_sync():
        uex.world, uex.faults = good_world(), {}
        Mapping.objects.all().delete()
        states = fetch(*STEPS, allow_retire=True)
        assert {state.status for state in states.values()} == {"completed"}
        return current_rows()

    with rolled_back():
        alone = snapshots.load("one good sync", rows_after_good_sync)

    rng = random.Random(seed)
    for _ in range(rng.randint(1, 4)):
        uex.world, uex.faults = earlier_world(rng), {}
        for endpoint in rng.sample(sorted(uex.world), rng.randint(0, 2)):
            uex.always(endpoint, rng.choice(FAULTS))
        Mapping.objects.all().delete()
        Mapping.objects.bulk_create(Mapping(**each) for each in MAPPINGS if rng.random() < 0.6)
        allowed = STEPS if rng.random() < 0.3 else []
        with killed_after(rng.randint(1, 1000)):
            fetch(*allowed, force=True, allow_retire=rng.random() < 0.5)
    assert rows_after_good_sync() == alone
