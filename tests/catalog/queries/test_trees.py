import pytest
from django.utils import timezone

from catalog.models import City, Commodity, Orbit, Planet, SpaceStation, StarSystem, Terminal
from catalog.queries.atlas import atlas
from catalog.queries.commodities import cargo_risks, commodity_tree, family_members, relatives
from catalog.queries.filters import Where, location_tree
from catalog.queries.kinds import LOCATIONS
from tests.support.factories import CommodityFactory

pytestmark = pytest.mark.usefixtures("sample")


def everything_in(tree):
    return [node for root in tree for node in root.walk()]


def trail(row):
    return [node.name for node in atlas().nodes[row.pk].ancestors()]


def change(row, **values):
    type(row).objects.filter(pk=row.pk).update(**values)


def test_every_location_is_in_the_tree_once():
    ids = [row.pk for model in LOCATIONS.values() for row in model.objects.browsable()]
    assert sorted(node.id for node in everything_in(location_tree())) == sorted(ids)


def test_a_place_hangs_under_its_nearest_known_ancestor():
    assert trail(Terminal.objects.get(uex_id=1)) == [
        "Halcyon",
        *["Marrowgate"] * 2,
        "Port Larkspur",
    ]
    assert trail(Terminal.objects.get(uex_id=19)) == ["Cinderfall"]
    change(Planet.objects.get(name="Marrowgate"), retired_at=timezone.now())
    assert trail(City.objects.get(name="Port Larkspur")) == ["Halcyon", "Marrowgate"]


def test_a_station_at_a_lagrange_point_is_not_under_the_planet_that_it_names():
    point = Orbit.objects.get(name="Tidewater Lagrange Point 1")
    station = SpaceStation.objects.filter(orbit=point).first()
    change(station, planet=Planet.objects.get(name="Tidewater"))
    assert trail(station) == ["Halcyon", point.name]


def test_live_leaves_out_lore_but_not_the_way_to_a_live_place():
    change(StarSystem.objects.get(name="Halcyon"), is_available_live=False)
    assert len(location_tree()) == 5
    names = [root.name for root in location_tree(Where(live=True))]
    assert names == ["Cinderfall", "Gloaming", "Halcyon"]


def test_text_keeps_a_match_with_its_ancestors_and_its_contents():
    city = City.objects.get(name="Hollowdeep")
    city.terminals.update(name="Stall", nickname=None)
    names = [node.name for node in everything_in(location_tree(text="holowdeep"))]
    stalls = ["Stall"] * city.terminals.count()
    assert names == [*trail(city), "Hollowdeep", *stalls]
    assert [node.name for node in location_tree(text="holowdeep", within=city.pk)] == stalls


def test_a_commodity_comes_with_its_whole_family():
    [family] = commodity_tree(text="hull platng")
    lineage = [(depth, commodity.name) for depth, commodity in family_members(family)]
    assert lineage == [(0, "Sunsteel (Ore)"), (1, "Sunsteel"), (2, "Hull Plating")]


def test_a_commodity_whose_parent_is_retired_is_a_root():
    change(Commodity.objects.get(name="Sunsteel (Ore)"), retired_at=timezone.now())
    assert [family.commodity.name for family in commodity_tree(text="sunsteel")] == ["Sunsteel"]


def test_an_ore_that_uex_makes_the_child_of_its_metal_still_comes_first():
    ore, metal = (Commodity.objects.get(name=name) for name in ("Sunsteel (Ore)", "Sunsteel"))
    change(metal, parent=None)
    change(ore, parent=metal)
    [family] = commodity_tree(text="sunsteel")
    names = [each.name for _, each in family_members(family)]
    assert names == [ore.name, metal.name, "Hull Plating"]


@pytest.mark.parametrize("is_first_ore_the_parent", [True, False])
def test_several_ores_each_refine_into_one_good(is_first_ore_the_parent):
    brick = CommodityFactory(name="Zinth Brick")
    ores = [
        CommodityFactory(name=f"Zinth {name}", is_raw=True, parent=brick)
        for name in ("Chips", "Dust", "Rubble")
    ]
    if is_first_ore_the_parent:
        change(ores[0], parent=None)
        change(brick, parent=ores[0])
    tree = commodity_tree(text="zinth brick")
    assert [family_members(family) for family in tree] == [[(0, ore), (1, brick)] for ore in ores]
    assert relatives(brick) == (ores, [])
    assert relatives(ores[1]) == ([], [brick])


def test_risky_cargo_is_known_by_its_flags():
    salt = CommodityFactory(is_volatile_qt=True, is_volatile_time=True, is_explosive=True)
    wood, plain = CommodityFactory(is_buggy=True), CommodityFactory()
    risks = cargo_risks()
    assert [risk.label for risk in risks[salt.pk]] == ["volatile", "explosive"]
    assert risks[salt.pk][0].detail == "It becomes unstable in quantum travel and over time."
    assert [risk.label for risk in risks[wood.pk]] == ["buggy"]
    assert plain.pk not in risks
