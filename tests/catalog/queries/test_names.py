"""Names as players type them."""

from itertools import count

import pytest

from catalog.models import Category, Commodity, Item, Planet, SpaceStation, Vehicle
from catalog.queries.facilities import facility_named
from catalog.queries.kinds import GOODS, KINDS, LOCATIONS, PLACES
from catalog.queries.names import AmbiguousNameError, NoMatchError, resolve, search, spellings_of
from etl import tasks
from etl.models import Mapping
from tests.support.factories import (
    CommodityFactory,
    OrbitFactory,
    SpaceStationFactory,
    TerminalFactory,
    VehicleFactory,
)

pytestmark = pytest.mark.django_db


def location(typed):
    return resolve(typed, LOCATIONS.values(), "place")


def found(typed):
    return [hit.row.name for hit in search(typed, KINDS.values())]


@pytest.mark.parametrize(
    ("typed", "reference"),
    [
        ("PORT  larkspur", "city:1"),
        ("prot larkspur", "city:1"),
        ("wayfarers rest", "space_station:7"),
        ("highport", "space_station:1"),
        ("Tidewater", "orbit:3"),
        ("tidewatr", "orbit:3"),
        ("Halcyon", "star_system:1"),
        ("grand exch", "terminal:1"),
        ("terminal:2", "terminal:2"),
        ("Space Station: 2", "space_station:2"),
        ("Any name (at all) (station:3)", "space_station:3"),
    ],
)
def test_a_location_is_found(sample, typed, reference):
    assert location(typed).reference == reference


@pytest.mark.parametrize("typed", ["terminal:9999", "zzzzzz", "?"])
def test_no_match_says_so(sample, typed):
    with pytest.raises(NoMatchError, match="No place matches"):
        location(typed)


@pytest.mark.parametrize("typed", ["kes-l1", "Moth", "Moth Station", "KES-L1 Moth Station", "mot"])
@pytest.mark.parametrize("is_live", [True, False])
def test_a_name_shared_by_a_place_and_its_terminals_means_the_place(typed, is_live):
    place = SpaceStationFactory(
        name="KES-L1 Moth Station", nickname="KES-L1", is_available_live=is_live
    )
    for name, nickname in [
        ("Desk - KES-L1", "KES-L1"),
        ("Fuel - Moth", "Moth"),
        ("Moth Station", "KES-L1"),
    ]:
        TerminalFactory(name=name, nickname=nickname, space_station=place)
    assert location(typed).id == place.pk
    assert found(typed)[0] == place.name
    assert location("fuel moth").name == "Fuel - Moth"


def test_terminals_that_share_only_a_nickname_are_listed_with_their_places():
    for uex_id, name in enumerate(["Desk", "Smelter"], 1):
        place = SpaceStationFactory(name=f"Ring {uex_id}")
        TerminalFactory(uex_id=uex_id, name=name, nickname="Twin", space_station=place)
    with pytest.raises(AmbiguousNameError) as refusal:
        location("twin")
    assert "Desk (terminal:1) in Ring 1\n  Smelter (terminal:2) in Ring 2" in str(refusal.value)


def test_a_whole_name_beats_another_rows_code():
    CommodityFactory(name="Opaline Moss", code="OPAL")
    CommodityFactory(name="Opal", code="OPL")
    assert resolve("opal", [Commodity], "commodity").name == "Opal"


def test_an_exact_word_beats_the_starts_of_words_and_typos():
    TerminalFactory(name="Candles - KES-L2")
    for name in ("A2 Heron", "C2 Heron"):
        VehicleFactory(name=name, name_full=f"Corvid {name}")
    assert found("c2")[0] == resolve("c2", [Vehicle], "ship").name == "C2 Heron"
    with pytest.raises(AmbiguousNameError, match="2 matches"):
        resolve("heron", [Vehicle], "ship")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("cutty grey", "Cutlass Grey"),
        ("Cutty gr", "Cutlass Grey"),
        ("cat", "Caterpillar"),
        ("caterp", "Caterpillar"),
        ("cat gala", "Caterpillar Gala Edition"),
        ("connie", "Connie"),
    ],
)
def test_slang_and_short_names_mean_the_plain_ship_unless_one_is_so_called(typed, name):
    for each in ("Cutlass Grey", "Caterpillar", "Constellation"):
        VehicleFactory(name=each)
        VehicleFactory(name=f"{each} Gala Edition")
    for each in ("Cutlass Teal", "Catamaran", "Connie"):
        VehicleFactory(name=each)
    assert resolve(typed, [Vehicle], "ship").name == name
    with pytest.raises(AmbiguousNameError, match="3 matches"):
        resolve("cutty", [Vehicle], "ship")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("vesper 2", "Vesper II"),
        ("vesper6", "Vesper VI"),
        ("vesper 6 l2", "Vesper VI Lagrange Point 2"),
        ("vesper 2 l6", "Vesper II Lagrange Point 6"),
        ("vesper 3", "Tallow"),
        ("Vesper III", "Tallow"),
    ],
)
def test_a_planet_is_found_by_its_number(typed, name):
    tallow = OrbitFactory(name="Tallow", star_system__name="Vesper")
    Planet.objects.create(uex_id=1, name="Tallow", name_origin="Vesper III", orbit=tallow)
    for each in ("II", "VI", "VI Lagrange Point 2", "II Lagrange Point 6"):
        OrbitFactory(name=f"Vesper {each}", star_system=tallow.star_system)
    assert (location(typed).kind, location(typed).name) == ("orbit", name)
    with pytest.raises(NoMatchError):
        location("vesper 9")


