from datetime import timedelta

import pytest

from catalog.models import City, Company, Item, Planet
from etl.models import Change
from etl.sync.runner import Options
from tests.etl.records import many, named, world
from tests.support.tables import current_ids, row, warnings

ALLOW = Options(allow_retire=True)


def test_an_unlisted_row_is_retired_and_returns_with_its_uuid(sync):
    sync(companies=many(3))
    uuid = row(Company, 3).id
    assert sync(companies=many(2))["companies"].retired == 1
    assert row(Company, 3).retired_at
    assert Company.objects.browsable().count() == 2
    assert sync(companies=many(3))["companies"].rows == 3
    assert (row(Company, 3).id, row(Company, 3).retired_at) == (uuid, None)
    assert [change.action for change in Change.objects.order_by("id")] == ["retired", "restored"]


@pytest.mark.parametrize(
    ("stored", "listed", "held"), [(100, 80, False), (100, 79, True), (6, 1, False), (7, 1, True)]
)
def test_over_a_fifth_and_over_five_rows_are_held(sync, stored, listed, held):
    sync(companies=many(stored))
    sync(companies=many(listed))
    assert len(current_ids(Company)) == (stored if held else listed)
    assert warnings("code", "severity") == [("retirement_held", "error")] * held


def test_a_held_reply_applies_its_other_changes_and_can_be_allowed(sync):
    sync(companies=many(100))
    assert sync(companies=[named(1, "Renamed"), named(101)])["companies"].rows == 101
    assert (row(Company).name, len(current_ids(Company))) == ("Renamed", 101)
    assert sync(ALLOW, companies=[named(1, "Renamed"), named(101)])["companies"].rows == 2
    assert current_ids(Company) == [1, 101]
    assert warnings() == []


def test_held_rows_go_once_they_themselves_have_been_absent_a_day(sync, time_machine):
    time_machine.move_to(1_800_000_000)
    sync(companies=many(100))
    sync(companies=many(70))
    time_machine.shift(timedelta(hours=23))
    sync(companies=many(40))
    assert len(current_ids(Company)) == 100
    time_machine.shift(timedelta(hours=1))
    sync(companies=many(40))
    assert len(current_ids(Company)) == 70


def test_a_rows_return_restarts_its_clock(sync, time_machine):
    time_machine.move_to(1_800_000_000)
    for listed in (100, 50, 100):
        sync(companies=many(listed))
    time_machine.shift(timedelta(hours=25))
    sync(companies=many(50))
    assert len(current_ids(Company)) == 100


@pytest.mark.parametrize("empty", [[], None, False, ["junk"]])
def test_an_empty_reply_never_retires_by_itself(sync, time_machine, empty):
    time_machine.move_to(1_800_000_000)
    sync(companies=many(2))
    for _ in range(2):
        sync(companies=empty)
        time_machine.shift(timedelta(days=2))
    assert current_ids(Company) == [1, 2]
    assert ("retirement_held", "error") in warnings("code", "severity")
    sync(ALLOW, companies=empty)
    assert current_ids(Company) == []


@pytest.mark.parametrize(
    ("lost", "reason", "left_after_a_day"),
    [(5, None, 40), (6, "part_empty", 40), (11, "empty", 51)],
)
def test_an_item_category_that_comes_back_empty_waits_by_its_size(
    fetch, uex, time_machine, lost, reason, left_after_a_day
):
    time_machine.move_to(1_800_000_000)
    staying = many(40, id_category=1)
    uex.world["items"] = staying + [named(100 + i, id_category=2) for i in range(lost)]
    fetch("items")
    uex.world["items"] = staying
    for hours in (0, 23):
        time_machine.shift(timedelta(hours=hours))
        assert fetch("items", force=True)["items"].rows == (40 + lost if reason else 40)
        assert warnings("key") == ([reason] if reason else [])
    time_machine.shift(timedelta(hours=1))
    assert fetch("items", force=True)["items"].rows == left_after_a_day
    fetch("items", allow_retire=True)
    assert (len(current_ids(Item)), fetch("items", force=True)["items"].status) == (40, "completed")


@pytest.mark.parametrize("fault", [{"name": "x" * 300}, {"id_planet": 99}])
def test_a_rejected_record_is_not_a_deletion(sync, preload, fault):
    preload(**world())
    sync(ALLOW, cities=[world()["cities"][0] | fault])
    assert current_ids(City) == [1]
    assert row(City).name == "Tamar Town"


def test_a_row_that_cannot_stand_without_its_retired_parent_follows_it(sync, preload):
    preload(**world())
    sync(**world() | {"orbits": world()["orbits"][1:]})
    assert (current_ids(Planet), current_ids(City)) == ([], [])
    sync(**world())
    assert (current_ids(Planet), current_ids(City)) == ([10], [1])
