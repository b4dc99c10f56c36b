"""Which version of the game is live, and when each version came out."""

from datetime import datetime
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from catalog.models import GameRelease, GameVersion
from catalog.queries.cache import until_changed


class Version(NamedTuple):
    name: str
    released_at: datetime | None


def read_live_version() -> Version | None:
    """Return the live version, or None if none is known. Its date is UEX's, or else when Station
    first saw the version change, or else None."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT name, released_at FROM station_live_version")
        row = cursor.fetchone()
    return Version(*row) if row else None


live_version = until_changed(read_live_version, GameVersion, GameRelease)


def release_dates() -> dict[str, datetime]:
    """Return when each version came out, oldest first. That includes the live version if only
    Station knows its date."""
    listed = GameRelease.objects.current().filter(released_at__lte=timezone.now())
    dates = dict(listed.order_by("released_at").values_list("name", "released_at"))
    if live := live_version():
        dates.setdefault(live.name, live.released_at)
    return dict(sorted(((name, at) for name, at in dates.items() if at), key=lambda item: item[1]))
