"""A model's rows as the API gives them: their schema, and the query that fills it."""

from collections.abc import Collection
from datetime import datetime
from functools import cache
from types import GenericAlias
from typing import Any
from uuid import UUID

import pydantic
from django.db import models
from django.db.models import Field, JSONField, Model, OuterRef, QuerySet, Subquery
from django.db.models.functions import JSONObject
from pydantic import BaseModel, create_model

# A field goes by the first of these that it is a kind of. Any other is read as its driver gives it.
TYPES: dict[Any, Any] = {
    models.BooleanField: bool,
    models.IntegerField: int,
    models.DecimalField | models.FloatField: float,
    models.CharField | models.TextField: str,
    models.DateTimeField: datetime,
    models.UUIDField: UUID,
}


class Reference(BaseModel, from_attributes=True):
    id: UUID
    uex_id: int
    name: str


def names_an_entity(field: "Field[Any, Any]") -> bool:
    return all(hasattr(field.related_model, name) for name in Reference.model_fields)


def type_of(field: Any) -> Any:
    """Of the values in the field's column."""
    if field.is_relation:
        return type_of(field.target_field)
    if hasattr(field, "base_field"):
        return GenericAlias(list, type_of(field.base_field))
    return next((python for kind, python in TYPES.items() if isinstance(field, kind)), Any)


def reference_to(field: Any) -> Subquery:
    # Unlike a join, a subquery is run only for the rows that end up on the page.
    target = field.related_model.objects.filter(pk=OuterRef(field.attname))
    as_json = JSONObject(**{name: name for name in Reference.model_fields})
    return Subquery(target.values_list(as_json), output_field=JSONField())


class RowSchema:
    def __init__(self, model: type[Model], hidden: Collection[str] = ()) -> None:
        fields: list[Any] = [
            field for field in model._meta.concrete_fields if field.name not in hidden
        ]
        fields.sort(key=lambda field: field.name not in Reference.model_fields)
        self.columns: dict[str, Any] = {}
        column: Subquery[Any] | str
        declared: dict[str, Any] = {}
        for field in fields:
            if names_an_entity(field):
                name, kind, column = field.name, Reference, reference_to(field)
            else:
                name, kind, column = field.attname, type_of(field), field.attname
            self.columns[name] = column
            about = pydantic.Field(
                title=str(field.verbose_name), description=field.help_text or None
            )
            declared[name] = (kind | None if field.null else kind, about)
        self.row = create_model(f"{model.__name__}Row", **declared)
        rows: Any = GenericAlias(list, self.row)
        self.page = create_model(
            f"{model.__name__}Page",
            results=(rows, ...),
            next=(str | None, pydantic.Field(description="The next page's address, if any.")),
        )

    def read(self, rows: QuerySet[Any]) -> list[dict[str, Any]]:
        selected = rows.values_list(*self.columns.values())
        return [dict(zip(self.columns, row, strict=True)) for row in selected]


schema_of = cache(RowSchema)
