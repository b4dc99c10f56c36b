"""The route question and the nearest question."""

import pytest
from django.core.management import CommandError

from catalog.models import (
    ItemPrice,
    JumpPoint,
    Orbit,
    OrbitDistance,
    RawCommodityPrice,
    SpaceStation,
    Terminal,
    VehiclePurchasePrice,
)
from etl.steps import step_named
from etl.sync import service
from etl.uex.folder import FolderSource
from planner.solver.units import PARTS
from planner.travel import current_star_map
from tests.support.factories import OrbitFactory, SpaceStationFactory, TerminalFactory


def test_a_route_takes_real_and_synthetic_jumps(sample, ask):
    route = ask("plan_route", "Clinker Pit", "Port Larkspur")
    kinds = ["flight", "synthetic_jump", "flight", "jump", "flight"]
    assert [leg["kind"] for leg in route["legs"]] == kinds
    assert (route["distance_gm"], sum(leg["distance_gm"] for leg in route["legs"])) == (156, 158)
    assert "do not quite add up" in route["note"]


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
    note = ask("nearest", "Mill", "--commodity", "yeast")["note"]
    assert note == "No terminal is known to have Yeast in stock. Offers left out: 1 sold out."
    answer = ask("nearest", "Mill", "--sell", "flur", "--pad", "xl", "--known-pads")
    assert (answer["good"], answer["places"]) == ("Flour", [])
    assert "pad of size XL" in answer["note"]
    with pytest.raises(CommandError, match=r"not one of .* refuel"):
        ask("nearest", "Mill", "--facility", "sauna")


def test_nearest_ranks_by_estimate_and_rules_out_only_pads_known_to_be_small(sample, ask):
    places = ask("nearest", "Lambkin Orchards", "--pad", "s", "--top", 100)["places"]
    lengths = [place["distance_gm"] or place["estimated_gm"] or 0 for place in places]
    assert lengths == sorted(lengths)
    assert any(place["estimated_gm"] for place in places)
    places = ask("nearest", "Lambkin Orchards", "--pad", "l", "--top", 100)["places"]
    assert {bool({"L", "XL"} & set(p["pads"])) for p in places if p["pads"]} == {True}
    assert not all(place["pads"] for place in places)


@pytest.mark.parametrize(
    ("option", "good", "table"),
    [
        ("--sell", "Sunsteel (Ore)", RawCommodityPrice),
        ("--commodity", "Parasol Shield", ItemPrice),
        ("--commodity", "Puffin", VehiclePurchasePrice),
    ],
)
def test_nearest_counts_every_kind_of_price(sample, ask, option, good, table):
    column = "price_sell" if option == "--sell" else "price_buy"
    places = ask("nearest", "Port Larkspur", option, good)["places"]
    assert places
    assert all(
        table.objects.filter(terminal__uex_id=p["uex_id"], **{column: p["price"]}) for p in places
    )


def test_a_place_that_is_not_live_is_marked(sample, ask, printed):
    SpaceStationFactory(
        name="Old Ring", orbit=Orbit.objects.get(name="Kiln"), is_available_live=False
    )
    route = ask("plan_route", "Port Larkspur", "old ring")
    assert not route["to"]["is_live"]
    assert route["note"].startswith("Old Ring is not in the live game.")
    assert "Old Ring [Cinderfall] (not live)" in printed("plan_route", "old ring", "Clinker Pit")


def test_every_real_report_is_the_distance(db, recording):
    steps = map(step_named, ["star_systems", "orbits", "jump_points", "orbits_distances"])
    service.sync(source=FolderSource(recording), steps=list(steps))
    assert OrbitDistance.objects.count() > 1000
    star_map = current_star_map()
    ends = "orbit_origin__uex_id", "orbit_destination__uex_id"
    for start, end, gm in OrbitDistance.objects.values_list(*ends, "distance_gm"):
        assert star_map.way(start, end).distance == gm * PARTS


@pytest.mark.parametrize(
    ("end", "heading"),
    [
        ("Hoarfrost", ": no route found"),
        ("Halcyon", ": no route found"),
        ("Clinker Pit", ": 156 Gm"),
    ],
)
def test_a_route_is_headed_by_its_length_or_says_that_there_is_none(
    sample, printed, admin_client, end, heading
):
    page = admin_client.get("/plan/route/", {"from": "Port Larkspur", "to": end})
    assert f"{heading}</h2>" in page.text
    assert printed("plan_route", "Port Larkspur", end).splitlines()[0].endswith(heading)
