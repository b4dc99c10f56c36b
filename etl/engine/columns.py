"""How a model's fields line up with the keys of UEX's records."""

from dataclasses import dataclass
from typing import Any, cast

from django.db import models

from catalog.models import CatalogRow
from etl.engine.values import Reader, reader_for

Model = type[CatalogRow]


@dataclass(frozen=True, eq=False, slots=True)
class Column:
    field: "models.Field[Any, Any]"
    name: str  # In the table, such as orbit_id.
    keys: tuple[str, ...]  # Its spellings in a record. With none, a rule fills it.
    read: Reader
    default: Any
    required: bool
    is_reference: bool

    @property
    def target(self) -> Model:
        """The table that a reference points at."""
        return cast(Model, self.field.related_model)

    def key_in(self, record: dict[str, Any]) -> str:
        """The spelling that this record uses."""
        return next((key for key in self.keys if record.get(key) is not None), self.keys[0])


def columns_of(model: Model, keys: dict[str, str]) -> list[Column]:
    """Field `x` reads key `x`, and foreign key `x` reads `id_x`, unless `keys` says otherwise."""
    keys = {"uex_id": "id", "parent_uex_id": "id_parent", "parent": ""} | keys
    own = {field.name for field in CatalogRow._meta.fields}
    return [
        Column(
            field=field,
            name=field.attname,
            keys=tuple(keys.get(field.name, "id_" * field.is_relation + field.name).split()),
            read=reader_for(field),
            default=field.get_default() if field.has_default() else None,
            required=not (field.null or field.has_default()),
            is_reference=field.is_relation,
        )
        for field in model._meta.fields
        if field.name not in own
    ]
