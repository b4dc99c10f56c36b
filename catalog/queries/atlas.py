"""Where everything is, and what a ship finds there. The rules of places are all here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import UUID

from catalog.models import FACILITIES, PAD_SIZES
from catalog.queries.cache import until_changed
from catalog.queries.facilities import TERMINAL_FLAGS, facilities_in
from catalog.queries.kinds import LOCATIONS, PLACES, Named, names_of
from toolkit.matching import NameIndex

AROUND = ["moon", "planet", "orbit", "star_system"]
# The references that each kind may hang under, nearest first.
PARENTS = {
    "star_system": [],
    "orbit": ["star_system"],
    "planet": ["orbit", "star_system"],
    "moon": ["parent_planet", "orbit", "star_system"],
    **dict.fromkeys(PLACES, AROUND),
    "terminal": [*PLACES, *AROUND],
}
DETAILS = {"code", "pad_types", "terminal_type", "location_type", "is_auto_load", "is_monitored"}
DETAILS |= {*FACILITIES, *TERMINAL_FLAGS}


@dataclass(eq=False, slots=True, repr=False)
class LocationNode(Named):
    """A location in the atlas. Callers share it, so they must never change it."""

    parent: "LocationNode | None" = None
    children: list["LocationNode"] = field(default_factory=list)
    # A system, an orbit and a place are each their own.
    system: "LocationNode | None" = None
    orbit: "LocationNode | None" = None
    place: "LocationNode | None" = None
    place_kind: str | None = None  # A terminal tells this even of a place that UEX does not list.
    pad_types: Sequence[str] = ()  # As UEX lists them for a place. `pads` says what they mean.
    facilities: set[str] = field(default_factory=set)
    is_auto_load: bool = False
    is_monitored: bool = False

    @property
    def is_reachable(self) -> bool:
        """Return whether a plan may go here, which it may not outside every known star system."""
        return self.system is not None

    @property
    def pads(self) -> Sequence[str]:
        """Return its place's pad sizes, or none if unknown. A city that lists none has them all."""
        if self.place is None:
            return ()
        return self.place.pad_types or (PAD_SIZES if self.place.kind == "city" else ())

    def has_pad(self, size: str) -> bool:
        """Return whether the location is known to have a pad of this size or larger."""
        return any(pad in PAD_SIZES[PAD_SIZES.index(size) :] for pad in self.pads)

    def may_land(self, size: str) -> bool:
        """Return whether a ship of this size may land. Unknown pads rule nothing out."""
        return self.has_pad(size) or not any(pad in PAD_SIZES for pad in self.pads)

    def ancestors(self) -> list["LocationNode"]:
        """Return the locations that this one lies in, from the star system inwards."""
        return [*self.parent.ancestors(), self.parent] if self.parent else []

    def walk(self) -> Iterator["LocationNode"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Atlas:
    """The atlas holds every browsable location, under the nearest parent that it lies in."""

    def __init__(self) -> None:
        self.roots: list[LocationNode] = []
        self.nodes: dict[UUID, LocationNode] = {}
        self.by_kind: dict[str, dict[int, LocationNode]] = {kind: {} for kind in LOCATIONS}
        self._rows: dict[LocationNode, dict[str, Any]] = {}  # Parents before their children.
        for kind in LOCATIONS:
            self._load(kind)
        self._share_within_places()
        for node in self._rows:
            node.parent = next((p for p in self._parents(node) if lies_in(node, p)), None)
            (node.parent.children if node.parent else self.roots).append(node)

    @cached_property
    def names(self) -> NameIndex[LocationNode]:
        index: NameIndex[LocationNode] = NameIndex()
        columns = {kind: names_of(model) for kind, model in LOCATIONS.items()}
        for node, row in self._rows.items():
            names = [row[column] for column in columns[node.kind]]
            if node.kind == "orbit":  # It bears its planet's name, and so its discovery name too.
                planets = (child for child in node.children if child.name == node.name)
                names += [self._rows[planet].get("name_origin") for planet in planets]
            index.add(node, names, row["code"])
        return index

    def namesakes_elsewhere(self, location: LocationNode) -> list[LocationNode]:
        """Return the live locations elsewhere whose names only add a bracket to this one's.

        "Stanton Gateway" in Pyro has such a namesake in "Stanton Gateway (Nyx system)".
        """
        here = {*location.ancestors(), *location.walk()}
        return [node for node in self._bracketed.get(location.name, []) if node not in here]

    @cached_property
    def _bracketed(self) -> dict[str, list[LocationNode]]:
        by_name = defaultdict(list)
        for node in self._rows:
            name, bracket, _ = node.name.partition(" (")
            if bracket and node.is_live and node.kind != "terminal":
                by_name[name].append(node)
        return by_name

    def terminals_in(self, location: LocationNode) -> set[LocationNode]:
        """Return the terminals that lie in the location or name it as a parent.

        So a planet has the terminals at its Lagrange points.
        """
        terminals = self.by_kind["terminal"].values()
        naming = {each for each in terminals if location in self._parents(each)}
        return naming | {each for each in location.walk() if each.kind == "terminal"}

    def _load(self, kind: str) -> None:
        model = LOCATIONS[kind]
        details = [column for column in DETAILS if hasattr(model, column)]
        columns = ["id", "uex_id", "is_available_live", *names_of(model), *details, *PARENTS[kind]]
        rows = model.objects.browsable().values(*columns)
        for row in sorted(rows, key=lambda row: (row["name"].casefold(), row["uex_id"])):
            node = LocationNode(
                kind,
                row["id"],
                row["uex_id"],
                row["name"],
                row["is_available_live"],
                pad_types=row.get("pad_types", []),
                facilities=facilities_in(row),
                is_auto_load=row.get("is_auto_load", False),
                is_monitored=row.get("is_monitored", False),
            )
            self.nodes[node.id] = self.by_kind[kind][node.uex_id] = node
            self._rows[node] = row
            self._locate(node, row)

    def _locate(self, node: LocationNode, row: dict[str, Any]) -> None:
        """Set the node's system, orbit and place. Its own system wins over its parents'."""
        own = node if node.kind == "star_system" else self.nodes.get(row["star_system"])
        node.system = own or next(
            (each.system for each in self._parents(node) if each.system), None
        )
        parents = [node, *self._parents(node)]
        node.orbit = next((each for each in parents if each.kind == "orbit"), None)
        node.place = next((each for each in parents if each.kind in PLACES), None)
        node.place_kind = node.place.kind if node.place else row.get("location_type")

    def _parents(self, node: LocationNode) -> list[LocationNode]:
        """Return the parents that the node names in its own system, nearest first."""
        row = self._rows[node]
        named = [self.nodes.get(row[column]) for column in PARENTS[node.kind]]
        if row.get("space_station") or row.get("location_type") == "space_station":
            # UEX also names the city below a station, but the terminal is in orbit.
            named = [parent for parent in named if not parent or parent.kind != "city"]
        if node.orbit and node.orbit is not node and node.orbit not in named:
            named.insert(-1, node.orbit)  # One that it was given by its place or its terminals.
        return [
            parent
            for parent in named
            if parent and (parent.system is node.system or None in (parent.system, node.system))
        ]

    def _share_within_places(self) -> None:
        """Give each place what its terminals show of it, and each terminal what its place has."""
        terminals_at = defaultdict(list)
        for terminal in self.by_kind["terminal"].values():
            if terminal.place:
                terminals_at[terminal.place].append(terminal)
        for place, terminals in terminals_at.items():
            orbits = {terminal.orbit for terminal in terminals if terminal.orbit}
            if place.orbit is None and len(orbits) == 1:
                place.orbit = orbits.pop()
            place.is_live |= any(terminal.is_live for terminal in terminals)
            for terminal in terminals:
                if terminal.is_live or not place.is_live:
                    place.facilities |= terminal.facilities
            for terminal in terminals:
                terminal.orbit = terminal.orbit or place.orbit
                terminal.facilities |= place.facilities
                terminal.is_monitored = place.is_monitored


def lies_in(node: LocationNode, parent: LocationNode) -> bool:
    """Return whether the node is at the parent. One at a Lagrange point is not at its planet."""
    return parent.kind not in ("planet", "moon") or node.orbit in (None, parent.orbit)


atlas = until_changed(Atlas, *LOCATIONS.values())
