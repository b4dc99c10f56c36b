"""The tables that trees and the search cover, by the short name of their kind."""

from django.utils.text import camel_case_to_spaces

from catalog import models
from catalog.models.base import PUBLISHED, Entity

LOCATIONS: dict[str, type[Entity]] = {  # Outermost first.
    "star_system": models.StarSystem,
    "orbit": models.Orbit,
    "planet": models.Planet,
    "moon": models.Moon,
    "city": models.City,
    "space_station": models.SpaceStation,
    "outpost": models.Outpost,
    "poi": models.Poi,
    "terminal": models.Terminal,
}
GOODS: dict[str, type[Entity]] = {
    "commodity": models.Commodity,
    "vehicle": models.Vehicle,
    "item": models.Item,
}
KINDS = LOCATIONS | GOODS
KINDS |= {
    camel_case_to_spaces(model.__name__).replace(" ", "_"): model
    for model in PUBLISHED
    if issubclass(model, Entity) and model.SEARCHED
}


def names_of(model: type[Entity]) -> list[str]:
    """The columns that hold what a row is called."""
    return [name for name in ("name", "nickname", "code", "name_full") if hasattr(model, name)]
