"""The game's versions: the one that is live, and all that have come out."""

from django.db import models

from catalog.models.base import CatalogRow, published, text


@published
class GameVersion(CatalogRow):
    """This table's one row says which version of the game UEX's figures describe."""

    live = text(50)
    ptu = text(50, "PTU")
    live_changed_at = models.DateTimeField(
        "live version changed",
        null=True,
        blank=True,
        help_text="When Station first saw this live version take another's place.",
    )

    class Meta:
        db_table = "station_game_versions"

    def __str__(self) -> str:
        return self.live or "unknown"


@published
class GameRelease(CatalogRow):
    """A release is a version of the game, with the time at which it came out."""

    uex_id = models.PositiveIntegerField("UEX id", unique=True)
    name = models.CharField(max_length=255)
    released_at = models.DateTimeField("released", null=True, blank=True)

    class Meta:
        db_table = "station_game_releases"

    def __str__(self) -> str:
        return self.name
