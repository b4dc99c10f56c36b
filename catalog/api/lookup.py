"""Finding the row that a client means by a UUID, a number or a name."""

from collections.abc import Iterator
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet, UUIDField
from ninja.errors import HttpError

from catalog.models import CatalogRow, Entity
from catalog.queries.kinds import names_of
from toolkit.api.errors import refuse

Row = TypeVar("Row", bound=Model)
MOST_NAMED = 10


def find(model: type[Row], key: str, parameter: str, *, source: str = "query") -> Row:
    """A key that names nothing is a 404 in the path, and a 422 in the query."""
    noun = model._meta.verbose_name
    for condition in readings(model, key):
        match list(findable(model).filter(condition)[:MOST_NAMED]):
            case [row]:
                return row
            case [*rows] if rows:
                listed = ", ".join(sorted(f"{row} ({row.pk})" for row in rows))
                raise refuse(parameter, f"{key!r} could be any of: {listed}.", source=source)
    message = f"There is no {noun} {key!r}."
    raise HttpError(404, message) if source == "path" else refuse(parameter, message)


def findable(model: type[Row]) -> QuerySet[Row]:
    """A retired row keeps its address, since clients and other rows still hold it."""
    rows = model._default_manager.all()
    if issubclass(model, CatalogRow) and model.BROWSABLE:
        return rows.filter(model.BROWSABLE | Q(retired_at__isnull=False))
    return rows


def readings(model: Any, key: str) -> Iterator[Q]:
    """What the key may mean, likeliest first."""
    has_uuid = isinstance(model._meta.pk, UUIDField)
    if has_uuid and (uuid := as_uuid(key)):
        yield Q(pk=uuid)
    elif key.isascii() and key.isdigit():
        if not has_uuid:
            yield Q(pk=int(key))
        elif hasattr(model, "uex_id"):
            yield Q(uex_id=int(key))
    elif issubclass(model, Entity):
        for column in names_of(model):
            yield Q((f"{column}__iexact", key), retired_at=None)


def as_uuid(key: str) -> UUID | None:
    try:
        return UUID(key)
    except ValueError:
        return None
