import pytest
from django.core.management import CommandError

from catalog.models import JumpPoint, OrbitDistance, SpaceStation, Terminal
from etl.sync import service
from etl.uex.folder import FolderSource
from planner.charts import current_chart
from planner.solver.units import PARTS
from tests.support.factories import OrbitFactory, SpaceStationFactory, TerminalFactory


def test_a_route_takes_real_and_synthetic_jumps(sample, ask):
    route = ask("plan_route", "Clinker Pit", "Port Larkspur")
    kinds = ["flight", "synthetic_jump", "flight", "jump", "flight"]
    assert [leg["kind"] for leg in route["legs"]] == kinds
    assert route["distance_gm"] == sum(leg["distance_gm"] for leg in route["legs"]) > 0


def test_a_whole_system_is_reached_at_its_jump_point(sample, ask):
    route = ask("plan_route", "Port Larkspur", "system:2")
    assert route["legs"][-1]["to"]["name"] == "Halcyon Gateway (Gloaming system)"


@pytest.mark.parametrize(
    ("arguments", "note"),
    [
        (["Clinker Pit", "--avoid", "gloaming"], "No known way avoids Gloaming"),
        (["Clinker Pit", "--avoid", "winterglass", "--avoid", "cinderfall"], "is in Cinderfall"),
        (["Hoarfrost"], "No live jump point"),
        (["Halcyon"], "whole star system"),
        (["Wayfarer's Rest"], "length is unknown"),
    ],
)
def test_no_distance_comes_with_a_reason(sample, ask, arguments, note):
    route = ask("plan_route", "Port Larkspur", *arguments)
    assert route["distance_gm"] is None
    assert note in route["note"]


def test_a_jump_that_closes_is_not_taken(sample, ask):
    assert ask("plan_route", "Port Larkspur", "Clinker Pit")["legs"]
    for jump in JumpPoint.objects.all():
        jump.is_available_live = False
        jump.save()
    assert ask("plan_route", "Port Larkspur", "Clinker Pit", "--avoid", "system:5")["legs"] == []


def test_one_orbit_or_one_place_is_no_distance_and_nowhere_is_unknown(ask):
    orbit, adrift = OrbitFactory(), SpaceStationFactory(name="Adrift")
    for name in ("Mill", "Bakery"):
        TerminalFactory(name=name, orbit=orbit)
    TerminalFactory(name="Galley", space_station=adrift)
    assert ask("plan_route", "mill", "bakery")["distance_gm"] == 0
    assert ask("plan_route", "galley", "adrift")["distance_gm"] == 0
    assert ask("plan_route", "mill", "galley")["note"] == "UEX does not say where Galley is."


def test_nearest_lists_places_that_suit_with_unknown_distances_last(sample, ask):
    places = ask("nearest", "Lambkin Orchards", "--pad", "m", "--top", 100)["places"]
    distances = [place["distance_gm"] for place in places]
    known = sorted(gm for gm in distances if gm is not None)
    assert distances == [*known, *[None] * (len(places) - len(known))]
    assert 0 < len(known) < len(places)
    assert all({"M", "L", "XL"} & set(place["pads"]) for place in places)


def test_nearest_counts_the_facility_of_a_terminal(sample, ask):
    SpaceStation.objects.update(has_docking_port=False)
    Terminal.objects.update(has_docking_port=False)
    Terminal.objects.filter(name="Trade Desk - Last Lamp").update(has_docking_port=True)
    places = ask("nearest", "Clinker Pit", "--facility", "Docking Port")["places"]
    assert [p["name"] for p in places if p["kind"] == "space_station"] == ["Last Lamp"]


def test_nearest_keeps_out_of_what_lies_beyond_an_avoided_system(sample, ask):
    places = ask("nearest", "Port Larkspur", "--avoid", "Gloaming", "--top", 100)["places"]
    assert {place["system"] for place in places} == {"Halcyon"}


def test_nearest_finds_where_to_buy_and_to_sell(pair, ask):
    pair.good(100, 10, name="Flour")
    pair.good(name="Yeast", supply={"scu_buy": 0})
    for option, expected in (("--commodity", ("Mill", 100)), ("--sell", ("Bakery", 110))):
        places = ask("nearest", "Mill", option, "flur")["places"]
        assert [(place["name"], place["price"]) for place in places] == [expected]
    assert (
        ask("nearest", "Mill", "--commodity", "yeast")["note"] == "No terminal has Yeast in stock."
    )
    assert "pad of size XL" in ask("nearest", "Mill", "--sell", "flour", "--pad", "xl")["note"]
    with pytest.raises(CommandError, match=r"not one of .* refuel"):
        ask("nearest", "Mill", "--facility", "sauna")


def test_every_real_report_is_matched_or_beaten_leg_by_leg(db, recording):
    service.sync(source=FolderSource(recording))
    chart = current_chart()
    ends = "orbit_origin__uex_id", "orbit_destination__uex_id"
    for start, end, gm in OrbitDistance.objects.values_list(*ends, "distance_gm"):
        way = chart.way(start, end)
        assert sum(leg.distance or 0 for leg in way.legs) <= way.distance <= (gm + 1) * PARTS
