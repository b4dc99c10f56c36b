"""Where things are, and what a ship finds there."""

import pytest

from catalog.models import City, Orbit, OrbitDistance, SpaceStation, Terminal
from catalog.queries.atlas import atlas
from catalog.queries.distances import nearest_orbits
from catalog.queries.filters import Where, location_tree
from tests.support.factories import CityFactory, OrbitFactory, SpaceStationFactory, TerminalFactory

pytestmark = pytest.mark.django_db


def node(row):
    return atlas().nodes[row.pk]


def ids(nodes):
    return [each.id for each in nodes]


@pytest.fixture
def gate():
    """Return a station whose record names an orbit beyond a jump, and the orbits at both ends."""
    here, beyond = OrbitFactory(), OrbitFactory()
    return SpaceStationFactory(orbit=beyond, star_system=here.star_system), here, beyond


def test_a_place_with_an_orbit_in_another_system_goes_by_its_terminals(gate):
    station, here, beyond = gate
    TerminalFactory(space_station=station, orbit=here)
    shop = TerminalFactory(space_station=station, orbit=beyond, star_system=here.star_system)
    assert ids(node(shop).ancestors()) == [here.star_system_id, here.pk, station.pk]
    assert node(shop).orbit is node(station).orbit is node(here)


def test_where_its_terminals_disagree_it_is_at_an_unknown_spot_in_its_own_system(gate):
    station, here, _ = gate
    for orbit in (here, OrbitFactory(star_system=here.star_system)):
        TerminalFactory(space_station=station, orbit=orbit)
    assert (ids(node(station).ancestors()), node(station).orbit) == ([here.star_system_id], None)


@pytest.mark.parametrize("is_station_listed", [True, False])
def test_a_terminal_that_names_a_station_and_a_city_is_not_in_the_city(is_station_listed):
    city = CityFactory(orbit=OrbitFactory())
    exchange = TerminalFactory(city=city, location_type="city")
    station = SpaceStationFactory(orbit=city.orbit) if is_station_listed else None
    desk = TerminalFactory(
        city=city, space_station=station, orbit=city.orbit, location_type="space_station"
    )
    assert ids(atlas().terminals_in(node(city))) == [exchange.pk]
    assert node(desk).place_kind == "space_station"
    assert node(desk) in atlas().terminals_in(node(city.orbit))


def test_a_place_with_a_live_terminal_is_live():
    busy, shut = CityFactory.create_batch(2, is_available_live=False)
    TerminalFactory(city=busy)
    TerminalFactory(city=shut, is_available_live=False)
    assert (node(busy).is_live, node(shut).is_live) == (True, False)
    assert list(Where(live=True).narrow(City.objects.all())) == [busy]
    assert list(Where(live=False).narrow(City.objects.all())) == [shut]


def test_a_terminal_is_reachable_only_in_a_known_star_system():
    adrift = SpaceStationFactory()
    lost = TerminalFactory(space_station=adrift)
    placed = TerminalFactory(space_station=adrift, orbit=OrbitFactory(), star_system=None)
    assert (node(lost).is_reachable, node(placed).is_reachable) == (False, True)


def test_a_facility_of_one_live_terminal_is_that_of_its_place_and_its_neighbours():
    station, bare = SpaceStationFactory(), SpaceStationFactory()
    furnace = TerminalFactory(space_station=station, is_refinery=True)
    neighbour = TerminalFactory(space_station=station)
    TerminalFactory(space_station=bare, is_refinery=True, is_available_live=False)
    where = Where(live=True, facilities=("has_refinery",))
    assert list(where.narrow(SpaceStation.objects.all())) == [station]
    assert set(where.narrow(Terminal.objects.all())) == {furnace, neighbour}
    assert ids(location_tree(where)) == [station.pk]


@pytest.mark.parametrize(
    ("factory", "pads", "is_known_to_fit", "may_land"),
    [
        (CityFactory, [], True, True),
        (CityFactory, ["M"], False, False),
        (SpaceStationFactory, [], False, True),
        (SpaceStationFactory, ["S", "M"], False, False),
        (SpaceStationFactory, ["XL"], True, True),
    ],
)
def test_a_terminal_has_the_pads_of_its_place(factory, pads, is_known_to_fit, may_land):
    place = factory(pad_types=pads)
    terminal = TerminalFactory(**{"city" if factory is CityFactory else "space_station": place})
    assert Where(pad="L").narrow(Terminal.objects.all()).exists() == is_known_to_fit
    assert node(terminal).may_land("L") == may_land


def test_nearest_orbits_go_by_the_way_out_or_failing_that_the_way_back(sample):
    here, both, back = Orbit.objects.order_by("uex_id")[:3]
    OrbitDistance.objects.all().delete()
    for start, end, gm in [(here, both, 9), (both, here, 1), (back, here, 5), (here, here, 0)]:
        OrbitDistance.objects.create(orbit_origin=start, orbit_destination=end, distance_gm=gm)
    assert [(n.orbit, n.distance_gm) for n in nearest_orbits(here.pk)] == [(back, 5), (both, 9)]
