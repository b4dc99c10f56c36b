"""The endpoints that Station syncs give UEX's records as they were sent."""

import json

import pytest

from catalog.models import Category, Commodity
from devkit.folders import read_world
from devkit.uex_server import Answer
from etl.corrections import assign_category
from etl.models import Mapping, StoredReply
from etl.steps import step_named
from etl.sync import service
from etl.sync.replies import stored_json
from etl.sync.runner import Options
from etl.uex.folder import FolderSource
from etl.uex.privacy import public
from mirror.endpoints import ENDPOINTS, MODELS
from tests.etl.records import distance, many, named
from tests.mirror.world import world
from tests.support.syncs import sync_from_uex
from tests.support.tables import row


def test_records_keep_their_order_keys_and_types(market, call):
    whole = [name for name in MODELS if not ENDPOINTS[name].required]
    sent = public(world()) | {"game_versions": {"live": "9.1", "ptu": None}}
    assert len(whole) == len(MODELS) - 3
    for name in whole:
        assert json.dumps(call(name)) == json.dumps(sent[name]), name


def test_the_recording_comes_back_as_it_was_sent(recording, call):
    service.sync(source=FolderSource(recording))
    sent = public(read_world(recording))
    sent["items"], items = [], sent["items"]
    assert call("orbits_distances?id_star_system=55,68") == sent.pop("orbits_distances")
    assert call("items?id_category=32") == [item for item in items if item["id_category"] == 32]
    for name, records in sent.items():
        assert not records or json.dumps(call(name)) == json.dumps(records), name


def test_a_refused_record_and_odd_values_are_passed_on(sync, call):
    sent = [named(1, "Lantern \ud800", big=10**30, new={"a": [1.5]}), {"id": 2, "name": None}]
    assert sync(factions=[*sent, named(3), "no record"])["factions"].skipped == 3
    assert call("factions") == [sent[0] | {"name": "Lantern \ufffd"}, sent[1], named(3)]


def test_no_key_that_can_hold_a_players_name_is_stored(sync, call):
    private = {"screenshot_author": "x", "Contact_URL": "x", "url_photos": "x", "datarunner": "x"}
    sync(factions=[named(1, is_datarunner=1, notes=[private], **private), named(2)])
    assert call("factions") == [named(1, is_datarunner=1, notes=[{}]), named(2)]
    assert b'"x"' not in stored_json("factions")


@pytest.mark.parametrize(
    ("endpoint", "key", "value", "served"),
    [
        ("terminals", "id_orbit", " 20", 20),
        ("terminals", "id_orbit", "", 0),
        ("terminals", "has_loading_dock", "false", 0),
        ("terminals", "max_container_size", "16", 16),
        ("terminals", "nickname", "42", "42"),
        ("terminals", "nickname", "", None),
        ("commodities", "weight_scu", "0.50", 0.5),
        ("space_stations", "pad_types", "S | M", "S,M"),
    ],
)
def test_a_mapping_is_served_in_the_type_of_its_key(
    market, sync, call, endpoint, key, value, served
):
    Mapping.objects.create(step_name=step_named(endpoint).name, uex_id=1, key=key, value=value)
    sync(**{endpoint: world()[endpoint]})
    [record] = [record for record in call(endpoint) if record["id"] == 1]
    assert json.dumps(record[key]) == json.dumps(served)


def test_a_mapped_id_brings_its_name_and_goes_with_its_mapping(market, sync, call):
    terminals = [each | {"orbit_name": "Aster Gate"} for each in world()["terminals"]]
    mapping = Mapping.objects.create(
        step_name="terminals-sync", uex_id=1, key="id_orbit", value="10"
    )
    sync(terminals=terminals)
    assert call("terminals?id_orbit=10&code=dock")[0]["orbit_name"] == "Tamar"
    mapping.delete()
    sync(terminals=terminals)
    assert call("terminals") == public(terminals)


def test_a_mapped_distance_stays_text(market, sync, call):
    Mapping.objects.create(step_name="orbit-distances-sync", uex_id=1011, key="distance", value="9")
    sync(orbits_distances=world()["orbits_distances"])
    assert call("orbits_distances?id_star_system=1") == [distance(10, 11, 9)]


def test_a_commodity_shows_the_category_that_an_operator_gave_it(market, call):
    assert "id_category" not in call("commodities")[1]
    assign_category(commodities=[row(Commodity)], category=row(Category, 2))
    assert [record.get("id_category") for record in call("commodities")] == [None, 2]


@pytest.mark.parametrize("bad", [[], many(5), [named(n, " ") for n in range(1, 41)]])
def test_a_held_reply_is_not_served_until_it_is_let_through(sync, call, bad):
    sync(factions=many(40))
    assert sync(factions=bad)["factions"].status == "held"
    assert call("factions") == many(40)
    sync(Options(allow_retire=True), factions=bad)
    assert call("factions") == bad


