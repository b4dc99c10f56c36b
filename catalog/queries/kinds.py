"""The tables that trees and the search cover, by the short name of their kind."""

from dataclasses import dataclass
from functools import cache
from uuid import UUID

from django.utils.text import camel_case_to_spaces

from catalog import models
from catalog.models.base import PUBLISHED, Entity


@cache
def kind_of(model: type[Entity]) -> str:
    return camel_case_to_spaces(model.__name__).replace(" ", "_")


def by_kind(*tables: type[Entity]) -> dict[str, type[Entity]]:
    return {kind_of(table): table for table in tables}


BODIES = by_kind(models.StarSystem, models.Orbit, models.Planet, models.Moon)  # Outermost first.
PLACES = by_kind(models.SpaceStation, models.Outpost, models.City, models.Poi)
LOCATIONS = BODIES | by_kind(models.City) | PLACES | by_kind(models.Terminal)
GOODS = by_kind(models.Commodity, models.Vehicle, models.Item)
KINDS = LOCATIONS | GOODS
KINDS |= by_kind(*(table for table in PUBLISHED if issubclass(table, Entity) and table.SEARCHED))


@dataclass(eq=False, slots=True)
class Named:
    """This holds as much of a catalog row as it takes to name the row and link to it."""

    kind: str
    id: UUID
    uex_id: int
    name: str
    is_live: bool  # True in a table that does not say.

    @property
    def reference(self) -> str:
        """Return what to type for exactly this row, such as "terminal:12"."""
        return f"{self.kind}:{self.uex_id}"


def named(row: Entity) -> Named:
    is_live = getattr(row, "is_available_live", True)
    return Named(kind_of(type(row)), row.id, row.uex_id, row.name, is_live)


def names_of(model: type[Entity]) -> list[str]:
    """Return the columns that hold what a row is called, its own name first."""
    columns = ("name", "nickname", "name_full", "name_origin")
    return [column for column in columns if hasattr(model, column)]
