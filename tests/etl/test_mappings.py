import pytest
from django.core.exceptions import ValidationError

from catalog.models import Category, Commodity, Moon, Planet
from etl.corrections import assign_category, check_mapping
from etl.models import CommodityCategoryMap, Mapping
from etl.sync.status import step_statuses
from tests.etl.records import named, space, world
from tests.support.tables import current_ids, row, warnings


def map_planet(key="id_orbit", value="11", uex_id=5):
    return Mapping.objects.create(step_name="planets-sync", uex_id=uex_id, key=key, value=value)


def ran(states):
    return {name for name, state in states.items() if state.status == "completed"}


def test_a_mapping_gives_a_planet_its_orbit_on_every_run(sync):
    planets = [named(5, "Stray", id_star_system=1)]
    sync(**space() | {"planets": planets, "moons": [named(1, id_orbit=10)]})
    assert (current_ids(Planet), warnings("code")) == ([], ["no_orbit"])
    map_planet()
    for _ in range(2):
        sync(planets=planets)
        assert (row(Planet, 5).orbit_name, warnings()) == ("Aster Gate", [])


def test_deleting_a_mapping_retires_the_row_that_it_alone_let_in(sync):
    planets = [*space()["planets"], named(5, "Stray", id_star_system=1)]
    mapping = map_planet()
    sync(**space() | {"planets": planets})
    mapping.delete()
    sync(planets=[])  # A reply that undoes nothing must not make the step forget.
    assert current_ids(Planet) == [5, 10]
    sync(planets=planets)
    assert (current_ids(Planet), warnings("code")) == ([10], ["no_orbit"])


def test_deleting_mappings_takes_their_values_away_however_many(sync):
    records = [named(i, weight_scu="n/a" if i == 1 else None) for i in range(1, 10)]
    for i in range(1, 10):
        Mapping.objects.create(step_name="commodities-sync", uex_id=i, key="weight_scu", value="3")
    sync(commodities=records)
    Mapping.objects.all().delete()
    assert sync(commodities=records)["commodities"].status == "completed"
    assert set(Commodity.objects.values_list("weight_scu", flat=True)) == {None}


def test_a_mapping_wins_over_the_other_spelling_and_blank_clears(sync):
    for key in ("price_buy", "code"):
        value = "7" * (key != "code")
        Mapping.objects.create(step_name="commodities-sync", uex_id=1, key=key, value=value)
    sync(commodities=[named(1, buy_price_avg=3, code="ORE")])
    assert (row(Commodity).buy_price_avg, row(Commodity).code) == (7, None)


@pytest.mark.parametrize(
    ("mapping", "why"),
    [
        ({"uex_id": 10, "key": "id_star_system", "value": " 1"}, "UEX now sends the same value"),
        ({"uex_id": 99}, "UEX does not list that record"),
        ({"uex_id": 10, "key": "colour"}, "the step does not read colour"),
    ],
)
def test_a_mapping_that_changes_nothing_is_reported(sync, mapping, why):
    map_planet(**mapping)
    sync(**space())
    assert warnings("code", "value") == [("mapping_unused", why)]


def test_adding_or_removing_a_mapping_makes_the_step_and_its_dependants_due(fetch):
    fetch()
    mapping = map_planet(uex_id=10)
    due = ran(fetch())
    assert {"planets", "moons", "terminals", "terminal-distances", "item-prices"} <= due
    assert not due & {"orbits", "jump-points", "commodities", "items"}
    assert ran(fetch()) == set()

    mapping.delete()
    assert ran(fetch("planets")) == {"planets"}
    assert ran(fetch()) == due - {"planets"}
    assert (row(Planet, 10).orbit.uex_id, warnings()) == (10, [])


def test_a_step_is_due_while_a_step_that_it_reads_has_yet_to_use_its_mapping(fetch):
    fetch()
    map_planet(uex_id=10)
    assert [status.due_at for status in step_statuses() if status.step.model is Moon] == [None]
    assert ran(fetch("moons")) == {"moons"}


@pytest.mark.parametrize(
    ("step_name", "key", "value", "at_fault"),
    [
        ("nothing-sync", "name", "x", "step_name"),
        ("terminal-distances-sync", "name", "x", "step_name"),
        ("planets-sync", "id", "3", "key"),
        ("planets-sync", "id_orbit", "three", "value"),
        ("planets-sync", "name", " ", "value"),
    ],
)
def test_a_mapping_that_no_sync_could_use_is_refused(step_name, key, value, at_fault):
    with pytest.raises(ValidationError) as refusal:
        check_mapping(step_name=step_name, key=key, value=value)
    assert list(refusal.value.message_dict) == [at_fault]


def test_syncs_honour_the_category_map_and_never_erase_it(sync, preload):
    preload(**world())
    assign_category(commodities=[row(Commodity, 2)], category=row(Category, 2))
    assert sync(**world())["commodities"].unchanged == 2
    sync(commodities=world()["commodities"][:1])
    sync(commodities=[record | {"id_category": 1} for record in world()["commodities"]])
    assert [row(Commodity, uex_id).category.name for uex_id in (1, 2)] == ["Tools", "Hats"]
    assert CommodityCategoryMap.objects.count() == 1
