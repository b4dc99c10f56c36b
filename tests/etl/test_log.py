"""Warnings, the change log, notices of drift, and pruning."""

from datetime import timedelta

from django.utils import timezone

from catalog.models import CommodityPriceHistory, Company, SpaceStation, Terminal
from etl import tasks
from etl.models import Change, DataWarning, Mapping, Run
from tests.etl.records import many, named, price, space, world
from tests.support.tables import current_ids, row, warnings


def test_a_warning_is_one_row_that_resolves_and_reopens(sync):
    broken = [named(1, id_faction=9)]
    sync(star_systems=broken)
    latest = sync(star_systems=broken)["star-systems"]
    warning = DataWarning.objects.get()
    assert (warning.run, warning.code, warning.value) == (latest.run, "unknown_reference", "9")
    assert warning.first_seen_at < warning.last_seen_at

    sync(star_systems=[named(1, id_faction=0)])
    assert DataWarning.objects.get().resolved_at
    sync(star_systems=broken)
    again = DataWarning.objects.open().get()
    assert (again.id, again.first_seen_at) == (warning.id, warning.first_seen_at)


def test_an_acknowledgement_lasts_until_the_cause_changes(sync):
    sync(star_systems=[named(1, id_faction=9)])
    DataWarning.objects.update(acknowledged_at=timezone.now())
    sync(star_systems=[named(1, "Renamed", id_faction=9)])
    assert not DataWarning.objects.needing_attention().exists()
    sync(star_systems=[named(1, id_faction=8)])
    assert DataWarning.objects.needing_attention().count() == 1


def test_changes_hold_only_the_fields_that_changed(sync):
    sync(**world())
    assert not Change.objects.exists()
    moved = world()["space_stations"][0] | {"id_orbit": 10}
    sync(space_stations=[moved, named(2, "Low Dock", id_orbit=10, id_star_system=0)])
    fields = ("action", "name", "old_values", "new_values")
    assert list(Change.objects.order_by("uex_id").values_list(*fields)) == [
        ("updated", "High Dock", {"orbit": "Aster Gate (11)"}, {"orbit": "Tamar (10)"}),
        ("created", "Low Dock", {}, {"uex_id": 2, "name": "Low Dock", "orbit": "Tamar (10)"}),
    ]
    assert Change.objects.get(uex_id=1).row_id == row(SpaceStation).id


def test_a_child_of_a_new_parent_is_logged_by_name(sync):
    sync(commodities=[named(1, id_parent=0)])
    sync(commodities=[named(1, id_parent=2), named(2, "Ore", id_parent=0)])
    assert Change.objects.get(uex_id=1).new_values == {"parent": "Ore (2)", "parent_uex_id": 2}


def test_new_and_dropped_keys_are_one_notice(sync):
    sync(companies=many(9, motto="Onward"))
    sync(companies=many(9, colour="red", size=3))
    assert warnings("severity", "message") == [
        ("info", "UEX changed shape: it now sends colour, size and no longer sends motto.")
    ]
    sync(companies=many(9, colour="red", size=3))
    assert warnings() == []


def test_a_key_missing_from_every_row_wipes_nothing_for_as_long_as_it_lasts(sync):
    sync(companies=many(9, nickname="Kept", industry="Old"))
    for _ in range(2):
        sync(companies=[{"id": uex_id, "industry": "New"} for uex_id in range(1, 10)])
        stored = set(Company.objects.values_list("nickname", "industry"))
        assert (stored, row(Company).name) == ({("Kept", "New")}, "Record 1")
        assert warnings("code", "severity") == [("shape_changed", "warn"), ("reply_held", "error")]
    sync(companies=many(9, nickname="Back", industry="New"))
    assert (row(Company).nickname, warnings()) == ("Back", [])


def test_a_lost_reference_keeps_what_rules_made_of_it(sync):
    terminals = [named(1, id_space_station=1, id_city=1), named(2, id_space_station=77)]
    sync(**world() | {"terminals": terminals})
    before = list(Terminal.objects.order_by("uex_id").values())
    sync(terminals=[named(1, id_city=1), named(2)], space_stations=[named(1, id_star_system=1)])
    assert list(Terminal.objects.order_by("uex_id").values()) == before
    assert row(SpaceStation).orbit.uex_id == 11
    assert warnings("code") == ["shape_changed", "reply_held"] * 2


def test_a_reply_without_ids_fails_the_step(fetch, uex):
    fetch("companies")
    uex.world["companies"] = [{"key": 1, "name": "Quill Works"}]
    state = fetch("companies", force=True)["companies"]
    assert (state.status, state.detail) == ("failed", "UEX changed shape: no record has id.")
    assert current_ids(Company) == [1]


def test_another_spelling_of_a_key_loses_nothing(sync):
    sync(**space(), jump_points=[{"id": 1, "id_orbit_entry": 11, "id_orbit_exit": 20}])
    state = sync(jump_points=[{"id": 1, "id_orbit_origin": 10, "id_orbit_destination": 20}])
    assert state["jump-points"].updated == 2
    assert warnings("severity") == ["info"]


def test_pruning_keeps_what_is_still_needed(sync, time_machine):
    time_machine.move_to(1_800_000_000)
    first = sync(**world())["terminals"].run
    Mapping.objects.create(step_name="cities-sync", uex_id=1, key="name", value="Kept")
    sync(factions=[named(1, "Renamed"), {"id": 2}], commodities_prices_all=[price(1, price_buy=1)])
    sync(factions=[named(1, "Renamed")], commodities_prices_all=[price(1)])
    time_machine.shift(timedelta(days=91))
    latest = sync(factions=[named(1, "Again"), {"id": 3}], commodities_prices_all=[price(1)])

    assert tasks.prune() == {"runs": 2, "changes": 1, "warnings": 1}
    assert set(Run.objects.all()) == {first, latest["factions"].run}
    assert (Change.objects.count(), warnings("uex_id")) == (1, [3])
    assert (CommodityPriceHistory.objects.count(), Mapping.objects.count()) == (3, 1)
