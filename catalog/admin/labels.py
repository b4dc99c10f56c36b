"""How the catalog's rows are named, marked and linked in the admin."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import Model

from catalog.models import Category
from catalog.pages.links import Links
from catalog.queries.kinds import KINDS
from toolkit.pages.display import badge, list_url, page_url, shown

ADMIN = Links(page=lambda row: page_url(KINDS[row.kind], row.id), record=page_url, table=list_url)


def flags_of(row: Model, prefix: str = "is_") -> list[str]:
    """Return the labels of the row's true flags, apart from availability and visibility."""
    return [
        str(field.verbose_name)
        for field in row._meta.fields
        if field.name.startswith(prefix)
        and not field.name.startswith(("is_available", "is_visible"))
        and getattr(row, field.name)
    ]


def liveness(row: Any) -> str:
    """Return whether the row is live, or "retired", since a retired row's flag is out of date."""
    return badge("retired", "warn") if row.retired_at else shown(row.is_available_live)


def category_labels(categories: Iterable[Category]) -> dict[Category, str]:
    """Return a label for each category. Those that share a name add their section, type or id."""
    namesakes = defaultdict(list)
    labels = {category: category.name for category in categories}
    for category in labels:
        namesakes[category.name].append(category)
    for group in (group for group in namesakes.values() if len(group) > 1):
        sections = [category.section or "no section" for category in group]
        types = [category.type or "no type" for category in group]
        ids = [f"UEX id {category.uex_id}" for category in group]
        details = next(each for each in (sections, types, ids) if len(set(each)) == len(group))
        for category, detail in zip(group, details, strict=True):
            labels[category] = f"{category.name} ({detail})"
    return labels
