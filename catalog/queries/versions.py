"""Which version of the game is live, and when each version came out."""

from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from catalog.models import GameRelease, GameVersion


class Version(NamedTuple):
    name: str
    released_at: datetime | None


def live_version() -> Version | None:
    """Return the live version, or None if none is known. Its date is UEX's, or else when Station
    first saw the version change, or else None."""
    row = GameVersion.objects.current().first()
    if not (row and row.live):
        return None
    listed = GameRelease.objects.current().filter(name=row.live, released_at__lte=timezone.now())
    release = listed.order_by("released_at").last()
    return Version(row.live, release.released_at if release else row.live_changed_at)


def release_dates() -> dict[str, datetime]:
    """Return when each version came out, oldest first. That includes the live version if only
    Station knows its date."""
    listed = GameRelease.objects.current().filter(released_at__lte=timezone.now())
    dates = dict(listed.order_by("released_at").values_list("name", "released_at"))
    if live := live_version():
        dates.setdefault(live.name, live.released_at)
    return dict(sorted(((name, at) for name, at in dates.items() if at), key=lambda item: item[1]))
