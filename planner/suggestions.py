"""Completing a name as it is typed."""

from collections import Counter
from typing import NamedTuple

from catalog.models import FACILITIES
from catalog.queries.kinds import LOCATIONS
from catalog.queries.locations import atlas
from catalog.queries.search import search
from planner import wording
from planner.names import MOST_LISTED, label_of, squeezed


class Suggestion(NamedTuple):
    value: str  # What goes in the field.
    name: str
    detail: str = ""


def facilities(typed: str) -> list[Suggestion]:
    names = map(wording.facility, FACILITIES)
    return [Suggestion(name, name) for name in names if squeezed(typed) in squeezed(name)]


def of_kind(kind: str, typed: str) -> list[Suggestion]:
    hits = search(typed, kinds=[kind], limit=MOST_LISTED)
    namesakes = Counter(hit.name for hit in hits)
    return [
        Suggestion(label_of(hit) if namesakes[hit.name] > 1 else hit.name, hit.name) for hit in hits
    ]


def locations(typed: str) -> list[Suggestion]:
    known = atlas()
    found = [known.nodes[pk] for pk, _ in known.names.matches(typed)]
    suggestions = []
    for node in sorted(found, key=lambda node: not node.is_live)[:MOST_LISTED]:
        detail = [str(LOCATIONS[node.kind]._meta.verbose_name)]
        detail += [system.name for system in known.ancestors(node.id)[:1]]
        detail += [] if node.is_live else ["not live"]
        suggestions.append(Suggestion(label_of(node), node.name, ", ".join(detail)))
    return suggestions
