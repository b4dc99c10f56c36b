"""Lists and rows of the tables."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.api.resources import path_of
from catalog.models import CatalogRow, Commodity, JumpPoint, TerminalDistance
from catalog.models.base import PUBLISHED
from etl.models import DataWarning, Run


def names(page):
    return [row["name"] for row in page["results"]]


def test_every_table_pages_through_all_its_rows_and_gives_each_alone(sample, get, walk):
    for model in PUBLISHED:
        path, count = path_of(model)[1:], model.objects.count()
        rows = walk(path, limit=count // 3 + 1)
        keys = [row.get("id") or "{terminal[id]}/{orbit[id]}".format(**row) for row in rows]
        assert len(keys) == len(set(keys)) == count > 0, path
        assert get(f"{path}/{keys[-1]}") == rows[-1]
        if issubclass(model, CatalogRow):
            followed = walk(path, limit=count // 3 + 1, changed_since="2000-01-01")
            assert sorted(row["id"] for row in followed) == sorted(keys)


def test_a_page_of_any_table_takes_at_most_two_queries(sample, get):
    for model in PUBLISHED:
        with CaptureQueriesContext(connection) as queries:
            get(path_of(model)[1:])
        assert len(queries) <= 2, model


def test_a_row_is_found_by_uuid_uex_id_name_or_code(sample, get):
    uuid = str(Commodity.objects.get(name="Hull Plating").pk)
    for key in (uuid, uuid.upper(), "3", "hull PLATING", "%20Hull Plating%20", "hull"):
        assert get(f"commodities/{key}")["id"] == uuid


def test_a_name_that_rows_share_lists_them(sample, get):
    [fault] = get("terminals/larkspur", 422)["detail"]
    assert "Grand Exchange" in fault["msg"]
    assert "Cargo Deck" in fault["msg"]


def test_values_keep_their_types_and_references_their_names(sample, get):
    vehicle = get("vehicles/Hedgehog")
    assert (vehicle["scu"], vehicle["container_sizes"], vehicle["pad_type"]) == (1.5, [1], None)
    assert vehicle["company"] == {key: get("companies/2")[key] for key in ("id", "uex_id", "name")}
    assert get("commodities/3")["parent"]["name"] == "Sunsteel"
    twin = get(f"jump-points/{JumpPoint.objects.get(is_synthetic=True).pk}")
    assert (twin["uex_id"], twin["source_uex_id"]) == (None, 3)


def test_a_terminal_distance_has_two_keys(sample, get):
    stored = TerminalDistance.objects.get(terminal__uex_id=1, orbit__name="Kiln")
    assert get("terminal-distances/1/Kiln")["distance_km"] == stored.distance_km
    assert "No distance is known" in get("terminal-distances/Kelpwright/Kiln", 404)["detail"]


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("star-systems?live=false", ["Far Lullaby", "Winterglass"]),
        ("planets?system=3", ["Kiln", "Widow's Ember"]),
        ("outposts?pad=l", ["Kelpwright Farms", "Burr Foundry", "Clinker Pit"]),
        ("space-stations?facility=has_refinery,has_loading_dock", ["Slackwater Refinery"]),
        ("space-stations?facility=has_refinery&facility=has_clinic", ["Slackwater Refinery"]),
        ("terminals?type=Fuel&system=CI", ["Fuel Dock - The Scuttle"]),
        ("terminals?location_type=poi&name=kiosk", ["Souvenir Kiosk - The Glass Arch"]),
        ("commodities?is_illegal=1", ["Dreamsmoke"]),
        ("commodities?name=%25", []),
        ("items?category=shields&size=3", ["Seawall Shield"]),
    ],
)
def test_filters(sample, get, address, expected):
    assert names(get(address)) == expected


def test_prices_are_filtered_by_their_terminal(sample, walk):
    prices = walk("commodity-prices", commodity="Dreamsmoke", system="Cinderfall", pad="L")
    assert [price["terminal"]["name"] for price in prices] == ["Back Room - The Scuttle"]


def systems(*ids):
    return [{"id": uex_id, "name": f"System {uex_id}"} for uex_id in ids]


def test_a_sync_between_pages_skips_and_repeats_nothing(sync, api_client, get):
    sync(star_systems=systems(*range(2, 22)))
    first = get("star-systems", limit=10)
    sync(star_systems=systems(*range(3, 22)))
    second = api_client.get(first["next"]).json()
    assert [row["uex_id"] for row in first["results"] + second["results"]] == list(range(2, 22))


def test_a_retired_row_leaves_the_list_but_reaches_followers(sync, get):
    sync(star_systems=systems(*range(1, 21)))
    seen = get("star-systems", changed_since=0)["results"][-1]["updated_at"]
    assert names(get("star-systems", changed_since=seen)) == []

    sync(star_systems=systems(*range(2, 21)))
    assert "System 1" not in names(get("star-systems"))
    assert "System 1" in names(get("star-systems", include_hidden=True))
    [row] = get("star-systems", changed_since=seen)["results"]
    assert row["retired_at"]
    assert get("star-systems/1") == row


def test_a_planet_with_an_unknown_orbit_is_left_out(sync, get):
    sync(planets=[{"id": 1, "name": "Adrift", "id_orbit": 9}])
    assert names(get("planets")) == []
    get("planets/1", 404)


def test_history_is_followed_by_id(sample, walk):
    rows = walk("commodity-price-history", limit=1000)
    assert walk("commodity-price-history", after=rows[-3]["id"]) == rows[-2:]


def test_warnings_and_steps_are_filtered(sample, get, walk):
    DataWarning.objects.filter(step_name="moons-sync").update(resolved_at="2027-01-01T00:00Z")
    assert [row["step_name"] for row in walk("etl/warnings", open=False)] == ["moons-sync"]
    [warning] = walk("etl/warnings", code="no_orbit", outcome="kept")
    assert warning["raw_payload"]["name"] == "Wayfarer's Rest"
    assert get(f"etl/warnings/{warning['id']}") == warning
    assert len(walk("etl/run-state", run=warning["run_id"], limit=10)) == len(sample)


def test_holds_are_listed_with_the_rows_that_they_protect(sync, get, walk):
    sync(star_systems=systems(1))
    sync(star_systems=[])
    [hold] = walk("etl/holds", step_name="star-systems-sync", reason="empty")
    assert (hold["row_ids"], hold["allowed_at"]) == ([walk("star-systems")[0]["id"]], None)
    assert get(f"etl/holds/{hold['id']}") == hold


def test_runs_come_newest_first(sync, walk):
    for _ in range(3):
        sync(star_systems=systems(1))
    runs = walk("etl/runs", limit=1)
    assert [run["id"] for run in runs] == [
        str(run.pk) for run in Run.objects.order_by("-started_at")
    ]
    assert "recent_requests" not in runs[0]


def test_an_etag_holds_until_the_reply_changes(sync, api_client):
    sync(star_systems=systems(1))
    unless_same = {"If-None-Match": api_client.get("/api/star-systems")["ETag"]}
    assert api_client.get("/api/star-systems", headers=unless_same).status_code == 304
    sync(star_systems=systems(1, 2))
    assert api_client.get("/api/star-systems", headers=unless_same).status_code == 200
