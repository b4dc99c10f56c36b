"""Narrowing places, terminals and prices by system, availability, pad size and facility."""

from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet

from catalog.models import JumpPoint, StarSystem, Terminal
from catalog.models.places import PAD_SIZES, Place
from catalog.models.prices import Price

Rows = TypeVar("Rows", bound=QuerySet[Any])


@dataclass(frozen=True)
class Where:
    """A condition that means nothing for a table leaves that table's rows alone."""

    system: UUID | None = None
    live: bool | None = None
    pad: str | None = None  # One of PAD_SIZES. A larger pad will do; unknown pads will not.
    facilities: tuple[str, ...] = ()  # Of FACILITIES, and all are needed.

    def narrow(self, rows: Rows) -> Rows:
        return rows.filter(self.condition(rows.model))

    def condition(self, model: type[Model]) -> Q:
        if issubclass(model, Price):
            at_terminal = self.condition(Terminal)
            return Q(terminal__in=Terminal.objects.filter(at_terminal)) if at_terminal else Q()
        condition = self._in_system(model)
        if self.live is not None and hasattr(model, "is_available_live"):
            condition &= Q(is_available_live=self.live)
        for need in self._needs():
            if issubclass(model, Place):
                condition &= Q(need)
            elif model is Terminal:
                condition &= at_place_with(*need)
        return condition

    def _in_system(self, model: type[Model]) -> Q:
        if self.system is None:
            return Q()
        if model is StarSystem:
            return Q(pk=self.system)
        if model is JumpPoint:
            return Q(star_system_origin=self.system)
        return Q(star_system=self.system) if hasattr(model, "star_system") else Q()

    def _needs(self) -> list[tuple[str, Any]]:
        needs: list[tuple[str, Any]] = [(facility, True) for facility in self.facilities]
        if self.pad:
            needs.append(("pad_types__overlap", list(PAD_SIZES[PAD_SIZES.index(self.pad) :])))
        return needs


ANYWHERE = Where()


def at_place_with(lookup: str, value: Any) -> Q:
    """Terminals that have this themselves, or whose `place` has it."""
    condition = Q((lookup, value)) if hasattr(Terminal, lookup) else Q()
    at_no_earlier_kind = Q()
    for kind in Terminal.LocationType.values:
        condition |= at_no_earlier_kind & Q((f"{kind}__{lookup}", value))
        at_no_earlier_kind &= Q((kind, None))
    return condition
