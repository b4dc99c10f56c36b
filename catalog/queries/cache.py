"""Keeping what was worked out from whole tables until one of them changes."""

from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from typing import ParamSpec, TypeVar

from django.db import connection
from django.db.models import Model

P = ParamSpec("P")
Result = TypeVar("Result")


def until_changed(build: Callable[P, Result], *models: type[Model]) -> Callable[P, Result]:
    """Return `build`, with its result cached until one of the models' tables is written.

    Each call asks the database, so a write from any machine shows at once. A call with other
    arguments also builds anew, so one cached result can depend on another by taking it as one.
    """
    tables = ", ".join(f"'{model._meta.db_table}'" for model in models)
    versions = f"""
        SELECT string_agg(version::text, '' ORDER BY table_name) FROM station_table_versions
        WHERE table_name IN ({tables})
    """
    built_at: Callable[..., Result] = lru_cache(maxsize=1)(
        lambda stamp, *args, **kwargs: build(*args, **kwargs)
    )
    building = Lock()  # After a sync, one thread builds and the others wait for it.

    def current(*args: P.args, **kwargs: P.kwargs) -> Result:
        with connection.cursor() as cursor:
            cursor.execute(versions)
            [stamp] = cursor.fetchone()
        with building:
            return built_at(stamp, *args, **kwargs)

    return current
