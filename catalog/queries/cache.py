"""Keeping what was worked out from whole tables until one of them changes."""

from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from typing import ParamSpec, TypeVar

from django.db import connection

from catalog.models import CatalogRow

P = ParamSpec("P")
Result = TypeVar("Result")

# A sum, since the last write to be committed need not bear the latest time.
STAMP = "count(retired_at), sum(extract(epoch FROM updated_at))"


def until_changed(build: Callable[P, Result], *models: type[CatalogRow]) -> Callable[P, Result]:
    """Each call asks the database, so a sync on any machine shows at once. A call with other
    arguments builds anew too, which is how one such result follows another that it rests on."""
    stamps = " UNION ALL ".join(f"SELECT {STAMP} FROM {model._meta.db_table}" for model in models)
    built_at: Callable[..., Result] = lru_cache(maxsize=1)(
        lambda stamp, *args, **kwargs: build(*args, **kwargs)
    )
    turn = Lock()  # After a sync, one thread builds and the others wait for it.

    def current(*args: P.args, **kwargs: P.kwargs) -> Result:
        with connection.cursor() as cursor:
            cursor.execute(stamps)
            stamp = frozenset(cursor.fetchall())
        with turn:
            return built_at(stamp, *args, **kwargs)

    return current
