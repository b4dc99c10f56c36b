"""The location tree: system, orbit, planet, moon, place, terminal."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from uuid import UUID

from catalog.models import Terminal
from catalog.queries.cache import until_changed
from catalog.queries.filters import ANYWHERE, Where
from catalog.queries.kinds import LOCATIONS, names_of
from toolkit.matching import NameIndex

PLACES: list[str] = Terminal.LocationType.values
BODIES = ["moon", "planet", "orbit", "star_system"]
# What each kind may hang under, nearest first.
PARENTS = {
    "star_system": [],
    "orbit": ["star_system"],
    "planet": ["orbit", "star_system"],
    "moon": ["parent_planet", "orbit", "star_system"],
    **dict.fromkeys(PLACES, BODIES),
    "terminal": PLACES + BODIES,
}


@dataclass(frozen=True, slots=True)
class LocationNode:
    """Shared between callers: read it, and never change it."""

    kind: str  # A key of LOCATIONS.
    id: UUID
    uex_id: int
    name: str
    is_live: bool
    pad_types: list[str]
    children: list["LocationNode"] = field(default_factory=list)

    def walk(self) -> Iterator["LocationNode"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Atlas:
    """Every browsable location, each under the nearest of its parents that is browsable too."""

    def __init__(self) -> None:
        self.roots: list[LocationNode] = []
        self.nodes: dict[UUID, LocationNode] = {}
        self._parents: dict[UUID, LocationNode] = {}
        self._orbits: dict[UUID, UUID | None] = {}
        self._named = [entry for kind in LOCATIONS for entry in self._load(kind)]

    @cached_property
    def names(self) -> NameIndex[UUID]:
        return NameIndex(self._named)

    def ancestors(self, pk: UUID) -> list[LocationNode]:
        """From the star system inwards."""
        parent = self._parents.get(pk)
        return [*self.ancestors(parent.id), parent] if parent else []

    def _load(self, kind: str) -> Iterator[tuple[UUID, list[str | None]]]:
        model = LOCATIONS[kind]
        names, pads = names_of(model), ["pad_types"] * (kind in PLACES)
        columns = ["id", "uex_id", "is_available_live", *names, *pads, *PARENTS[kind]]
        rows = model.objects.browsable().values(*columns)
        for row in sorted(rows, key=lambda row: (row["name"].casefold(), row["uex_id"])):
            facts = row["uex_id"], row["name"], row["is_available_live"], row.get("pad_types", [])
            node = self.nodes[row["id"]] = LocationNode(kind, row["id"], *facts)
            self._orbits[node.id] = row.get("orbit")
            parent = self._nearest([row[name] for name in PARENTS[kind]], row.get("orbit"))
            if parent:
                self._parents[node.id] = parent
            (parent.children if parent else self.roots).append(node)
            yield node.id, [row[name] for name in names]

    def _nearest(self, parents: list[UUID | None], orbit: UUID | None) -> LocationNode | None:
        for parent in (self.nodes[pk] for pk in parents if pk in self.nodes):
            # A station at a Lagrange point names the planet too, but is not there.
            is_body = parent.kind in ("planet", "moon")
            if not (is_body and orbit in self.nodes and self._orbits[parent.id] != orbit):
                return parent
        return None


atlas = until_changed(Atlas, *LOCATIONS.values())


def location_tree(
    where: Where = ANYWHERE, *, text: str = "", within: UUID | None = None
) -> list[LocationNode]:
    """The locations that meet `where`, and their ancestors. With `text`, only those that match it
    or lie inside one that does. With `within`, only that location's branch, from its children."""
    known = atlas()
    named = set(known.names.meant_by(text) if text else ())
    equipped = equipped_for(where)

    def pruned(nodes: list[LocationNode], within_match: bool) -> list[LocationNode]:
        kept = []
        for node in nodes:
            matches = within_match or node.id in named
            children = pruned(node.children, matches)
            suits = where.live in (None, node.is_live) and (equipped is None or node.id in equipped)
            if children or (matches and suits):
                kept.append(replace(node, children=children) if node.children else node)
        return kept

    above = [*known.ancestors(within), known.nodes[within]] if within else []
    roots = [root for root in known.roots if where.system in (None, root.id)]
    within_match = not text.strip() or any(node.id in named for node in above)
    return pruned(above[-1].children if above else roots, within_match)


def equipped_for(where: Where) -> set[UUID] | None:
    """The places and terminals with the pad and facilities asked for, if any were."""
    needs = Where(pad=where.pad, facilities=where.facilities)
    if needs == ANYWHERE:
        return None
    tables = [needs.narrow(LOCATIONS[kind].objects.all()) for kind in [*PLACES, "terminal"]]
    return {pk for table in tables for pk in table.values_list("id", flat=True)}
