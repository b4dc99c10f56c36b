import pytest

from catalog.models import Moon, Planet
from etl.models import DataWarning
from tests.etl.records import named, space
from tests.support.tables import current_ids, row, warnings

BODIES = pytest.mark.parametrize(("endpoint", "model"), [("planets", Planet), ("moons", Moon)])


@BODIES
def test_an_orbit_id_wins_over_a_name(shaped, endpoint, model):
    record = named(5, "Vell", code="VEL", id_orbit=11, name_orbit="Tamar", is_available_live=True)
    shaped(**{endpoint: [record]})
    body = row(model, 5)
    assert (body.orbit.uex_id, body.orbit_name, body.code) == (11, "Tamar", "VEL")
    assert (body.is_available_live, body.star_system.name) == (True, "Aster")
    assert 5 not in warnings("uex_id")


@BODIES
def test_an_orbit_name_matches_in_any_case_and_is_kept_as_sent(shaped, endpoint, model):
    shaped(**{endpoint: [named(5, id_orbit=None, name_orbit="aster GATE")]})
    assert (row(model, 5).orbit.uex_id, row(model, 5).orbit_name) == (11, "aster GATE")


@BODIES
@pytest.mark.parametrize("given", [{"id_orbit": 99}, {"id_orbit": None, "name_orbit": "Nowhere"}])
def test_an_unknown_orbit_warns_and_hides_the_row_until_it_resolves(shaped, endpoint, model, given):
    shaped(**{endpoint: [named(5, "Tamar", **given)]})
    assert row(model, 5).orbit is None
    assert row(model, 5).orbit_name
    assert not model.objects.browsable().filter(uex_id=5).exists()
    warning = DataWarning.objects.open().get(uex_id=5)
    assert (warning.step_name, warning.severity) == (f"{endpoint}-sync", "warn")
    assert warning.raw_payload["name"] == "Tamar"
    assert str(given.get("name_orbit", 99)) in warning.message

    orbits = [*space()["orbits"], named(99, "Nowhere", id_star_system=1)]
    shaped(orbits=orbits, **{endpoint: [named(5, "Tamar", **given)]})
    assert model.objects.browsable().filter(uex_id=5).exists()
    assert not DataWarning.objects.open().filter(uex_id=5).exists()


@BODIES
def test_a_body_with_no_way_to_an_orbit_is_an_error_and_is_skipped(shaped, endpoint, model):
    state = shaped(**{endpoint: [named(5, id_orbit=None, name_orbit=None)]})[endpoint]
    assert 5 not in current_ids(model)
    assert state.skipped == 1
    assert (5, "error", "skipped") in warnings()


def test_a_real_planet_takes_the_orbit_of_its_name_in_its_own_system(sync):
    world = space()
    world["orbits"] += [named(21, "Tamar", id_star_system=2), named(12, "Tamar", id_star_system=1)]
    world["planets"] += [named(21, "TAMAR", id_star_system=2), named(31, "Tamar", id_star_system=3)]
    sync(**world)
    assert (row(Planet, 10).orbit.uex_id, row(Planet, 21).orbit.uex_id) == (10, 21)
    assert row(Planet, 21).orbit_name == "Tamar"
    assert warnings() == [(31, "error", "skipped")]


def test_a_name_that_fits_two_orbits_is_not_guessed(sync):
    orbits = [named(1, "Twin", id_star_system=0), named(2, "Twin", id_star_system=0)]
    sync(orbits=orbits, planets=[named(1, name_orbit="Twin")])
    assert row(Planet).orbit is None
    assert warnings() == [(1, "warn", "kept")]


def test_a_moon_needs_no_planet_but_takes_its_orbit_as_a_last_resort(shaped):
    shaped(moons=[named(5, id_orbit=11, id_planet=None), named(6, id_orbit=None, id_planet=10)])
    assert row(Moon, 5).parent_planet is None
    assert (row(Moon, 6).parent_planet.name, row(Moon, 6).orbit_name) == ("Tamar", "Tamar")
    assert not {5, 6} & set(warnings("uex_id"))
