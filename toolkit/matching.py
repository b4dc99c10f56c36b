"""Finding things by a name as people type it: in any case or spacing, in part, or with typos."""

import re
import sys
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from math import inf
from typing import Generic, NamedTuple, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

Thing = TypeVar("Thing")

LONGEST_QUERY = 255  # No name is longer, so a longer query matches nothing.
WORD = re.compile(r"[^\W\d_]+|\d+")
UNSPOKEN = re.compile("['\u2019\u0300-\u036f]")  # Apostrophes and accents.
LAST_LETTER = chr(sys.maxunicode)

# The grades of a match. What was typed is:
EXACT = 100  # the whole name
NICKNAME = 90  # all of another name that it goes by
CODE = 80  # its whole code
PHRASE = 70  # whole words of a name, in order
WORDS = 60  # the starts of its words
PART = 50  # any part of it
MISSPELT = 40  # all of it, with a typo
TYPO = 30  # words of it, with typos


class Match(NamedTuple, Generic[Thing]):
    thing: Thing
    score: float  # Its grade, and up to 9 more by how much of the name was typed.

    @property
    def grade(self) -> int:
        return int(self.score) // 10 * 10


def words_of(text: str) -> list[str]:
    return WORD.findall(UNSPOKEN.sub("", unicodedata.normalize("NFKD", text)).casefold())


def squeezed(text: str) -> str:
    """Without case, spaces or punctuation."""
    return "".join(words_of(text))


def misspellings(typed: str, spellings: list[str]) -> list[int]:
    """The positions of those within a typo of it, or two if it is long."""
    typos = 0 if typed.isdigit() else min(len(typed) // 4, 2)
    found = process.extract(typed, spellings, scorer=OSA.distance, score_cutoff=typos, limit=None)
    return [position for _, _, position in found]


class NameIndex(Generic[Thing]):
    """Things, each with the names that it goes by, its own first. Add all before asking."""

    def __init__(self, named: Iterable[tuple[Thing, Iterable[str | None]]] = ()) -> None:
        self._things: list[Thing] = []
        self._wholes: dict[str, list[tuple[int, int]]] = defaultdict(list)  # Owners and grades.
        # These three have an entry for each name.
        self._names: list[str] = []
        self._phrases: list[str] = []
        self._owners: list[int] = []
        self._names_with: dict[str, list[int]] = defaultdict(list)  # By word.
        for thing, names in named:
            self.add(thing, names)

    def add(self, thing: Thing, names: Iterable[str | None], code: str | None = None) -> None:
        owner = len(self._things)
        self._things.append(thing)
        for position, name in enumerate(dict.fromkeys(filter(None, names))):
            words = words_of(name)
            for word in words:
                self._names_with[word].append(len(self._names))
            self._names.append("".join(words))
            self._phrases.append(f" {' '.join(words)} ")
            self._owners.append(owner)
            self._wholes[self._names[-1]].append((owner, NICKNAME if position else EXACT))
        if code:
            self._wholes[squeezed(code)].append((owner, CODE))

    def namesakes(self, name: str) -> list[Thing]:
        """Those whose own name this is."""
        wholes = self._wholes.get(squeezed(name), [])
        return [self._things[owner] for owner, grade in wholes if grade == EXACT]

    def matches(self, typed: str, enough: float = inf) -> list[Match[Thing]]:
        """Best first, and equals in the order given. Past `enough`, worse grades are left out."""
        words = words_of(typed) if len(typed) <= LONGEST_QUERY else []
        if not words:
            return []
        whole = "".join(words)
        found: list[tuple[int, float]] = [*self._wholes.get(whole, [])]
        for position, grade in self._grades(words, whole, enough).items():
            share = min(len(whole) / len(self._names[position]), 1)
            found.append((self._owners[position], grade + 9 * share))
        scores: dict[int, float] = {}
        for owner, score in found:
            scores[owner] = max(score, scores.get(owner, 0))
        best_first = sorted(scores, key=lambda owner: (-scores[owner], owner))
        return [Match(self._things[owner], scores[owner]) for owner in best_first]

    def meant_by(self, typed: str) -> list[Thing]:
        """All that match as typed or, where none does, all that match with typos."""
        matches = self.matches(typed)
        as_typed = [match for match in matches if match.score >= PART]
        return [match.thing for match in as_typed or matches]

    def _grades(self, words: list[str], whole: str, enough: float) -> dict[int, int]:
        """By each name's position. Worse grades are looked for until enough things match."""
        known, phrase = self._words, f" {' '.join(words)} "

        def is_enough() -> bool:
            return len({self._owners[position] for position in grades}) >= enough

        begun = {
            word: self._having(
                known[bisect_left(known, word) : bisect_left(known, word + LAST_LETTER)]
            )
            for word in words
        }
        grades = {
            position: PHRASE if phrase in self._phrases[position] else WORDS
            for position in set.intersection(*begun.values())
        }
        if is_enough():
            return grades
        grades = {at: PART for at, name in enumerate(self._names) if whole in name} | grades
        if is_enough():
            return grades
        close = (
            positions | self._having(known[at] for at in misspellings(word, known))
            for word, positions in begun.items()
        )
        typos = dict.fromkeys(set.intersection(*close), TYPO)
        return typos | dict.fromkeys(misspellings(whole, self._names), MISSPELT) | grades

    @cached_property
    def _words(self) -> list[str]:
        return sorted(self._names_with)

    def _having(self, words: Iterable[str]) -> set[int]:
        return {position for word in words for position in self._names_with[word]}
