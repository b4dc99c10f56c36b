"""Finding things by a name as people type it: in any case or spacing, in part, or with typos."""

import re
import sys
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf
from typing import Generic, NamedTuple, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

Thing = TypeVar("Thing")

LONGEST_QUERY = 255  # No name is longer, so a longer query matches nothing.
WORD = re.compile(r"[^\W\d_]+|\d+")
UNSPOKEN = re.compile("['\u2019\u0300-\u036f]")  # Apostrophes and accents.
LAST_LETTER = chr(sys.maxunicode)
DIGIT = re.compile(r"\d")
PLURAL_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|(?:(?<=x)|(?<=[cs]h))es|(?<!s)s)\b")
SHORT_NAME = 4  # Up to this many letters, a name with one letter changed is often another name.

ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
# These stop at 39, since an L, C, D or M in a name is nearly always a letter.
ROMAN_NUMERALS = {"x" * (n // 10) + ROMAN_UNITS[n % 10]: str(n) for n in range(1, 40)}
MARK = re.compile(r"\b(?:mark|mk)\W*(?=(?:[ivx]+|\d+)\b)")
# A numeral is a word of its own and never the first, so "X1" and "Xi Station" have none.
NUMERAL = re.compile(r"(?<=\W)(?:[ivx]+|0\d+)\b")

# The grades of a match. What was typed is:
EXACT = 100  # the whole name
NICKNAME = 90  # all of another name that it goes by
CODE = 80  # its whole code
PHRASE = 70  # whole words of a name, in order
WORDS = 60  # the starts of its words
PART = 50  # any part of it
MISSPELT = 40  # all of it, with a typo
TYPO = 30  # words of it, with typos
GUESS = 20  # close to it, but as likely to be a name that is not known


class Match(NamedTuple, Generic[Thing]):
    thing: Thing
    score: float  # Its grade, and up to 9 more by how much of the name was typed.

    @property
    def grade(self) -> int:
        return int(self.score) // 10 * 10


def folded(text: str) -> str:
    """Return the text in lower case, without accents or apostrophes."""
    return UNSPOKEN.sub("", unicodedata.normalize("NFKD", text)).casefold()


def words_of(text: str) -> list[str]:
    return WORD.findall(folded(text))


def standardized(text: str) -> str:
    """Return folded text in one form for all the ways to write a number or "and".

    "mark ii" gives "mk 2", "area 04" gives "area 4", and "and" is dropped, as "&" is.
    """
    if "mk" in text or "mark" in text:  # This is several times quicker than the pattern.
        text = MARK.sub("mk ", text)
    return NUMERAL.sub(in_digits, text.strip().replace(" and ", " "))


def in_digits(numeral: re.Match[str]) -> str:
    return ROMAN_NUMERALS.get(numeral[0]) or numeral[0].lstrip("0") or "0"


def standard_words(text: str) -> list[str]:
    return WORD.findall(standardized(folded(text)))


def squeezed(text: str) -> str:
    """Return the text without case, spaces or punctuation."""
    return "".join(words_of(text))


def spellings_in(names_of_each: list[Sequence[str | None]]) -> tuple[list[int], list[str]]:
    """Return every folded spelling of some things' names, and before that whose each one is.

    The list starts with each thing's own name, in order. Other names and standard forms follow.
    """
    spellings = [folded(names[0] or "") for names in names_of_each]
    owners = list(range(len(spellings)))
    for owner, names in enumerate(names_of_each):
        for name in names[1:]:
            if name and name != names[0]:
                owners.append(owner)
                spellings.append(folded(name))
    for at, standard in enumerate(list(map(standardized, spellings))):
        if standard != spellings[at]:
            owners.append(owners[at])
            spellings.append(standard)
    return owners, spellings


def plurals_of(word: str) -> list[str]:
    """Return what the word's English plural may be."""
    return [f"{word}s", f"{word.removesuffix('y')}ies"] if len(word) > 2 else []


def singular(text: str) -> str:
    """Return the text in lower case, with each word that looks like a plural in the singular."""
    return PLURAL_ENDING.sub(lambda ending: "y" * (ending[0] == "ies"), text.lower())


def misspellings(typed: str, spellings: list[str]) -> dict[int, int]:
    """Return, by position, the typos in each spelling that has one, or two if `typed` is long."""
    typos = 0 if typed.isdigit() else min(len(typed) // 4, 2)
    found = process.extract(typed, spellings, scorer=OSA.distance, score_cutoff=typos, limit=None)
    return {position: int(distance) for _, distance, position in found}


def differing_parts(typed: str, name: list[str]) -> tuple[str, str]:
    """Return the typed text and a name, both squeezed, less the words they share at either end."""
    words = list(name)
    while len(words) > 1 and typed.startswith(words[0]):
        typed = typed.removeprefix(words.pop(0))
    while len(words) > 1 and typed.endswith(words[-1]):
        typed = typed.removesuffix(words.pop())
    return typed, "".join(words)


def has_other_code(name: list[str], typed: list[str]) -> bool:
    """Return whether a typed number is found in the name only as a part of some other code.

    "F8A" is not "Anvil F8C", and the 4 of "Pro 4" is not that of "Processing ARC-L4". Nor is "L6"
    a word that starts with L and a number that starts with 6, as in "Landing Area 61".
    """

    def is_other_code(at: int, letter: str) -> bool:
        place, before, _, after = ["", "", *name, ""][at : at + 4]
        if is_letter(letter) and is_letter(after) and letter != after:
            return True
        is_place_typed = any(place.startswith(word) for word in typed)
        return bool(place) and is_letter(before) and before not in typed and not is_place_typed

    for preceding, number, following in zip(["", *typed], typed, [*typed[1:], ""], strict=False):
        found = [at for at, word in enumerate(name) if word == number and word.isdigit()]
        if number.isdigit() and not found and is_letter(preceding) and preceding not in name:
            return True
        if found and all(is_other_code(at, following) for at in found):
            return True
    return False


def is_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()


class NameIndex(Generic[Thing]):
    """An index finds things by any of their names, and by their codes."""

    def __init__(
        self,
        named: Iterable[tuple[Thing, Sequence[str | None]]],
        codes: Iterable[str | None] = (),
    ) -> None:
        """Index things, each given with its own name first. `codes` are in the same order."""
        named = list(named)
        self._things = [thing for thing, _ in named]
        owners, spellings = spellings_in([names for _, names in named])
        # These three have an entry for each spelling. The things' own names come first.
        self._owners = owners
        self._names: list[str] = []
        self._phrases: list[str] = []
        # These two give positions in those lists.
        self._names_with: dict[str, list[int]] = defaultdict(list)
        self._names_spelt: dict[str, list[int]] = defaultdict(list)
        for position, words in enumerate(map(WORD.findall, spellings)):
            for word in words:
                self._names_with[word].append(position)
            self._names.append(whole := "".join(words))
            self._names_spelt[whole].append(position)
            self._phrases.append(f" {' '.join(words)} ")
        self._words = sorted(self._names_with)
        self._owners_of_code: dict[str, list[int]] = defaultdict(list)
        for owner, code in enumerate(codes):
            if code:
                self._owners_of_code[squeezed(code)].append(owner)

    def namesakes(self, name: str) -> list[Thing]:
        """Return the things whose own name this is."""
        return [self._things[owner] for owner in self._owners_named(squeezed(name))]

    def matches(self, typed: str, enough: float = inf) -> list[Match[Thing]]:
        """Return the matches, best first. Once `enough` match, worse grades are left out."""
        words = words_of(typed) if len(typed) <= LONGEST_QUERY else []
        if not words:
            return []
        standard = standard_words(typed) or words  # The standard form of "& and &" has none.
        found = self._whole_matches("".join(words))
        # Typos are looked for only in the standard form, where "VII" is no slip for "XII".
        found += self._partial_matches(words, enough, with_typos=standard == words)
        if standard != words:
            found = found or self._partial_matches(standard, enough, with_typos=True)
            wholes = self._whole_matches("".join(standard))
            found += [(owner, min(grade, NICKNAME)) for owner, grade in wholes]
        scores: dict[int, float] = {}
        for owner, score in found:
            scores[owner] = max(score, scores.get(owner, 0))
        best_first = sorted(scores, key=lambda owner: (-scores[owner], owner))
        return [Match(self._things[owner], scores[owner]) for owner in best_first]

    def meant_by(self, typed: str) -> list[Thing]:
        """Return the things that match as typed or, if none does, those that match with typos."""
        matches = self.matches(typed)
        as_typed = [match for match in matches if match.score >= PART]
        return [match.thing for match in as_typed or matches]

    def _owners_named(self, whole: str) -> list[int]:
        """Return the positions of the things whose own name, squeezed, this is."""
        return [at for at in self._names_spelt.get(whole, ()) if at < len(self._things)]

    def _whole_matches(self, whole: str) -> list[tuple[int, float]]:
        """Return the position and the grade of each thing that this is a whole name or code of."""
        in_plural = (owner for each in plurals_of(whole) for owner in self._owners_named(each))
        return [
            *((owner, EXACT) for owner in self._owners_named(whole)),
            *((self._owners[at], NICKNAME) for at in self._names_spelt.get(whole, ())),
            *((owner, CODE) for owner in (*self._owners_of_code.get(whole, ()), *in_plural)),
        ]

    def _partial_matches(
        self, words: list[str], enough: float, *, with_typos: bool
    ) -> list[tuple[int, float]]:
        """Return a thing's position and a score for each name that the words match in part."""
        whole = "".join(words)
        return [
            (self._owners[at], grade + 9 * min(len(whole) / len(self._names[at]), 1))
            for at, grade in self._grades(words, enough, with_typos=with_typos).items()
        ]

    def _grades(self, words: list[str], enough: float, *, with_typos: bool) -> dict[int, int]:
        """Return each matching name's grade by its position, best grades first until enough."""
        known, whole, phrase = self._words, "".join(words), f" {' '.join(words)} "

        def is_enough() -> bool:
            return len({self._owners[position] for position in grades}) >= enough

        begun = {
            word: self._having(
                known[bisect_left(known, word) : bisect_left(known, word + LAST_LETTER)]
            )
            for word in words
        }
        having_all = set.intersection(*begun.values())
        doubtful: set[int] = set()
        if DIGIT.search(whole):
            loose = (at for at in having_all if phrase not in self._phrases[at])
            doubtful = {at for at in loose if has_other_code(self._phrases[at].split(), words)}
        grades = {
            position: PHRASE if phrase in self._phrases[position] else WORDS
            for position in having_all - doubtful
        }
        if is_enough():
            return grades
        grades = {at: PART for at, name in enumerate(self._names) if whole in name} | grades
        if is_enough() or not with_typos:
            return grades
        return self._grades_with_typos(begun, whole) | dict.fromkeys(doubtful, GUESS) | grades

    def _grades_with_typos(self, begun: dict[str, set[int]], whole: str) -> dict[int, int]:
        """Grade the names that need a typo. `begun` has the names that each typed word begins."""
        close, mistyped = [], []
        for word, positions in begun.items():
            near = [self._words[at] for at in misspellings(word, self._words)]
            meant = [each for each in near if self._is_typo(word, each, whole)]
            close.append(positions | self._having(near))
            mistyped.append(positions | self._having(meant))
        grades = dict.fromkeys(set.intersection(*close), GUESS)
        grades |= dict.fromkeys(set.intersection(*mistyped), TYPO)
        typos = misspellings(whole, self._names)
        fewest = min(typos.values(), default=0)
        for at in (at for at in typos if typos[at] == fewest):
            is_typo = self._is_typo(*differing_parts(whole, self._phrases[at].split()), whole)
            grades[at] = MISSPELT if is_typo else grades.get(at, GUESS)
        return grades

    def _is_typo(self, typed: str, meant: str, whole: str) -> bool:
        """Return whether `typed`, a part of `whole`, is a slip for `meant` and not another name.

        Numbers and suffixes tell names apart, as in "Area 18" and "Hull C", so they must be right.
        """
        if len(meant) <= 2 or DIGIT.findall(typed) != DIGIT.findall(meant):
            return False
        has_suffix = typed.startswith(meant) and len(typed) > len(meant) + 1
        if has_suffix or OSA.distance(typed, meant) > (1 if len(typed) < 8 else 2):
            return False
        is_short_name = len(typed) <= SHORT_NAME and (typed == whole or self.namesakes(meant))
        # In a short name, letters may be swapped, left out or doubled. A new one makes a new name.
        return not is_short_name or set(typed) <= set(meant)

    def _having(self, words: Iterable[str]) -> set[int]:
        return {position for word in words for position in self._names_with[word]}
