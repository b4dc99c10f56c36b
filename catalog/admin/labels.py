"""How the catalog's rows are named and marked on pages."""

from django.db.models import Model
from django.utils.safestring import SafeString

from catalog.queries.kinds import KINDS, Named
from toolkit.admin.display import badge, joined, link, page_url


def flags_of(row: Model, prefix: str = "is_") -> list[str]:
    """The labels of the flags that are set, besides those that say whether UEX uses the row."""
    return [
        str(field.verbose_name)
        for field in row._meta.fields
        if field.name.startswith(prefix)
        and not field.name.startswith(("is_available", "is_visible"))
        and getattr(row, field.name)
    ]


def located(found: Named) -> SafeString:
    """A link to what a tree or the search found, marked if it is not live."""
    name = link(page_url(KINDS[found.kind], found.id), found.name)
    return name if found.is_live else joined([name, badge("not live")])
