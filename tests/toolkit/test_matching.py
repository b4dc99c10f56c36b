"""Matching names as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkit.matching import EXACT, GUESS, TYPO, NameIndex, standard_words, words_of

NAMES = [
    "Tin",
    "Tinsel Belt",
    "Ton",
    "HAL-L1 Café",
    "HAL-L2",
    "Widow's Ember",
    "Dock 18",
    "Dock 19",
]
INDEX = NameIndex((name, [name]) for name in NAMES)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("  TIN ", ["Tin", "Tinsel Belt"]),
        ("belt tins", ["Tinsel Belt"]),
        ("tinselbelt", ["Tinsel Belt"]),
        ("tinsle", ["Tinsel Belt"]),
        ("hall1 cafe", ["HAL-L1 Café"]),
        ("widows", ["Widow's Ember"]),
        ("widow\N{RIGHT SINGLE QUOTATION MARK}s embre", ["Widow's Ember"]),
        ("dock18", ["Dock 18"]),
        ("zebra", []),
        ("--", []),
        ("( and •", []),
        ("tin " * 100, []),
    ],
)
def test_names_as_people_type_them(typed, expected):
    assert INDEX.meant_by(typed) == expected


def test_a_name_beats_a_nickname_which_beats_the_start_of_a_word():
    index = NameIndex([(1, ["Desk", "Lark"]), (2, ["Larkspur", None]), (3, ["lark", "Deck"])])
    scores = [(thing, score == EXACT) for thing, score in index.matches("Lark")]
    assert scores == [(3, True), (1, False), (2, False)]


@pytest.mark.parametrize(
    ("spellings", "standard"),
    [
        (["Skiff Mk II", "skiff mk2", "skiff mkii", "Skiff Mark II", "skiff mk. 2"], "skiff mk 2"),
        (["Vesper XIV", "vesper-14", "Vesper 014"], "vesper 14"),
        (["Hale & Sons", "hale and sons"], "hale sons"),
        (["X1 Barge C"], "x 1 barge c"),
        (["Vi Market"], "vi market"),
    ],
)
def test_all_ways_to_write_a_number_have_one_standard_form(spellings, standard):
    assert {" ".join(standard_words(each)) for each in spellings} == {standard}


SHIPS = ["Vole", "Barge C", "Trawler", "K-21 Otter", "Pike XII Cannon", "Patch Town"]
FLEET = NameIndex((name, [name, f"Acme {name}"]) for name in SHIPS)


@pytest.mark.parametrize(
    "typed",
    ["volt", "acme vote", "Acme VOTH", "acmevoth", "barge f", "trawler xl", "k22 otter",
     "pike vii cannon", "pike 13 cannon"],
)  # fmt: skip
def test_what_may_be_another_name_is_only_a_guess(typed):
    assert FLEET.matches(typed)[0].grade == GUESS


@pytest.mark.parametrize(
    "typed", ["voel", "voole", "acme vloe", "brage c", "trawlor", "k21 ottre", "patch toen"]
)
def test_a_slip_of_the_fingers_is_a_typo(typed):
    assert FLEET.matches(typed)[0].grade >= TYPO


@given(st.lists(st.text(max_size=20).filter(words_of), min_size=1, max_size=5))
def test_any_name_finds_itself(names):
    index = NameIndex((position, [name]) for position, name in enumerate(names))
    assert index.matches(names[0])[0] == (0, EXACT)


def test_an_unknown_code_is_not_pieced_together_from_the_starts_of_words():
    index = NameIndex((name, [name]) for name in ["Landing - Halcyon Pit 061", "HAL-L12"])
    assert [match.grade for match in index.matches("hal l6")] == [GUESS]
    assert index.meant_by("hal l1") == ["HAL-L12"]


# A number that is part of a code, as in "K9B" or "HAL-L4", means only that code.
CODED = ["Acme K9B Comet", "Ore Processing - HAL-L4", "Pyre IV"]
CODES = NameIndex((name, [name]) for name in CODED)


def test_another_letter_in_a_code_is_only_a_guess():
    assert [match.grade for match in CODES.matches("k9a comet")] == [GUESS]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Pro IV", None),
        ("pre 4", "Pyre IV"),
        ("k9 comet", "Acme K9B Comet"),
        ("comet k9b", "Acme K9B Comet"),
        ("hal 4", "Ore Processing - HAL-L4"),
        ("proc l4", "Ore Processing - HAL-L4"),
    ],
)
def test_a_code_is_found_by_its_own_parts(typed, meant):
    sure = [match.thing for match in CODES.matches(typed, enough=1) if match.grade >= TYPO]
    assert next(iter(sure), None) == meant
