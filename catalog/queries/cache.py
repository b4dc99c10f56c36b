"""Keeping what was worked out from whole tables until one of them changes."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from django.db import connection

from catalog.models import CatalogRow

Result = TypeVar("Result")

# A sum, since the last write to be committed need not bear the latest time.
STAMP = "count(retired_at), sum(extract(epoch FROM updated_at))"


def until_changed(build: Callable[[], Result], *models: type[CatalogRow]) -> Callable[[], Result]:
    """Each call asks the database, so a sync on any machine shows at once."""
    stamps = " UNION ALL ".join(f"SELECT {STAMP} FROM {model._meta.db_table}" for model in models)
    built_at = lru_cache(maxsize=1)(lambda stamp: build())

    def current() -> Result:
        with connection.cursor() as cursor:
            cursor.execute(stamps)
            stamp = frozenset(cursor.fetchall())
        return built_at(stamp)

    return current
