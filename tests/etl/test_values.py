"""Reading values, and what a bad one costs."""

from decimal import Decimal

import pytest
from django.core.validators import MinValueValidator
from django.db import connection, models
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.models import Commodity, Company, OrbitDistance, Terminal, Vehicle
from etl.engine import parse, results
from etl.engine.values import BadValueError, reader_for
from etl.models import DataWarning
from tests.etl.records import distance, many, named, world
from tests.support.tables import current_ids, row, row_versions, warnings


@pytest.mark.parametrize(
    ("key", "sent", "stored"),
    [
        ("name", " Nan&apos;s &quot;Barge&quot; &#65; ", 'Nan\'s "Barge" A'),
        ("name", "Salt&notes & R&D &bogus;", "Salt&notes & R&D &bogus;"),
        ("name", "Tab\there\\N\n🚀", "Tab\there\\N\n🚀"),
        ("name", 890, "890"),
        ("pad_type", "", None),
        ("scu", 1.2, Decimal("1.2")),
        ("scu", " 77 ", 77),
        ("scu", 0.00005, Decimal("0.0001")),
        ("scu", None, 0),
        ("mass", 0, None),
        ("container_sizes", "1,2", [1, 2]),
        ("container_sizes", "1| 2,,2", [1, 2]),
        ("container_sizes", 8, [8]),
        ("container_sizes", [8, "16"], [8, 16]),
        ("is_cargo", "1", True),
        ("is_cargo", True, True),
        ("is_cargo", None, False),
        ("date_added", 0, None),
    ],
)
def test_values_are_read_by_their_column_and_then_stay_unchanged(sync, key, sent, stored):
    sync(vehicles=[named(1) | {key: sent}])
    assert getattr(row(Vehicle), key) == stored
    before = row_versions()
    assert sync(vehicles=[named(1) | {key: sent}])["vehicles"].unchanged == 1
    assert row_versions() == before


@pytest.mark.parametrize(
    ("key", "sent", "quoted"),
    [
        ("name", "x" * 256, "xxx"),
        ("name", "a\0b", r"a\u0000b"),
        ("name", "a\ud800", "a\ufffd"),
        ("name", {"en": "Ore"}, "Ore"),
        ("name", "  ", "missing"),
        ("id", 2**31, "2147483648"),
        ("id", "seven", "seven"),
        ("id", None, "missing"),
        ("price_buy", 1e8, "100000000"),
        ("price_buy", 99_999_999.99999, "99999999.99999"),
        ("price_buy", float("nan"), "NaN"),
        ("price_buy", "1e999999999", "1e999999999"),
        ("price_buy", "1,5", "1,5"),
    ],
)
def test_a_bad_record_alone_is_lost_and_its_warning_names_key_and_value(sync, key, sent, quoted):
    state = sync(commodities=[named(1), named(2) | {key: sent}, named(3)])["commodities"]
    assert current_ids(Commodity) == [1, 3]
    assert (state.created, state.skipped, state.warnings) == (2, 1, 1)
    warning = DataWarning.objects.get()
    assert (warning.key, warning.outcome) == (key, "skipped")
    assert key in warning.message
    assert quoted in warning.message


@pytest.mark.parametrize(
    ("key", "good", "bad"),
    [
        ("weight_scu", 2, "n/a"),
        ("id_company", 1, 1.5),
        ("id_parent", 1, -1),
        ("is_raw", 1, 2),
        ("is_raw", 1, []),
        ("date_added", 1_700_000_000, 1_700_000_000_000),
        ("ids_moons", "1,2", "1,x"),
        ("code", "ORE", "x" * 51),
    ],
)
def test_any_other_bad_value_costs_only_itself(sync, key, good, bad):
    sync(companies=many(1), commodities=[named(1), named(2) | {key: good}])
    before = Commodity.objects.values().get(uex_id=2)
    sync(commodities=[named(1), named(2, "Renamed") | {key: bad}, named(3) | {key: bad}])
    after = Commodity.objects.values().get(uex_id=2)
    assert {name for name in before if before[name] != after[name]} == {"name", "updated_at"}
    assert current_ids(Commodity) == [1, 2, 3]
    assert warnings() == [(2, "warn", "kept"), (3, "warn", "kept")]
    assert set(warnings("code", "key")) == {("bad_value", key)}


