"""One search over places, terminals, commodities, vehicles and items."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from heapq import nlargest
from uuid import UUID

from django.db.models import TextField, Value
from django.db.models.functions import Cast

from catalog.models.base import Entity
from catalog.queries.cache import until_changed
from catalog.queries.kinds import KINDS, names_of
from toolkit.matching import Match, NameIndex

Entry = tuple[str, int, str, bool]  # Id, UEX id, name, and whether it is live.
NOT_LIVE = 5  # What lore loses to a live row that matches as well.


@dataclass(frozen=True)
class Hit:
    kind: str  # A key of KINDS.
    id: UUID
    uex_id: int
    name: str
    is_live: bool  # Vehicles and items always are.
    score: float


def build_index(model: type[Entity]) -> NameIndex[Entry]:
    live = "is_available_live" if hasattr(model, "is_available_live") else Value(True)
    rows = model.objects.browsable().order_by("uex_id")
    columns = rows.values_list(Cast("id", TextField()), "uex_id", live, *names_of(model))
    return NameIndex(
        ((pk, uex_id, names[0], is_live), names) for pk, uex_id, is_live, *names in columns
    )


INDEXES = {kind: until_changed(partial(build_index, model), model) for kind, model in KINDS.items()}


def search(typed: str, *, kinds: Iterable[str] = KINDS, limit: int = 20) -> list[Hit]:
    """The best matches among browsable rows, best first."""

    def rank(found: tuple[str, Match[Entry]]) -> float:
        (*_, is_live), score = found[1]
        return score if is_live else score - NOT_LIVE

    found = ((kind, match) for kind in kinds for match in INDEXES[kind]().matches(typed))
    return [
        Hit(kind, UUID(pk), uex_id, name, is_live, round(score, 1))
        for kind, ((pk, uex_id, name, is_live), score) in nlargest(limit, found, key=rank)
    ]
