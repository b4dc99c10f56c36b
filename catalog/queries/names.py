"""From what someone typed to the rows that they may mean, for search, the API and the planners."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, partial
from math import inf
from typing import NamedTuple, cast

from django.db.models import TextField, Value
from rapidfuzz.distance import LCSseq

from catalog.models import Entity, Item
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.cache import until_changed
from catalog.queries.item_names import reworded_matches
from catalog.queries.kinds import LOCATIONS, Named, kind_of, named, names_of
from toolkit.matching import (
    CODE,
    MISSPELT,
    PHRASE,
    TYPO,
    WORDS,
    Match,
    NameIndex,
    squeezed,
    standard_words,
    words_of,
)

Tables = Collection[type[Entity]]
Matches = dict[Named, Match[Named]]

# `terminal:12`, alone or in brackets after a name.
REFERENCE = re.compile(r"(?:.*\()?\s*([a-z][a-z _-]*?)\s*:\s*(\d{1,9})\s*\)?", re.IGNORECASE)
SHORT_KINDS = {"system": "star_system", "station": "space_station", "ship": "vehicle"}
MINOR_KINDS = ("terminal", "item")  # Often named after a place, a ship or a commodity.
MOST_LISTED, MOST_GUESSES = 12, 3
LONG_NAME = 9  # From this many letters, two names are seldom a typo apart by chance.
# What players say, where UEX has no such nickname and it is not just the start of one name.
SLANG = {
    "ammo": "ammunition",
    "bmm": "merchantman",
    "cat": "caterpillar",
    "connie": "constellation",
    "cutty": "cutlass",
    "ghex": "grim hex",
    "mats": "materials",
    "msr": "mercury star runner",
    "mt": "microtech",
    "nb": "new babbage",
    "ore": "raw",  # UEX calls some unrefined goods one, and some the other.
    "quant": "quantainium",
    "raw": "ore",
    "tali": "retaliator",
}


class NoMatchError(ValueError):
    """No row surely has the name. `found` holds those that come nearest, if any do."""

    def __init__(self, typed: str, noun: str, found: Sequence[Named] = ()) -> None:
        self.typed, self.found = typed, list(found[:MOST_GUESSES])
        names = " or ".join(dict.fromkeys(row.name for row in self.found))
        self.suggestion = f" Did you mean {names}?" if names else ""
        super().__init__(f"No {noun} matches “{typed}”.{self.suggestion}")


class AmbiguousNameError(ValueError):
    """Several rows have the name, and the message lists them."""

    def __init__(self, typed: str, found: list[Named]) -> None:
        super().__init__(ambiguity_message(typed, found))
        self.typed, self.found = typed, found


class Hit(NamedTuple):
    row: Named
    score: float
    standing: tuple[int, bool, bool]  # Its grade, is it live, is it not minor. Higher is likelier.


def search(typed: str, tables: Tables, enough: float = inf) -> list[Hit]:
    """Return the rows that match, likeliest first. Past `enough`, poor matches are left out."""
    kinds = {kind_of(table) for table in tables}
    if 0 < len(kinds & LOCATIONS.keys()) < len(LOCATIONS):
        enough = inf  # They share an index, whose best matches may be of other kinds.
    matches = {
        match.thing: match
        for index in indexes_of(tables)
        for match in matches_in(index, typed, enough)
        if match.thing.kind in kinds
    }
    if Item in tables and all(match.grade < TYPO for match in matches.values()):
        find = partial(matches_in, cached_index(Item)(), enough=1)
        matches |= {match.thing: match for match in reworded_matches(typed, find)}
    if len(squeezed(typed)) >= LONG_NAME:
        matches = with_commodities_above_items(matches)
    hits = {
        row: Hit(row, match.score, (match.grade, row.is_live, row.kind not in MINOR_KINDS))
        for row, match in matches.items()
    }
    # A name shared by a place and its terminals means the place.
    for terminal, place in sharing_a_name(matches):
        grade, is_live, _ = hits[terminal].standing
        standing = max(hits[place].standing, (grade, is_live, True))
        hits[place] = Hit(place, max(hits[place].score, hits[terminal].score), standing)
    return sorted(hits.values(), key=lambda hit: (hit.standing, hit.score), reverse=True)


def with_commodities_above_items(matches: Matches) -> Matches:
    """Return the matches, with a misspelt commodity above items that only mention it.

    "quantanium" is a word in a water bottle's name, but whoever types it means Quantainium.
    """
    goods = (match for row, match in matches.items() if row.kind == "commodity")
    if not any(match.grade == MISSPELT for match in goods):
        return matches
    return matches | {
        row: Match(row, MISSPELT)
        for row, match in matches.items()
        if row.kind == "item" and MISSPELT < match.grade <= PHRASE
    }


def matches_in(index: NameIndex[Named], typed: str, enough: float) -> list[Match[Named]]:
    """Return the matches as typed and with slang spelt out. Slang counts as a code at best."""
    matches, words = index.matches(typed, enough), words_of(typed)
    if SLANG.keys().isdisjoint(words):
        return matches
    best = {match.thing: match for match in matches}
    for row, score in index.matches(" ".join(SLANG.get(word, word) for word in words), enough):
        if score >= WORDS and (row not in best or best[row].score < min(score, CODE)):
            best[row] = Match(row, min(score, CODE))
    return list(best.values())


def sharing_a_name(matches: Matches) -> Iterator[tuple[Named, Named]]:
    """Yield each matching terminal with its place, if the place matches about as well."""
    for row, match in matches.items():
        place = row.place if isinstance(row, LocationNode) and row.kind == "terminal" else None
        if place and place in matches and matches[place].grade >= min(match.grade, PHRASE):
            yield row, place


def resolve(typed: str, tables: Tables, noun: str, *, worst_grade: int = TYPO) -> Named:
    """Return the one row that is meant, which for a location is its LocationNode."""
    found = referred_to(typed, tables)
    if found is None and (hits := search(typed, tables, enough=1)):
        grade = hits[0].standing[0]
        found = [hit.row for hit in hits if hit.standing == hits[0].standing]
        if grade == WORDS:
            found = with_most_whole_words(typed, found)
        found = plainest(outermost(found))
        if grade < worst_grade:
            raise NoMatchError(typed, noun, found)
        if len(found) == 1:
            found += namesakes_elsewhere(found[0], typed, tables)
    if not found:
        raise NoMatchError(typed, noun)
    if len(found) > 1:
        raise AmbiguousNameError(typed, found)
    return found[0]


def referred_to(typed: str, tables: Tables) -> list[Named] | None:
    """Return the rows that a reference such as "terminal:12" means, or None for any other text."""
    if not (parts := REFERENCE.fullmatch(typed)):
        return None
    kind, uex_id = "_".join(words_of(parts[1])), int(parts[2])
    kind = SHORT_KINDS.get(kind, kind)
    for table in tables:
        if kind_of(table) == kind:
            rows = table.objects.browsable().filter(uex_id=uex_id)
            nodes = atlas().nodes if kind in LOCATIONS else None
            return [nodes[row.id] if nodes else named(row) for row in rows]
    return None


def with_most_whole_words(typed: str, found: list[Named]) -> list[Named]:
    """Return the rows whose names have the most typed words, whole and in order."""
    words = standard_words(typed)
    counts = {row: LCSseq.similarity(words, standard_words(row.name)) for row in found}
    most = max(counts.values())
    return [row for row in found if counts[row] == most]


def namesakes_elsewhere(row: Named, typed: str, tables: Tables) -> list[Named]:
    """Return the other locations that `typed` fits as well, though it resolved to this row."""
    if not isinstance(row, LocationNode) or squeezed(typed) != squeezed(row.name):
        return []
    return [node for node in atlas().namesakes_elsewhere(row) if LOCATIONS[node.kind] in tables]


def outermost(found: list[Named]) -> list[Named]:
    """Return the location that all the others lie in, such as a planet's orbit, or else all."""
    nodes = [row for row in found if isinstance(row, LocationNode)]
    outer = min(nodes, key=lambda node: len(node.ancestors()), default=None)
    return [outer] if outer and set(found) <= set(outer.walk()) else found


