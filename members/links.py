"""Links to the members' pages of goods and places."""

from functools import lru_cache

from django.urls import reverse

from catalog.pages.links import Links
from catalog.queries.kinds import GOODS, Named


def page_url(row: Named) -> str:
    return address_of(row.kind, row.uex_id)


@lru_cache(maxsize=10_000)  # A table of offers has dozens of links, and reversing is slow.
def address_of(kind: str, uex_id: int) -> str:
    if kind == "refinery_method":
        return reverse("members:methods")
    view = "members:good" if kind in GOODS else "members:place"
    return reverse(view, args=[kind, uex_id])


SITE = Links(page_url)
