"""The filters of a list, which follow from its model's fields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any
from uuid import UUID

from django.db.models import BooleanField, CharField, Model, Q
from ninja import Query
from pydantic import BaseModel, BeforeValidator, Field, create_model

from catalog.api.lookup import find
from catalog.models import FACILITIES, PAD_SIZES, Entity, StarSystem
from catalog.queries.facilities import facility_named
from catalog.queries.filters import Where, conditions_for
from toolkit.api.parameters import Key, Text, one_of, several
from toolkit.api.rows import names_an_entity

LONGEST_LABEL = 100  # Shorter text columns hold a type or a code, and longer ones prose.
RENAMED = {"terminal_type": "type"}


@dataclass(frozen=True)
class Filter:
    kind: Any
    meaning: str
    condition: Callable[[Any], Q] = lambda value: Q()


Facility = Annotated[one_of(FACILITIES), BeforeValidator(facility_named)]  # type: ignore[valid-type]
WHERE_FILTERS = {
    "system": Filter(Key, "In this star system: a UUID, UEX id or name."),
    "live": Filter(bool, "In the live game, or not."),
    "pad": Filter(one_of(PAD_SIZES), "With a pad this size or larger."),
    "facility": Filter(several(Facility), "With all of these."),
}


def parameters_for(name: str, filters: dict[str, Filter], base: type[BaseModel] = BaseModel) -> Any:
    fields: dict[str, Any] = {
        parameter: (declared.kind, Field(None, description=declared.meaning))
        for parameter, declared in filters.items()
    }
    return create_model(name, __base__=base, **fields)


def querying(parameters: Any) -> Callable[[Any], Any]:
    """Give a view's `parameters` a schema that is built at run time."""

    def annotate(view: Any) -> Any:
        view.__annotations__["parameters"] = Annotated[parameters, Query()]  # type: ignore[type-arg]
        return view

    return annotate


def where_in(parameters: BaseModel) -> Where:
    given = dict(parameters)
    system = given.get("system")
    return Where(
        system=find(StarSystem, system, "system").pk if system else None,
        live=given.get("live"),
        pad=given.get("pad"),
        facilities=tuple(given.get("facility") or ()),
    )


def filters_of(model: type[Model]) -> dict[str, Filter]:
    filters = {name: WHERE_FILTERS[name] for name in conditions_for(model)}
    if issubclass(model, Entity):
        filters["name"] = Filter(Text, "Part of the name.", lambda text: Q(name__icontains=text))
    return filters | dict(field_filters(model))


def field_filters(model: type[Model]) -> Iterator[tuple[str, Filter]]:
    covered = {"star_system", "is_available_live", *FACILITIES}
    for field in model._meta.concrete_fields:
        if field.name not in covered and (declared := filter_on(field)):
            yield RENAMED.get(field.name, field.name), declared


def filter_on(field: Any) -> Filter | None:
    name = field.name

    def equals(value: Any) -> Q:
        return Q((name, value))

    if names_an_entity(field):
        meaning = f"The {field.related_model._meta.verbose_name}'s UUID, UEX id or name."
        return Filter(Key, meaning, lambda key: equals(find(field.related_model, key, name)))
    if field.is_relation:
        return Filter(UUID, f"The {field.verbose_name}'s UUID.", equals)
    if isinstance(field, BooleanField):
        return Filter(bool, "", equals)
    if field.choices:
        return Filter(one_of(value for value, _ in field.choices), "", equals)
    if isinstance(field, CharField) and field.editable and (field.max_length or 0) <= LONGEST_LABEL:
        return Filter(Text, "All of it, in any case.", lambda text: Q((f"{name}__iexact", text)))
    return None