def test_a_bad_value_leaves_what_follows_from_the_stored_one(sync):
    sync(**world() | {"orbits_distances": [distance(10, 11, 7, game_version="9")]})
    terminals = [record | {"id_space_station": "n/a"} for record in world()["terminals"]]
    sync(terminals=terminals, orbits_distances=[distance(10, 11, 8, game_version=[])])
    assert (row(Terminal).location_type, row(Terminal).place.name) == ("space_station", "High Dock")
    assert OrbitDistance.objects.values_list("distance_gm", "game_version").get() == (8, "9")


def test_the_warnings_kept_are_bounded_and_those_dropped_stay_open(sync, monkeypatch):
    sync(companies=[named(1), {"id": 90}])
    monkeypatch.setattr(results, "MOST_FINDINGS", 5)
    state = sync(companies=[named(1), *({"id": i} for i in range(2, 100))])["companies"]
    assert (state.skipped, state.warnings) == (98, 6)
    assert warnings("uex_id") == [2, 3, 4, 5, 6, 90, None]
    assert "93 more" in warnings("message")[-1]


def test_a_flood_of_records_with_no_id_fails_the_step(fetch, uex):
    uex.world["companies"] = [{}] * (parse.MOST_WITHOUT_ID + 1)
    state = fetch("companies")["companies"]
    assert (state.status, warnings()) == ("failed", [])
    assert "Over 10,000 records have no id" in state.detail


def decimal(*validators):
    return models.DecimalField(max_digits=5, decimal_places=2, null=True, validators=validators)


@pytest.mark.parametrize(
    ("field", "least", "zero"),
    [
        (models.IntegerField(null=True), -(2**31), 0),
        (models.SmallIntegerField(), -(2**15), 0),
        (models.PositiveIntegerField(null=True), 0, None),
        (decimal(MinValueValidator(-100)), -100, 0),
        (decimal(), 0, None),
    ],
)
def test_a_number_is_signed_where_its_field_says_so(field, least, zero):
    read = reader_for(field)
    assert (read(0), read(least), read(str(least))) == (zero, least or zero, least or zero)
    with pytest.raises(BadValueError):
        read(least - 1)


def test_one_bad_record_among_thousands(sync):
    sync(companies=[*many(3000), named(3001, "\0"), "junk", None, [1], {}, {"name": "No id"}])
    assert Company.objects.count() == 3000
    assert len(warnings()) == 7  # The empty record lacks both id and name.


def test_a_record_listed_twice_keeps_the_newer(sync):
    newer, older = named(1, "Newer", date_modified=9), named(1, "Older", date_modified=5)
    sync(companies=[newer, older, named(2), named(2)])
    assert row(Company).name == "Newer"
    assert warnings("uex_id", "code") == [(1, "duplicate_record")]


def test_private_keys_are_stored_nowhere(sync):
    private = {
        "screenshot_author": "hidden",
        "contact_url": "hidden",
        "x": {"screenshot": "hidden"},
    }
    sync(terminals=[named(1)])
    sync(terminals=[named(1, **private), named(2, private)])
    stored = repr([*DataWarning.objects.values(), *Terminal.objects.values()])
    assert len(warnings()) == 3
    assert not any(word in stored for word in ("hidden", "screenshot", "contact_url"))


def test_queries_do_not_grow_with_the_rows(sync):
    def queries(count, suffix):
        grown = {
            endpoint: [rows[0] | {"id": i, "name": f"{i}{suffix}"} for i in range(100, 100 + count)]
            + rows
            + [{"id": i} for i in range(900, 900 + count)]
            for endpoint, rows in world().items()
            if endpoint != "game_versions"
        }
        with CaptureQueriesContext(connection) as captured:
            sync(**grown)
        return len(captured)

    queries(1, "a")
    assert queries(3, "b") == queries(200, "c")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)
KEYS = st.sampled_from(["id", "name", "scu", "container_sizes", "is_cargo", "id_parent", "crew"])


@settings(max_examples=25)
@given(st.lists(st.dictionaries(KEYS, JSON, max_size=3), max_size=20))
def test_no_json_value_fails_a_step(sync, patches):
    records = [named(1), *(named(i) | patch for i, patch in enumerate(patches, 2))]
    assert sync(vehicles=records)["vehicles"].status == "completed"
    assert 1 in current_ids(Vehicle)
