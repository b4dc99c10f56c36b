from catalog.models.base import CatalogRow, published, text


@published
class GameVersion(CatalogRow):
    """The one row that says which version of the game UEX's figures describe."""

    live = text(50)
    ptu = text(50, "PTU")

    class Meta:
        db_table = "station_game_versions"

    def __str__(self) -> str:
        return self.live or "unknown"