def plainest(found: list[Named]) -> list[Named]:
    """Return the good whose name all the others add words to, as its editions do, or else all."""
    if len(found) < 2 or any(row.kind in LOCATIONS for row in found):
        return found
    plain, *others = sorted(found, key=lambda row: len(row.name))
    return [plain] if all(adds_words_to(plain.name, row.name) for row in others) else found


def adds_words_to(plain: str, name: str) -> bool:
    """Return whether `name` is `plain` with more words after its first, as "F7C-M Hornet" is."""
    fewer, more = (re.findall(r"\w+", each) for each in (plain, name))
    return fewer[:1] == more[:1] and set(fewer) < set(more)


def ambiguity_message(typed: str, found: list[Named]) -> str:
    heading = f"“{typed}” has {len(found):,} matches. Name one, or give its id"
    lines = [f"{heading}, as in {found[0].reference}."]
    for row in found[:MOST_LISTED]:
        place = whereabouts(row)
        lines.append(f"{row.name} ({row.reference})" + (f" in {place}" if place else ""))
    if len(found) > MOST_LISTED:
        lines.append(f"and {len(found) - MOST_LISTED:,} more")
    return "\n  ".join(lines)


def whereabouts(row: Named) -> str:
    """Return where a location is, such as "Halcyon / Marrowgate", with no name repeated."""
    ancestors = row.ancestors() if isinstance(row, LocationNode) else []
    return " / ".join(dict.fromkeys(node.name for node in ancestors))


