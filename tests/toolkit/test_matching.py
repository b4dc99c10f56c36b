import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkit.matching import EXACT, NameIndex, words_of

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
        ("tin " * 100, []),
    ],
)
def test_names_as_people_type_them(typed, expected):
    assert INDEX.meant_by(typed) == expected


def test_a_name_beats_a_nickname_which_beats_the_start_of_a_word():
    index = NameIndex([(1, ["Desk", "Lark"]), (2, ["Larkspur", None]), (3, ["lark", "Deck"])])
    scores = [(thing, score == EXACT) for thing, score in index.matches("Lark")]
    assert scores == [(3, True), (1, False), (2, False)]


@given(st.lists(st.text(max_size=20).filter(words_of), min_size=1, max_size=5))
def test_any_name_finds_itself(names):
    index = NameIndex((position, [name]) for position, name in enumerate(names))
    assert index.matches(names[0])[0] == (0, EXACT)
