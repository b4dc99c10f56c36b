"""Keeping what was worked out from whole tables until one of them changes."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from django.db import connection

from catalog.models import CatalogRow

Result = TypeVar("Result")


def until_changed(build: Callable[[], Result], *models: type[CatalogRow]) -> Callable[[], Result]:
    """Each call asks the database, so a sync on any machine shows at once."""
    stamps = " UNION ALL ".join(
        f"SELECT count(*), count(retired_at), max(updated_at) FROM {model._meta.db_table}"
        for model in models
    )
    built_at = lru_cache(maxsize=1)(lambda stamp: build())

    def current() -> Result:
        with connection.cursor() as cursor:
            cursor.execute(stamps)
            stamp = frozenset(cursor.fetchall())
        return built_at(stamp)

    return current
