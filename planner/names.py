"""From what someone typed to the one location, ship or commodity that they mean."""

import re
from collections.abc import Sequence
from typing import TypeVar

from django.core.exceptions import ValidationError

from catalog.queries.kinds import GOODS, LOCATIONS
from catalog.queries.locations import Atlas, LocationNode, atlas
from catalog.queries.search import Hit, search
from toolkit.matching import EXACT, PART, WORDS, Match, misspellings, words_of

Named = TypeVar("Named", LocationNode, Hit)

# `terminal:12`, alone or in brackets after a name.
REFERENCE = re.compile(r"(?:.*\()?\s*([a-z][a-z _-]*?)\s*:\s*(\d{1,9})\s*\)?", re.IGNORECASE)
SHORT_KINDS = {"system": "star_system", "station": "space_station", "ship": "vehicle"}
MOST_LISTED = 12


def label_of(thing: LocationNode | Hit) -> str:
    """What to type for exactly this one."""
    return f"{thing.name} ({thing.kind}:{thing.uex_id})"


def reference_in(typed: str, kinds: Sequence[str]) -> tuple[str, int] | None:
    if not (found := REFERENCE.fullmatch(typed)):
        return None
    kind = "_".join(words_of(found[1]))
    kind = SHORT_KINDS.get(kind, kind)
    return (kind, int(found[2])) if kind in kinds else None


def find_location(typed: str, kinds: Sequence[str] = tuple(LOCATIONS)) -> LocationNode:
    known = atlas()
    if reference := reference_in(typed, kinds):
        found = [node for node in known.nodes.values() if (node.kind, node.uex_id) == reference]
    else:
        matches = (Match(known.nodes[pk], score) for pk, score in known.names.matches(typed))
        found = likeliest(typed, [match for match in matches if match.thing.kind in kinds])
        found = around_all(typed, found, known) or found
    return only(typed, found, "star system" if kinds == ["star_system"] else "place or terminal")


def find_goods(typed: str, kind: str) -> Hit:
    if reference := reference_in(typed, [kind]):
        rows = GOODS[kind].objects.browsable().filter(uex_id=reference[1])
        found = [Hit(kind, row.id, row.uex_id, row.name, True, EXACT) for row in rows]
    else:
        hits = search(typed, kinds=[kind], limit=1000)
        found = likeliest(typed, [Match(hit, hit.score) for hit in hits])
    return only(typed, found, "ship" if kind == "vehicle" else kind)


def likeliest(typed: str, matches: list[Match[Named]]) -> list[Named]:
    """Those of the best grade, and of them the live ones if there are any."""
    best = max((score for _, score in matches), default=0)
    grade = next(grade for grade in (EXACT, WORDS, PART, 0) if best >= grade)
    things = [thing for thing, score in matches if score >= grade]
    if grade == WORDS:  # "C2" is the C2 Hercules, rather than the Crusader A2.
        things = [thing for thing in things if spaced(typed) in spaced(thing.name)] or things
    if grade < PART:  # A whole name with a typo beats a longer name that has the word in it.
        names = [squeezed(thing.name) for thing in things]
        things = [things[i] for i in sorted(misspellings(squeezed(typed), names))] or things
    return [thing for thing in things if thing.is_live] or things


def around_all(typed: str, found: list[LocationNode], known: Atlas) -> list[LocationNode]:
    """The match that all the others lie in: a planet's orbit, or the station of many shops."""
    if not found:
        return []
    outer = min(found, key=lambda node: len(known.ancestors(node.id)))
    if not {node.id for node in found} <= {node.id for node in outer.walk()}:
        return []
    # Terminals that go by just this name stay ambiguous, unless it is their place's full name.
    terminals = {node.id for node in found if node.kind == "terminal"}
    if len(terminals) > 1 and squeezed(outer.name) != squeezed(typed):
        matches = known.names.matches(typed)
        if sum(pk in terminals and score == EXACT for pk, score in matches) > 1:
            return []
    return [outer]


def squeezed(name: str) -> str:
    return "".join(words_of(name))


def spaced(name: str) -> str:
    return f" {' '.join(words_of(name))} "


def only(typed: str, found: list[Named], what: str) -> Named:
    if len(found) == 1:
        return found[0]
    if not found:
        raise ValidationError(f"No {what} matches “{typed}”.")
    lines: list[str] = [label_of(thing) for thing in found[:MOST_LISTED]]
    if len(found) > MOST_LISTED:
        lines.append(f"and {len(found) - MOST_LISTED:,} more")
    example = f"{found[0].kind}:{found[0].uex_id}"
    heading = f"“{typed}” has {len(found):,} matches. Name one, or give its id, as in {example}."
    raise ValidationError("\n  ".join([heading, *lines]))
