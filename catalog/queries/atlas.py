"""The atlas: a tree of all locations, with the pads and facilities that a ship finds at each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from catalog.models import PAD_SIZES
from catalog.queries.cache import until_changed
from catalog.queries.facilities import FACILITY_COLUMNS, TERMINAL_TYPES
from catalog.queries.kinds import LOCATIONS, PLACES, Named, names_of
from toolkit.bulk import tuples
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


@dataclass(eq=False, slots=True, repr=False)
class LocationNode(Named):
    """A node is a location in the atlas. Callers share it, so they must never change it."""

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


class Record(NamedTuple):
    """A record is what the atlas keeps of a location's row, besides its node."""

    names: list[str | None]
    code: str | None
    parents: list[LocationNode]  # All that the row names, in any system, nearest first.


class Atlas:
    """The atlas holds every browsable location, under the nearest parent that it lies in."""

    def __init__(self) -> None:
        self.roots: list[LocationNode] = []
        self.nodes: dict[UUID, LocationNode] = {}  # Parents come before their children.
        self.by_kind: dict[str, dict[int, LocationNode]] = {kind: {} for kind in LOCATIONS}
        self._records: dict[LocationNode, Record] = {}
        by_key: dict[str, LocationNode] = {}
        for kind in LOCATIONS:
            self._load(kind, by_key)
        self._share_within_places()
        for node in self._records:
            for parent in self._parents(node):
                if lies_in(node, parent):
                    node.parent = parent
                    break
            (node.parent.children if node.parent else self.roots).append(node)

    @cached_property
    def names(self) -> NameIndex[LocationNode]:
        named = {node: record.names for node, record in self._records.items()}
        for planet in self.by_kind["planet"].values():
            # An orbit that bears its planet's name goes by that planet's discovery name too.
            if (orbit := planet.parent) and orbit.kind == "orbit" and orbit.name == planet.name:
                named[orbit] = [*named[orbit], *named[planet][1:]]
        return NameIndex(named.items(), (record.code for record in self._records.values()))

    def namesakes_elsewhere(self, location: LocationNode) -> list[LocationNode]:
        """Return the live locations elsewhere whose names only add a bracket to this one's.

        "Stanton Gateway" in Pyro has such a namesake in "Stanton Gateway (Nyx system)".
        """
        here = {*location.ancestors(), *location.walk()}
        return [node for node in self._bracketed.get(location.name, []) if node not in here]

    @cached_property
    def _bracketed(self) -> dict[str, list[LocationNode]]:
        by_name = defaultdict(list)
        for node in self.nodes.values():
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

    def _load(self, kind: str, by_key: dict[str, LocationNode]) -> None:
        """Add the locations of one kind. `by_key` holds those so far, by their UUID as text."""
        model = LOCATIONS[kind]
        names, references = names_of(model), PARENTS[kind]
        flags = [column for column in FACILITY_COLUMNS if hasattr(model, column)]
        details = [column for column in DETAILS if hasattr(model, column)]
        columns = ["id", "uex_id", "is_available_live", *names, *flags, *details, *references]
        selected = tuples(model.objects.browsable().values_list(*columns))
        rows: list[dict[str, Any]] = [dict(zip(columns, row, strict=True)) for row in selected]
        for row in sorted(rows, key=lambda row: (row["name"].casefold(), row["uex_id"])):
            node = LocationNode(
                kind,
                UUID(row["id"]),
                row["uex_id"],
                row["name"],
                row["is_available_live"],
                place_kind=row.get("location_type"),
                pad_types=row.get("pad_types", []),
                facilities={FACILITY_COLUMNS[flag] for flag in flags if row[flag]},
                is_auto_load=row.get("is_auto_load", False),
                is_monitored=row.get("is_monitored", False),
            )
            if facility := TERMINAL_TYPES.get(row.get("terminal_type", "")):
                node.facilities.add(facility)
            if row.get("space_station") or node.place_kind == "space_station":
                row["city"] = None  # UEX also names the city below a station.
            parents = [by_key[row[column]] for column in references if row[column] in by_key]
            by_key[row["id"]] = self.nodes[node.id] = self.by_kind[kind][node.uex_id] = node
            self._records[node] = Record([row[name] for name in names], row["code"], parents)
            self._locate(node)

    def _locate(self, node: LocationNode) -> None:
        """Set the node's system, orbit and place, each from the nearest location that gives it.

        A system that the row names itself wins over those of its other parents.
        """
        named = self._records[node].parents
        if node.kind == "star_system":
            node.system = node
        elif named and named[-1].kind == "star_system":
            node.system = named[-1]
        else:
            node.system = next((parent.system for parent in named if parent.system), None)
        for each in reversed([node, *self._parents(node)]):
            if each.kind == "orbit":
                node.orbit = each
            elif each.kind in PLACES:
                node.place, node.place_kind = each, each.kind

    def _parents(self, node: LocationNode) -> list[LocationNode]:
        """Return the parents that the node names in its own system, nearest first."""
        named = self._records[node].parents
        if node.orbit and node.orbit is not node and node.orbit not in named:
            # Its place or its terminals gave it this orbit, which comes just before the system.
            systems = [parent for parent in named if parent.kind == "star_system"]
            named = [*named[: len(named) - len(systems)], node.orbit, *systems]
        return [
            parent
            for parent in named
            if parent.system is node.system or None in (parent.system, node.system)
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
