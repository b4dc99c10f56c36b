import pytest

from catalog.models import OrbitDistance, Terminal, TerminalDistance
from etl.steps import step_named
from tests.etl.records import distance, named, space, world
from tests.support.tables import row, warnings

PLACES = {key: world()[key] for key in ("cities", "space_stations", "outposts", "poi")}
NO_PARENTS = dict.fromkeys(["id_space_station", "id_outpost", "id_city", "id_poi"])


def terminal(uex_id, **keys):
    return named(uex_id, **NO_PARENTS | keys)


def distances():
    found = TerminalDistance.objects.values_list("terminal__uex_id", "orbit__uex_id", "distance_km")
    return {(terminal, orbit): km for terminal, orbit, km in found}


def test_every_link_is_kept_and_the_first_names_the_location(shaped):
    terminals = [
        terminal(1, id_space_station=1, id_city=1, type="commodity", code="A"),
        terminal(2, id_outpost=1, id_city=1, id_poi=1),
        terminal(3, id_city=1, id_poi=1),
        terminal(4, id_poi=1),
    ]
    shaped(**PLACES, terminals=terminals)
    stored = Terminal.objects.order_by("uex_id")
    assert [each.location_type for each in stored] == ["space_station", "outpost", "city", "poi"]
    assert [each.place.name for each in stored] == [
        "High Dock",
        "Pip Camp",
        "Tamar Town",
        "Old Wreck",
    ]
    first = stored[0]
    assert (first.city.name, first.location_uex_id) == ("Tamar Town", 1)
    assert (first.terminal_type, first.code) == ("commodity", "A")
    assert warnings() == []


def test_an_unknown_parent_warns_and_is_backfilled(shaped):
    terminals = [terminal(1, id_space_station=5)]
    shaped(terminals=terminals)
    before = row(Terminal)
    assert (before.location_type, before.location_uex_id, before.place) == (
        "space_station",
        5,
        None,
    )
    assert warnings() == [(1, "warn", "kept")]

    shaped(space_stations=[named(5, "New Dock", id_orbit=11)], terminals=terminals)
    assert (row(Terminal).id, row(Terminal).space_station.name) == (before.id, "New Dock")
    assert warnings() == []


def test_a_terminal_with_no_parent_is_an_error_but_is_stored(shaped):
    shaped(terminals=[terminal(1)])
    assert row(Terminal).location_type is None
    assert warnings() == [(1, "error", "kept")]


def test_a_terminal_without_an_orbit_takes_its_places(shaped):
    terminals = [terminal(1, id_city=1, id_orbit=None), terminal(2, id_city=1, id_orbit=11)]
    shaped(**PLACES, terminals=terminals)
    assert [row(Terminal, 1).orbit.uex_id, row(Terminal, 2).orbit.uex_id] == [10, 11]


def test_distances_are_derived_from_the_orbit_and_failing_that_to_it(shaped):
    shaped(
        **PLACES,
        terminals=[terminal(1, id_city=1), terminal(2, id_space_station=1), terminal(3)],
        orbits_distances=[distance(10, 11, 77), distance(11, 10, 78), distance(20, 10, 1.5)],
    )
    assert distances() == {
        (1, 10): 0,
        (1, 11): 77_000_000,
        (1, 20): 1_500_000,
        (2, 11): 0,
        (2, 10): 78_000_000,
    }


def test_derived_distances_follow_their_sources(sync):
    near, far = distance(10, 11, 5), distance(10, 20, 9)
    first, second = terminal(1, id_city=1), terminal(2, id_city=1)
    sync(**space(), **PLACES, terminals=[first, second], orbits_distances=[near, far])
    state = sync(terminals=[first], orbits_distances=[distance(10, 11, 6)])["terminal-distances"]
    assert distances() == {(1, 10): 0, (1, 11): 6_000_000}
    assert (state.created, state.updated, state.unchanged, state.retired) == (0, 1, 1, 4)


def test_a_distance_is_keyed_by_its_orbits_whatever_its_ids_say(sync):
    sync(**space(), orbits_distances=[distance(10, 20, 5), distance(10, 20, 5)])
    before = OrbitDistance.objects.get()
    sync(orbits_distances=[distance(10, 20, 6, id=7, id_star_system_origin=99)])
    assert (OrbitDistance.objects.get().id, OrbitDistance.objects.get().distance_gm) == (
        before.id,
        6,
    )
    assert warnings() == []


def test_a_missing_distance_is_never_stored_as_zero(sync):
    sync(
        **space(), orbits_distances=[distance(10, 11, ""), distance(10, 99, 3), distance(10, 20, 0)]
    )
    assert [each.orbit_destination.uex_id for each in OrbitDistance.objects.all()] == [20]
    assert warnings("code") == ["missing_value", "unknown_reference"]


@pytest.mark.parametrize(
    "endpoint", ["terminals", "space_stations", "outposts", "planets", "moons"]
)
def test_an_orbit_in_another_system_warns_and_is_stored_as_sent(sync, preload, endpoint):
    preload(**world())
    sync(**{endpoint: [*world()[endpoint], named(7, id_star_system=1, id_orbit=20, id_city=1)]})
    stored = row(step_named(endpoint).model, 7)
    assert (stored.star_system.name, stored.orbit.name) == ("Aster", "Brume Gate")
    [(severity, message)] = [(s, m) for s, m, of in warnings("severity", "message", "uex_id") if of]
    assert severity == "warn"
    assert message.endswith("it is in Aster (1), but its orbit is in Brume (2).")