@pytest.mark.parametrize("typed", ["wherry mk2", "wherry mk 2", "wherry mark ii", "k4 mkii"])
def test_a_ship_is_found_by_its_mark(typed):
    for name in ("K4 Wherry Mk I", "K4 Wherry Mk II", "K4-R Wherry Scout Mk II"):
        VehicleFactory(name=name)
    assert resolve(typed, [Vehicle], "ship").name == "K4 Wherry Mk II"


def test_an_unknown_short_name_is_asked_about():
    VehicleFactory(name="VOLE", name_full="Acme VOLE")
    with pytest.raises(NoMatchError, match=r"No ship matches “Acme VOTH”\. Did you mean VOLE"):
        resolve("Acme VOTH", [Vehicle], "ship")


def test_a_name_in_the_singular_means_the_good_and_not_those_that_begin_with_it():
    for name in ("Roof Tile Rubble", "Roof Tile Shards", "Roof Tiles"):
        CommodityFactory(name=name)
    assert resolve("roof tile", [Commodity], "commodity").name == "Roof Tiles"


def test_a_misspelt_commodity_beats_an_item_that_mentions_it_but_not_one_so_called():
    CommodityFactory(name="Verdainium")
    Item.objects.create(uex_id=1, name="'Verdanium' Flask")
    Item.objects.create(uex_id=2, name="Verdainum")
    assert found("verdanium")[0] == "Verdainium"
    assert found("verdainum")[0] == "Verdainum"


def test_a_gateway_with_a_namesake_in_another_system_is_asked_about():
    here, there = (OrbitFactory(name=f"Vesper Gateway ({name} system)") for name in ("Ash", "Elm"))
    station = SpaceStationFactory(name="Vesper Gateway", orbit=here)
    with pytest.raises(AmbiguousNameError) as refusal:
        location("vesper gateway")
    assert [row.id for row in refusal.value.found] == [station.pk, there.pk]
    for row, spelling in spellings_of(refusal.value.found, LOCATIONS.values()).items():
        assert location(spelling) is row
    assert resolve("vesper gateway", [SpaceStation], "station").id == station.pk
    there.delete()
    assert location("vesper gateway").id == station.pk


def test_every_suggestion_resolves_to_itself(sample):
    for name in ("Sunsteel", "Salt, Coarse", "commodity:1", "???"):
        CommodityFactory(name=name, code="X")
    for tables in (LOCATIONS.values(), GOODS.values()):
        rows = [hit.row for typed in "aeiox" for hit in search(typed, tables)]
        assert len(rows) > 50
        for row, spelling in spellings_of(rows, tables).items():
            assert resolve(spelling, tables, "row").id == row.id, spelling


def test_the_search_puts_whole_names_first_and_follows_a_sync(sample):
    assert found("sunsteel")[:2] == ["Sunsteel", "Sunsteel (Ore)"]
    assert found("Zanzibar") == []
    Mapping.objects.create(step_name="cities-sync", uex_id=3, key="name", value="Zanzibar")
    tasks.sync()
    assert found("zanzibr") == ["Zanzibar"]


@pytest.mark.parametrize("typed", ["refuel", "Refuelling", "has_refuel", "fuel", "refueling "])
def test_a_facility_goes_by_everyday_names(typed):
    assert facility_named(typed) == "has_refuel"


def test_an_unclear_facility_lists_those_that_it_could_be():
    with pytest.raises(ValueError, match="could be any of refinery, refuel"):
        facility_named("ref")


def test_every_real_name_resolves_to_itself_or_lists_rows_that_differ(recorded):
    asked = [(LOCATIONS.values(), LOCATIONS[kind], {"is_available_live": True}) for kind in PLACES]
    for tables, model, live in [*asked, ([Commodity], Commodity, {}), ([Vehicle], Vehicle, {})]:
        for row in model.objects.browsable().filter(**live):
            for name in filter(None, {row.name, getattr(row, "nickname", None)}):
                try:
                    meant = resolve(name, tables, "row")
                except AmbiguousNameError as error:
                    listed = str(error).splitlines()[1:]
                    assert any(f":{row.uex_id})" in line for line in listed), name
                    assert not any("(terminal:" in line for line in listed), name
                else:
                    assert meant.id == row.pk, (name, meant.name, meant.reference)


@pytest.fixture
def components():
    ids = count(1)
    for category, names in {
        "Quantum Drives": ["Strider", "Strider Pro", "ZK-1"],
        "Shield Generators": ["Bastion", "Strider"],
        "Attachments": ["K9-AR Magazine (30 cap)", "K9-AR Battery", "Bastion Shield Decal"],
    }.items():
        row = Category.objects.create(uex_id=next(ids), name=category)
        for name in names:
            Item.objects.create(uex_id=next(ids), name=name, category=row)


def test_an_item_is_found_with_its_kind_or_in_the_plural(components):
    def item(typed):
        row = Item.objects.get(id=resolve(typed, GOODS.values(), "good").id)
        return row.name, row.category.name

    for typed in ("strider quantum drive", "Strider QD", "quantum drives strider", "stirder drive"):
        assert item(typed) == ("Strider", "Quantum Drives")
    assert item("strider shields") == ("Strider", "Shield Generators")
    assert item("k9 mags")[0] == "K9-AR Magazine (30 cap)"
    assert item("k9 batteries")[0] == "K9-AR Battery"
    assert item("bastion shield")[0] == "Bastion Shield Decal"  # A name as typed comes first.
    assert found("zk-1 quantum drive") == ["ZK-1"]


def test_a_kind_alone_or_the_wrong_kind_names_no_item(components):
    for typed in ("quantum drive", "1 quantum drive", "s1 quantum drive", "strider, quantum"):
        assert not search(typed, [Item])
    with pytest.raises(NoMatchError, match="Did you mean ZK-1"):
        resolve("zk-1 shield", [Item], "item")
