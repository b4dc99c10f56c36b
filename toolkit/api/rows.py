"""A model's rows as the API gives them: their schema, and the query that fills it."""

from collections.abc import Collection
from datetime import datetime
from functools import cache
from types import GenericAlias
from typing import Any
from uuid import UUID

import pydantic
from django.db import connection, models
from django.db.models import Field, Model, QuerySet
from pydantic import BaseModel, create_model

from toolkit.bulk import FOR_JSON, tuples
from toolkit.spreadsheets import columns_for

# A field has the type of the first class here that it belongs to, or else Any.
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
    """Return the Python type of the values in the field's column."""
    if field.is_relation:
        return type_of(field.target_field)
    if hasattr(field, "base_field"):
        return GenericAlias(list, type_of(field.base_field))
    return next((python for kind, python in TYPES.items() if isinstance(field, kind)), Any)


def page_schema(name: str, row: type[BaseModel]) -> type[BaseModel]:
    """Return the schema of a page of such rows."""
    rows: Any = GenericAlias(list, row)
    return create_model(
        f"{name}Page",
        results=(rows, ...),
        next=(str | None, pydantic.Field(description="The next page's address, if any.")),
    )


class RowSchema:
    """A row schema describes a model's rows, and reads them in that shape."""

    def __init__(self, model: type[Model], hidden: Collection[str] = ()) -> None:
        fields: list[Any] = [
            field for field in model._meta.concrete_fields if field.name not in hidden
        ]
        fields.sort(key=lambda field: field.name not in Reference.model_fields)
        self._columns = [field.attname for field in fields]
        self._keys: list[str] = []
        self._targets: dict[str, str] = {}  # The table that each reference names a row of.
        declared: dict[str, Any] = {}
        for field in fields:
            if names_an_entity(field):
                name, kind = field.name, Reference
                self._targets[name] = field.related_model._meta.db_table
            else:
                name, kind = field.attname, type_of(field)
            self._keys.append(name)
            about = pydantic.Field(
                title=str(field.verbose_name), description=field.help_text or None
            )
            declared[name] = (kind | None if field.null else kind, about)
        self.row = create_model(f"{model.__name__}Row", **declared)
        self.page = page_schema(model.__name__, self.row)
        self.csv_columns = columns_for(fields)

    def read(self, rows: QuerySet[Any]) -> list[dict[str, Any]]:
        selected = tuples(rows.values_list(*self._columns), FOR_JSON)
        found = [dict(zip(self._keys, row, strict=True)) for row in selected]
        references = self._references_in(found)
        for row in found:
            for key in self._targets:
                row[key] = references.get(row[key])
        return found

    def _references_in(self, found: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
        """Return the rows that these refer to, by UUID. One query is cheaper than many joins."""
        queries, parameters = [], []
        for key, table in self._targets.items():
            if ids := {row[key] for row in found} - {None}:
                queries.append(f"SELECT id::text, uex_id, name FROM {table} WHERE id = ANY(%s)")
                parameters.append(f"{{{','.join(ids)}}}")
        if not queries:
            return {}
        with connection.cursor() as cursor:
            cursor.execute(" UNION ALL ".join(queries), parameters)
            return {pk: {"id": pk, "uex_id": n, "name": name} for pk, n, name in cursor.fetchall()}


schema_of = cache(RowSchema)
