"""How the catalog's rows are named, marked and linked in the admin."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import Model

from catalog.models import Category
from catalog.pages.links import Links
from catalog.queries.kinds import KINDS
from toolkit.pages.display import badge, list_url, page_url, shown

ADMIN = Links(page=lambda row: page_url(KINDS[row.kind], row.id), record=page_url, table=list_url)


def flags_of(row: Model, prefix: str = "is_") -> list[str]:
    """The labels of the flags that are set, besides those that say whether UEX uses the row."""
    return [
        str(field.verbose_name)
        for field in row._meta.fields
        if field.name.startswith(prefix)
        and not field.name.startswith(("is_available", "is_visible"))
        and getattr(row, field.name)
    ]


def liveness(row: Any) -> str:
    """A retired row keeps the flag that it last had, which is no longer true."""
    return badge("retired", "warn") if row.retired_at else shown(row.is_available_live)


def category_labels(categories: Iterable[Category]) -> dict[Category, str]:
    """UEX gives several the same name. Those get their section and, failing that, their id."""
    labels = {category: category.name for category in categories}
    for category in namesakes(labels):
        labels[category] += f" ({category.section or 'no section'})"
    for category in namesakes(labels):
        labels[category] += f", UEX id {category.uex_id}"
    return labels


def namesakes(labels: dict[Category, str]) -> list[Category]:
    uses = Counter(labels.values())
    return [category for category, label in labels.items() if uses[label] > 1]
