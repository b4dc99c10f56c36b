"""Names and amounts as people type them."""

from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from planner.forms import TradeForm
from planner.names import find_goods, find_location
from tests.support.factories import SpaceStationFactory, TerminalFactory, VehicleFactory

budget = TradeForm.base_fields["budget"].clean


@pytest.mark.parametrize(
    "typed",
    ["250000", "250,000", " 250K ", "0.25m", ".25M", "0,25m", "250 000", "250\u202f000", "250'000",
     "250_000", "250,000.00", "250.000,00", "250k aUEC", "250000uec", "0.250m"],
)  # fmt: skip
def test_a_budget_may_be_typed_in_many_ways(typed):
    assert budget(typed) == 250_000


def test_dots_that_can_only_mean_one_thing_are_read():
    assert [budget("1.000.000"), budget("1234.567")] == [10**6, Decimal("1234.567")]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("250.000", "could mark thousands or a fraction. Write 250,000 or 250.0000"),
        ("1.500m", "could mark thousands"),
        ("25,00,0", "not a number"),
        ("lots", "not a number"),
        ("nan", "not a number"),
        ("5kk", "not a number"),
        (".", "not a number"),
        ("-5", "must be from 0 to"),
        ("1001b", "must be from 0 to 1,000,000,000,000"),
        ("9" * 5000, "at most 255 characters"),
        (" ", "required"),
    ],
)
def test_any_other_budget_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ValidationError, match=cause):
        budget(typed)


@pytest.mark.parametrize(
    ("typed", "kind", "uex_id"),
    [
        ("PORT  larkspur", "city", 1),
        ("prot larkspur", "city", 1),
        ("wayfarers rest", "space_station", 7),
        ("highport", "space_station", 1),
        ("Tidewater", "orbit", 3),
        ("tidewatr", "orbit", 3),
        ("Halcyon", "star_system", 1),
        ("grand exch", "terminal", 1),
        ("terminal:2", "terminal", 2),
        ("Space Station: 2", "space_station", 2),
        ("Any name (at all) (station:3)", "space_station", 3),
    ],
)
def test_a_location_is_found(sample, typed, kind, uex_id):
    found = find_location(typed)
    assert (found.kind, found.uex_id) == (kind, uex_id)


@pytest.mark.parametrize("typed", ["terminal:9999", "zzzzzz", "?"])
def test_no_match_says_so(sample, typed):
    with pytest.raises(ValidationError, match="No place or terminal matches"):
        find_location(typed)


@pytest.mark.parametrize("at_one_station", [False, True])
def test_two_terminals_with_one_nickname_are_both_listed(db, at_one_station):
    station = SpaceStationFactory(name="ARC-L1 Wide Field", nickname="ARC-L1")
    for uex_id, name in enumerate(["Admin", "Refinery"], 1):
        parent = station if at_one_station else None
        TerminalFactory(uex_id=uex_id, name=name, nickname="ARC-L1", space_station=parent)
    with pytest.raises(ValidationError) as refusal:
        find_location("arc-l1")
    assert "Admin (terminal:1)\n  Refinery (terminal:2)" in refusal.value.message


def test_a_ship_is_found_by_its_own_words_and_listed_when_they_are_shared(db):
    for name in ("A2 Heron", "C2 Heron"):
        VehicleFactory(name=name, name_full=f"Corvid {name}")
    ship = find_goods("c2", "vehicle")
    assert ship.name == find_goods(f"ship:{ship.uex_id}", "vehicle").name == "C2 Heron"
    with pytest.raises(ValidationError, match="2 matches"):
        find_goods("heron", "vehicle")