def spellings_of(rows: list[Named], tables: Tables) -> dict[Named, str]:
    """Return text that resolves to each row: its name, with its reference if that is needed."""
    indexes, kinds, spellings = list(indexes_of(tables)), set(map(kind_of, tables)), {}
    for row in rows:
        namesakes = [each for index in indexes for each in index.namesakes(row.name)]
        is_unique = sum(each.kind in kinds for each in namesakes) == 1 and row.kind != "terminal"
        is_unique = is_unique and not namesakes_elsewhere(row, row.name, tables)
        is_plain = squeezed(row.name) and not any(mark in row.name for mark in ",:")
        labelled = f"{row.name[:200].replace(',', '')} ({row.reference})"
        spellings[row] = row.name if is_unique and is_plain else labelled
    return spellings


def indexes_of(tables: Tables) -> Iterator[NameIndex[Named]]:
    others = tuple(table for table in tables if table not in LOCATIONS.values())
    if len(others) < len(tables):
        yield cast(NameIndex[Named], atlas().names)
    if others:
        yield from cached_indexes(others)()


@cache
def cached_indexes(tables: tuple[type[Entity], ...]) -> Callable[[], list[NameIndex[Named]]]:
    """Return a function that gives the tables' indexes, rebuilding only those that changed."""
    return until_changed(lambda: [cached_index(table)() for table in tables], *tables)


@cache
def cached_index(model: type[Entity]) -> Callable[[], NameIndex[Named]]:
    return until_changed(partial(build_index, model), model)


def build_index(model: type[Entity]) -> NameIndex[Named]:
    live = "is_available_live" if hasattr(model, "is_available_live") else Value(True)
    code = "code" if hasattr(model, "code") else Value("", TextField())
    rows = model.objects.browsable().order_by("uex_id")
    kind, named_rows, codes = kind_of(model), [], []
    for pk, uex_id, is_live, its_code, *names in rows.values_list(
        "id", "uex_id", live, code, *names_of(model)
    ):
        named_rows.append((Named(kind, pk, uex_id, names[0], is_live), names))
        codes.append(its_code)
    return NameIndex(named_rows, codes)