def test_while_missing_rows_are_held_the_others_stay_fresh(sync, call):
    sync(factions=many(40))
    for name in ("New", "Newer"):
        fewer = [named(41), named(2, name)]
        assert sync(factions=fewer)["factions"].status == "held"
        assert call("factions") == [*fewer, named(1), *many(40)[2:]]
    sync(Options(allow_retire=True), factions=fewer)
    assert call("factions") == fewer


def test_a_held_distance_is_known_by_its_orbits_and_not_by_its_id(sync, call):
    held = [distance(1, n, 5, id=1) for n in range(3, 10)]
    sync(orbits=many(9), orbits_distances=[distance(1, 2, 5, id=1), *held])
    sync(orbits_distances=[distance(1, 2, 6, id=2)])
    assert call("orbits_distances?id_star_system=1") == [distance(1, 2, 6, id=2), *held]


def test_a_reply_that_lacks_held_rows_is_not_the_first_to_be_served(sync, call):
    sync(factions=many(40))
    StoredReply.objects.all().delete()
    sync(factions=many(5))
    assert call("factions", "error", 503) is None


def test_a_failed_reply_and_a_dry_run_change_nothing(sync, call, uex):
    sync(factions=many(2))
    uex.always("factions", Answer(b"<html>", 403))
    assert sync_from_uex("factions")["factions"].status == "failed"
    sync(Options(dry_run=True), factions=many(3))
    assert call("factions") == many(2)


def test_after_an_upgrade_the_next_sync_fills_the_mirror(call, uex):
    uex.world = {"factions": many(2)}
    sync_from_uex("factions")
    StoredReply.objects.all().delete()
    assert call("factions", "error", 503) is None
    assert sync_from_uex("factions")["factions"].status == "completed"
    assert call("factions") == many(2)
    assert sync_from_uex("factions")["factions"].status == "skipped"


def test_the_sample_goes_when_real_data_comes(sample, sync, call):
    assert call("terminals")
    sync(factions=many(2))
    assert call("terminals", "error", 503) is None


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("terminals?type=commodity", [1, 2, 3]),
        ("terminals/type/COMMODITY/id_star_system/2/", [3]),
        ("/terminals/type/commodity?id_orbit=10&date_modified_min=9", [2]),
        ("terminals/type/", [1, 2, 3, 4]),
        ("terminals?id_planet=0&name=&type=%20", [1, 2, 3, 4]),
        ("terminals?name=miner's", [2]),
        ("terminals?code=doc", []),
        ("terminals?code=dock", [1]),
        ("terminals?type=fuel", []),
        ("terminals?id_orbit=20,%2011", [1, 3]),
        ("orbits?id_star_system=1&is_lagrange=0", [10, 11]),
        ("planets?is_lagrange=1", []),
        ("vehicles?id_company=1", [1]),
        ("items?uuid=I-2", [2]),
        ("items?size=2", [1]),
        ("items/id_category/2", [2]),
        ("star_systems?id=1", [1, 2, 3]),
        ("orbits_distances?id_star_system_origin=1&id_star_system_destination=2", []),
        ("orbits_distances?id_star_system=1&id_orbit_origin=10", [1011]),
    ],
)
def test_filters(market, ids, address, expected):
    assert ids(address) == expected


def test_a_record_that_two_calls_gave_is_served_once(market, sync, ids):
    sync(orbits_distances=[distance(10, 11, 8), distance(11, 10, 8), distance(10, 11, 8)])
    assert ids("orbits_distances?id_star_system=1") == [1011, 1110]


@pytest.mark.parametrize(
    ("address", "status", "data"),
    [
        ("items?id_category=0", "requires_id_category_or_id_company_or_uuid", []),
        ("items_attributes", "requires_id_category_or_id_company_or_uuid", []),
        ("orbits_distances?id_orbit_origin=10", "missing_id_star_system", []),
        ("terminals?type=bakery", "invalid_type", []),
        ("terminals?id_orbit=Tamar", "invalid_id_orbit", []),
        ("terminals?id_orbit=1" + "0" * 5000, "invalid_id_orbit", []),
        ("companies?is_item_manufacturer=maybe", "invalid_is_item_manufacturer", []),
        ("commodities_prices", "missing_required_input", None),
        ("fuel_prices", "missing_required_input", None),
        ("commodities_raw_prices", "requires_id_commodity_or_id_terminal", None),
        ("items_prices", "requires_id_item_or_id_terminal", None),
        ("vehicles_rentals_prices", "requires_id_vehicle_or_id_terminal", None),
        ("terminals_distances", "missing_id_terminal_origin", None),
        ("terminals_distances?id_terminal_origin=1", "missing_id_terminal_destination", None),
        ("commodities_routes?id_terminal_destination=1", "missing_one_required_inputs", None),
        ("commodities_routes?id_commodity=1&investment=lots", "invalid_investment", None),
        ("commodities_prices_history", "missing_id_terminal", None),
        ("commodities_prices_history?id_terminal=1", "missing_id_commodity", None),
        ("commodities_prices_history?id_terminal=1,2&id_commodity=1", "invalid_id_terminal", None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_error_statuses(market, call, address, status, data):
    assert call(address, status, 400) == data
