"""Cargo as people type it."""

from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from planner.fields import CargoField
from tests.support.factories import CommodityFactory

FIELD = CargoField(most=10_000)


@pytest.fixture(autouse=True)
def goods(db):
    codes = {"Scrap Resin": "SRN", "Roof Tiles": "TILE"}
    others = [
        "Oat 9",
        "Salt and Lime",
        "Shot",
        "Shot - Size 3",
        "Shot - Size 4",
        "Red Clay",
        "Blue Clay",
    ]
    for name in [*codes, *others]:
        CommodityFactory(name=name, code=codes.get(name))


def read(typed):
    return [(line.good.name, line.scu, line.paid) for line in FIELD.clean(typed)]


@pytest.mark.parametrize(
    "typed",
    ["SRN=120, TILE=300", "120 SRN and 300 TILE", "120 srn; 300 tile;", "120 srn 300 tile",
     "srn 120 tile 300", "srn=120 tile=300", "srn=120,300 tile", "120 srn, and 300 tile",
     "120 SCU of scrap resin & 300 scu roof tiles", "120x srn + 300 x tile", "srn x120 tile: 300",
     "120 srn\n300 tile", "100 srn 300 tile 20 scrap resin", "- 120 scu srn\n- 300 tile",
     "* srn 120\n* tile 300", "1. srn 120\n2. tile 300", "1) 120 srn\n2) 300 tile",
     "\u2022 srn - 120\n\u2022 tile - 300"],
)  # fmt: skip
def test_goods_may_be_listed_in_many_ways(typed):
    assert read(typed) == [("Scrap Resin", 120, None), ("Roof Tiles", 300, None)]


@pytest.mark.parametrize(
    "typed",
    ["Oat 9=1,200", "oat 9 = 1 200", "oat 9 1,200", "Oat 9 1200 SCU", "1200 oat", "1.2k oat 9"],
)  # fmt: skip
def test_a_number_in_a_name_is_no_quantity(typed):
    assert read(typed) == [("Oat 9", 1200, None)]


def test_the_names_decide_where_a_line_ends():
    assert read("20 shot size 3 5 salt and lime") == [
        ("Shot - Size 3", 20, None),
        ("Salt and Lime", 5, None),
    ]
    assert read("20 shot 3 tile") == [("Shot", 20, None), ("Roof Tiles", 3, None)]


@pytest.mark.parametrize(
    "typed",
    ["SRN=120@9500", "120 SRN @ 9.5k", "120 srn at 9,500", "srn 120 at 9 500 aUEC/SCU",
     "120 srn for 9.5k each", "120 srn bought for 1.14m in total", "srn=60@9k srn=60@10k"],
)  # fmt: skip
def test_a_line_may_say_what_was_paid(typed):
    assert read(f"{typed} and 300 tile") == [("Scrap Resin", 120, 9500), ("Roof Tiles", 300, None)]


@pytest.mark.parametrize("typed", ["srn=0.8", "srn=0,8", "srn .8", "srn=80cscu", "80 cSCU of srn"])
def test_a_quantity_may_be_a_fraction(typed):
    assert read(typed) == [("Scrap Resin", Decimal("0.8"), None)]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("120 srn for 9k", "could be for each SCU or for all. Write “9k each” or “9k total”"),
        ("120 srn at 9.500", "for thousands or for a fraction"),
        ("srn=60@9k, srn=60", "Scrap Resin is given both with and without a price"),
        ("120 srn and tile", "“tile” is not a good and its SCU"),
        ("oat 9", "“oat 9” is not a good and its SCU"),
        ("srn=20@", "is not a good and its SCU"),
        ("srn 20 zzz 30", "No commodity matches “zzz”"),
        ("20 oat 9 oat 9", "could be “oat.*” or “oat"),
        ("srn=-5", "must be from 0.01 to 10,000"),
        ("srn=0.805", "smallest step is 0.01 SCU"),
        (";", "from 1 to 20 goods"),
        ("srn 1 " * 101, "over 100 numbers"),
    ],
)
def test_other_cargo_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ValidationError, match=cause):
        read(typed)


def test_choosing_for_an_unclear_name_keeps_the_rest():
    typed = "2 red clay  and 5 clay at 70; srn=1"
    with pytest.raises(ValidationError) as refusal:
        read(typed)
    [unclear] = refusal.value.error_list
    assert [choice.value for choice in FIELD.choices_for(unclear, typed)] == [
        f"2 red clay and 5 {name} at 70; srn=1" for name in ("Red Clay", "Blue Clay")
    ]


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("roo", ["Roof Tiles="]),
        ("srn=20; roo", ["srn=20; Roof Tiles="]),
        ("120 srn and 300 roo", ["120 srn and 300 Roof Tiles"]),
        ("srn=2", []),
        ("srn 20 at", []),
    ],
)
def test_only_the_last_name_is_completed(typed, values):
    assert [each.value for each in FIELD.suggestions(typed)] == values
