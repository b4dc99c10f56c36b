"""Links to the members' pages of goods and places."""

from django.urls import reverse

from catalog.pages.links import Links
from catalog.queries.kinds import GOODS, Named


def page_url(row: Named) -> str:
    if row.kind == "refinery_method":
        return reverse("members:methods")
    view = "members:good" if row.kind in GOODS else "members:place"
    return reverse(view, args=[row.kind, row.uex_id])


SITE = Links(page_url)
