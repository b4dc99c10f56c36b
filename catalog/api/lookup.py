"""Finding the row that a client means by a UUID, a number or a name."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet, UUIDField
from ninja.errors import HttpError

from catalog.models import CatalogRow, Entity
from catalog.queries.kinds import Named, kind_of, named
from catalog.queries.names import AmbiguousNameError, NoMatchError, resolve
from toolkit.api.errors import refuse
from toolkit.matching import PHRASE

Row = TypeVar("Row", bound=Model)
noted_keys: ContextVar[dict[tuple[str, str], str] | None] = ContextVar("noted_keys", default=None)


@contextmanager
def noting_keys() -> Iterator[dict[tuple[str, str], str]]:
    """Collect the primary key of each row that is found, by the parameter and the key as typed."""
    found: dict[tuple[str, str], str] = {}
    token = noted_keys.set(found)
    try:
        yield found
    finally:
        noted_keys.reset(token)


def note(parameter: str, key: str, pk: object) -> None:
    if (found := noted_keys.get()) is not None:
        found[parameter, key] = str(pk)


def find(model: type[Row], key: str, parameter: str, *, source: str = "query") -> Row:
    """Return the row that the key names. No such row is a 404 in the path and a 422 elsewhere."""
    noun, condition = str(model._meta.verbose_name), by_id(model, key)
    if condition is None and issubclass(model, Entity):
        condition = Q(pk=by_name([model], noun, key, parameter, source).id)
    rows: list[Row] = list(findable(model).filter(condition)[:2]) if condition else []
    match rows:
        case [row]:
            note(parameter, key, row.pk)
            return row
        case [_, _]:
            raise refuse(parameter, f"Several rows have the id {key}. Give a UUID.", source=source)
    raise not_found(f"There is no {noun} {key!r}.", parameter, source)


def find_among(
    tables: list[type[Entity]], noun: str, key: str, parameter: str, *, source: str = "query"
) -> Named:
    """Return the row that the key names in any of the tables, or refuse the parameter."""
    if len(tables) == 1 and by_id(tables[0], key):
        return named(find(tables[0], key, parameter, source=source))
    if uuid := as_uuid(key):
        for table in tables:
            if row := findable(table).filter(pk=uuid).first():
                return named(row)
        raise not_found(f"There is no {noun} {key!r}.", parameter, source)
    if key.isdigit() and tables:
        example = f"{kind_of(tables[0])}:{key}"
        raise refuse(parameter, f"A UEX id needs its kind here, such as {example}.", source=source)
    found = by_name(tables, noun, key, parameter, source)
    note(parameter, key, found.id)
    return found


def by_name(tables: list[type[Entity]], noun: str, name: str, parameter: str, source: str) -> Named:
    """Return the row with this name. Only whole words count, so a typo never gives another row."""
    try:
        return resolve(name, tables, noun, worst_grade=PHRASE)
    except AmbiguousNameError as error:
        raise refuse(parameter, str(error), source=source) from None
    except NoMatchError as error:
        message = f"There is no {noun} {name!r}.{error.suggestion}"
        raise not_found(message, parameter, source) from None


def not_found(message: str, parameter: str, source: str) -> Exception:
    if source == "path":
        return HttpError(404, message)
    return refuse(parameter, message, source=source)


@cache
def findable(model: type[Row]) -> QuerySet[Row]:
    """Return the rows that have an address. Retired ones do, since clients still hold theirs."""
    naming = ["pk", "uex_id", "name", "is_available_live"]  # All that callers need of it.
    rows = model._default_manager.only(*(name for name in naming if hasattr(model, name)))
    if issubclass(model, CatalogRow) and model.BROWSABLE:
        return rows.filter(model.BROWSABLE | Q(retired_at__isnull=False))
    return rows


def by_id(model: type[Model], key: str) -> Q | None:
    """Return the condition for a key that is a UUID or a number, or None for any other."""
    is_number = key.isascii() and key.isdigit()
    if not isinstance(model._meta.pk, UUIDField):
        return Q(pk=int(key)) if is_number else None
    if uuid := as_uuid(key):
        return Q(pk=uuid)
    return Q(uex_id=int(key)) if is_number and hasattr(model, "uex_id") else None


def as_uuid(key: str) -> UUID | None:
    try:
        return UUID(key)
    except ValueError:
        return None
