"""The categories that have items, and finding them by what someone typed."""

import re
from typing import NamedTuple

from django.db.models import Count, Q
from django.db.models.functions import Lower

from catalog.models import Category, Item
from catalog.queries.cache import until_changed
from toolkit.matching import MISSPELT, PART, NameIndex

SIZE_IN_TEXT = re.compile(r"\b(?:size ?|s)(\d{1,2})\b", re.IGNORECASE)


class ItemCategory(NamedTuple):
    uex_id: int
    name: str
    section: str
    items: int


class Categories:
    """This index holds the categories that have items, by section and then by name."""

    def __init__(self) -> None:
        counted = Count("items", filter=Q(items__retired_at=None))
        rows = Category.objects.browsable().annotate(count=counted).filter(count__gt=0)
        self.by_uex_id = {
            row.uex_id: ItemCategory(row.uex_id, row.name, row.section or "Other", row.count)
            for row in rows.order_by(Lower("section"), Lower("name"), "uex_id")
        }
        self._index = NameIndex(
            (each, [each.name, f"{each.section} {each.name}"]) for each in self.by_uex_id.values()
        )

    def matching(self, typed: str) -> tuple[list[ItemCategory], str | None]:
        """Return the categories that text such as "size 2 cooler" means, and the size in it."""
        size = SIZE_IN_TEXT.search(typed)
        name = SIZE_IN_TEXT.sub("", typed).strip()
        matches = self._index.matches(name) if len(name) > 2 else []
        as_typed = [match.thing for match in matches if match.grade > PART]
        misspelt = [match.thing for match in matches if match.grade == MISSPELT]
        return as_typed or misspelt, str(int(size[1])) if size else None


item_categories = until_changed(Categories, Category, Item)
