import pytest
from django.db import connection

from catalog.models import City, Outpost, Poi, SpaceStation
from tests.etl.records import named
from tests.support.tables import current_ids, row, warnings

KINDS = {"cities": City, "space_stations": SpaceStation, "outposts": Outpost, "poi": Poi}
EVERY_KIND = pytest.mark.parametrize(("endpoint", "model"), KINDS.items())
LOOSE_KINDS = pytest.mark.parametrize(("endpoint", "model"), list(KINDS.items())[2:])


@EVERY_KIND
def test_every_parent_and_owner_is_linked(shaped, endpoint, model):
    links = {"id_orbit": 10, "id_planet": 10, "id_moon": 1, "id_faction": 1, "id_jurisdiction": 1}
    shaped(**{endpoint: [named(1, "Haven", code="HVN", is_available_live=True, **links)]})
    place = row(model)
    assert [place.orbit.name, place.planet.name, place.moon.name] == ["Tamar", "Tamar", "Pip"]
    assert [place.faction.name, place.jurisdiction.name] == ["Lantern League", "Harbour Watch"]
    assert (place.code, place.is_available_live, place.star_system.name) == ("HVN", True, "Aster")
    assert warnings() == []


@EVERY_KIND
def test_an_unknown_owner_warns_and_keeps_the_row(shaped, endpoint, model):
    shaped(**{endpoint: [named(1, id_orbit=10, id_planet=10, id_faction=9, id_jurisdiction=None)]})
    assert (row(model).faction, row(model).jurisdiction) == (None, None)
    assert warnings("key", "severity", "outcome") == [("id_faction", "warn", "kept")]


@pytest.mark.parametrize("key", ["id_planet", "id_moon", "id_orbit"])
def test_a_city_with_an_unknown_parent_is_skipped(shaped, key):
    shaped(cities=[named(1, id_star_system=1, **{"id_planet": 10, "id_moon": 1} | {key: 99})])
    assert current_ids(City) == []
    assert warnings("key", "severity", "outcome") == [(key, "warn", "skipped")]


def test_a_city_on_no_ground_is_an_error_and_is_kept_only_in_a_known_system(shaped):
    nowhere = {"id_planet": None, "id_moon": None, "id_orbit": 11}
    shaped(cities=[named(1, id_star_system=1, **nowhere), named(2, **nowhere), named(3, id_moon=1)])
    assert current_ids(City) == [1, 3]
    assert warnings() == [(1, "error", "kept"), (2, "error", "skipped")]


def test_a_station_has_an_orbit_or_a_warning(shaped):
    stations = [
        named(1, id_orbit=11),
        named(2, id_orbit=99, id_star_system=1),
        named(3, id_orbit=None, id_star_system=1),
        named(4, id_orbit=None),
    ]
    state = shaped(space_stations=stations)["space-stations"]
    assert current_ids(SpaceStation) == [1, 3]
    assert (state.created, state.skipped) == (2, 2)
    assert warnings() == [(2, "warn", "skipped"), (3, "error", "kept"), (4, "error", "skipped")]


@LOOSE_KINDS
def test_any_known_parent_keeps_an_outpost_or_poi_silently(shaped, endpoint, model):
    kept = [named(1, id_orbit=99, id_moon=1), named(2, id_orbit=None, id_star_system=1)]
    shaped(**{endpoint: [*kept, named(3, id_orbit=99, id_planet=98), named(4, id_orbit=None)]})
    assert current_ids(model) == [1, 2]
    assert warnings() == [(3, "warn", "skipped"), (4, "warn", "skipped")]


@EVERY_KIND
def test_pad_types_are_a_list_that_the_index_serves(shaped, endpoint, model):
    pads = ["S, M,xl", "XS|S", "", None]
    records = [named(i, id_orbit=10, id_planet=10, pad_types=p) for i, p in enumerate(pads, 1)]
    shaped(**{endpoint: records})
    stored = model.objects.order_by("uex_id").values_list("pad_types", flat=True)
    assert list(stored) == [["S", "M", "XL"], ["XS", "S"], [], []]

    large = model.objects.filter(pad_types__contains=["XL"])
    assert [place.uex_id for place in large] == [1]
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
    assert "_pad_types" in large.explain()
