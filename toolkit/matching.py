"""Finding things by a name as people type it: in any case or spacing, in part, or with typos."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

Thing = TypeVar("Thing")

LONGEST_QUERY = 255  # No name is longer, so a longer query matches nothing.
# A match scores up to 10 above its grade, by how much of the name was typed.
EXACT, WORDS, PART, TYPO = 100, 80, 60, 40
WORD = re.compile(r"[^\W\d_]+|\d+")
UNSPOKEN = re.compile("['\u2019\u0300-\u036f]")  # Apostrophes and accents.


class Match(NamedTuple, Generic[Thing]):
    thing: Thing
    score: float


def words_of(text: str) -> list[str]:
    return WORD.findall(UNSPOKEN.sub("", unicodedata.normalize("NFKD", text)).casefold())


def misspellings(typed: str, spellings: list[str]) -> list[int]:
    """The positions of those within a typo of it, or two if it is long."""
    typos = 0 if typed.isdigit() else min(len(typed) // 4, 2)
    found = process.extract(typed, spellings, scorer=OSA.distance, score_cutoff=typos, limit=None)
    return [position for _, _, position in found]


class NameIndex(Generic[Thing]):
    """Things, each with the names that it goes by."""

    def __init__(self, named: Iterable[tuple[Thing, Iterable[str | None]]]) -> None:
        self._things: list[Thing] = []
        self._names: list[str] = []  # Without case, spaces or punctuation.
        self._owners: list[int] = []
        self._names_with: dict[str, list[int]] = defaultdict(list)
        for owner, (thing, names) in enumerate(named):
            self._things.append(thing)
            for name in filter(None, set(names)):
                words = words_of(name)
                for word in words:
                    self._names_with[word].append(len(self._names))
                self._names.append("".join(words))
                self._owners.append(owner)
        self._words = list(self._names_with)

    def matches(self, typed: str) -> list[Match[Thing]]:
        """Best first, and equals in the order given. Only a whole name scores `EXACT`."""
        words = words_of(typed) if len(typed) <= LONGEST_QUERY else []
        if not words:
            return []
        whole = "".join(words)
        scores: dict[int, float] = {}
        for position, grade in self._grades(words, whole).items():
            name, owner = self._names[position], self._owners[position]
            score = EXACT if name == whole else grade + 10 * min(len(whole) / len(name), 1)
            scores[owner] = max(score, scores.get(owner, 0))
        best_first = sorted(sorted(scores), key=scores.__getitem__, reverse=True)
        return [Match(self._things[owner], scores[owner]) for owner in best_first]

    def meant_by(self, typed: str) -> list[Thing]:
        """All that match as typed or, where none does, all that match with typos."""
        matches = self.matches(typed)
        as_typed = [match for match in matches if match.score >= PART]
        return [match.thing for match in as_typed or matches]

    def _grades(self, words: list[str], whole: str) -> dict[int, int]:
        begun, misspelt = [], []
        for word in set(words):
            begun.append(self._having(each for each in self._words if each.startswith(word)))
            close = (self._words[position] for position in misspellings(word, self._words))
            misspelt.append(begun[-1] | self._having(close))
        grades = dict.fromkeys(
            [*set.intersection(*misspelt), *misspellings(whole, self._names)], TYPO
        )
        grades |= {position: PART for position, name in enumerate(self._names) if whole in name}
        return grades | dict.fromkeys(set.intersection(*begun), WORDS)

    def _having(self, words: Iterable[str]) -> set[int]:
        return {position for word in words for position in self._names_with[word]}
