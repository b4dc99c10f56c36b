"""Where a site has its pages, so that the same widgets serve the admin and the players."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.safestring import SafeString

from catalog.queries.kinds import Named
from toolkit.pages.display import badge, joined, link


def nowhere(*args: object, **kwargs: object) -> str:
    return ""


@dataclass(frozen=True)
class Links:
    """Each of these functions returns an address, or "" if the site has no such page."""

    page: Callable[[Named], str]  # The page of a good or a location.
    record: Callable[..., str] = nowhere  # Any other row's page, given its model and key.
    table: Callable[..., str] = nowhere  # A list, given its model and filters.

    def to(self, row: Named) -> SafeString:
        """Return a link to the row's page, with a badge if the row is not live."""
        name = link(self.page(row), row.name)
        return name if row.is_live else joined([name, badge("not live")])
