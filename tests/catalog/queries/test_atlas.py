"""Where things are, and what a ship finds there."""

import pytest

from catalog.models import SpaceStation, Terminal
from catalog.queries.atlas import atlas
from catalog.queries.filters import Where, location_tree
from tests.support.factories import CityFactory, OrbitFactory, SpaceStationFactory, TerminalFactory

pytestmark = pytest.mark.django_db


def node(row):
    return atlas().nodes[row.pk]


def ids(nodes):
    return [each.id for each in nodes]


@pytest.fixture
def gate():
    """A station whose record names an orbit on the far side of a jump."""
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
