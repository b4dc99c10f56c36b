"""Narrowing locations and prices by system, availability, pad size and facility."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet

from catalog.models import JumpPoint, Place, Price, RefineryYield, StarSystem, Terminal
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import kind_of

Rows = TypeVar("Rows", bound=QuerySet[Any])


@dataclass(frozen=True)
class Where:
    """These conditions narrow locations. A table ignores any that it has no column for."""

    system: UUID | None = None
    live: bool | None = None
    pad: str | None = None  # One of PAD_SIZES. A larger pad will do; unknown pads will not.
    facilities: tuple[str, ...] = ()  # Of FACILITIES, and all are needed.

    def admits(self, node: LocationNode) -> bool:
        """Return whether the location meets every condition."""
        return (
            self.system in (None, node.system and node.system.id)
            and self.live in (None, node.is_live)
            and (not self.pad or node.has_pad(self.pad))
            and node.facilities.issuperset(self.facilities)
        )

    def narrow(self, rows: Rows) -> Rows:
        return rows if self == ANYWHERE else rows.filter(self.condition(rows.model))

    def condition(self, model: type[Model]) -> Q:
        """Return the conditions as a filter of this table."""
        if issubclass(model, Price | RefineryYield):
            at_terminal = self.condition(Terminal)
            return Q(terminal__in=Terminal.objects.filter(at_terminal)) if at_terminal else Q()
        condition = self._in_system(model)
        if self.live is not None and issubclass(model, Place):
            # A place with a live terminal is live, whatever UEX says of the place.
            places = atlas().by_kind[kind_of(model)].values()
            is_live = Q(is_available_live=True) | Q(
                uex_id__in=[p.uex_id for p in places if p.is_live]
            )
            condition &= is_live if self.live else ~is_live
        elif self.live is not None and hasattr(model, "is_available_live"):
            condition &= Q(is_available_live=self.live)
        if (self.pad or self.facilities) and issubclass(model, Place | Terminal):
            nodes = atlas().by_kind[kind_of(model)].values()
            condition &= Q(uex_id__in=[node.uex_id for node in nodes if self.admits(node)])
        return condition

    def _in_system(self, model: type[Model]) -> Q:
        if self.system is None:
            return Q()
        if model is StarSystem:
            return Q(pk=self.system)
        if model is JumpPoint:
            return Q(star_system_origin=self.system)
        return Q(star_system=self.system) if hasattr(model, "star_system") else Q()


ANYWHERE = Where()


def conditions_for(model: type[Model]) -> list[str]:
    """Return the names of the conditions of a `Where` that can narrow this table."""
    if issubclass(model, Price | RefineryYield | Place | Terminal):
        return ["system", "live", "pad", "facility"]
    alone = {"system": Where(system=UUID(int=0)), "live": Where(live=True)}
    return [name for name, where in alone.items() if where.condition(model)]


def location_tree(
    where: Where = ANYWHERE, *, text: str = "", within: UUID | None = None
) -> list[LocationNode]:
    """Return the roots of a tree of the locations that meet `where`, with their ancestors.

    `text` keeps only those that match it or lie inside one that does. With `within`, the roots are
    that location's children.
    """
    known = atlas()
    named = set(known.names.meant_by(text) if text else ())

    def pruned(nodes: list[LocationNode], within_match: bool) -> list[LocationNode]:
        kept = []
        for node in nodes:
            matches = within_match or node in named
            children = pruned(node.children, matches)
            if children or (matches and where.admits(node)):
                kept.append(replace(node, children=children) if node.children else node)
        return kept

    above = [*known.nodes[within].ancestors(), known.nodes[within]] if within else []
    within_match = not text.strip() or not named.isdisjoint(above)
    return pruned(above[-1].children if above else known.roots, within_match)
