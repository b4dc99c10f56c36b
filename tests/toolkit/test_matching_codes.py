"""A number that is part of a code, as in "K9B" or "HAL-L4", means only that code."""

import pytest

from toolkit.matching import GUESS, TYPO, NameIndex

NAMES = ["Acme K9B Comet", "Ore Processing - HAL-L4", "Pyre IV"]
INDEX = NameIndex((name, [name]) for name in NAMES)


def test_another_letter_in_a_code_is_only_a_guess():
    assert [match.grade for match in INDEX.matches("k9a comet")] == [GUESS]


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
    sure = [match.thing for match in INDEX.matches(typed, enough=1) if match.grade >= TYPO]
    assert next(iter(sure), None) == meant
