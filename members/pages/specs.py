"""Showing the specifications of items and ships, in lists, comparisons and their own pages."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, ClassVar

from django.http import HttpRequest
from django.urls import reverse

from catalog.models import Item, Vehicle
from catalog.queries.spec_values import Value
from catalog.queries.specs import CREW, HOLD, PAD, Entry, Spec, SpecSheet, item_sheet, ship_sheet
from members.links import SITE
from members.pages.caching import CatalogVersion, catalog_version
from toolkit.pages.display import NOTHING, badge, joined, link
from toolkit.permissions import may_view

MOST_COMPARED = 4
IN_HEADLINE = (HOLD, PAD, CREW)  # A ship's page shows these above its details.


@dataclass(frozen=True)
class Details:
    """This card lists all that is known of one item or ship."""

    template: ClassVar[str] = "members/details.html"
    anchor: ClassVar[str] = "details"

    facts: list[tuple[str, str]]
    links: list[tuple[str, str]]  # Each button's label and address.


def sheet_for(request: HttpRequest, kind: str, **lookups: Any) -> SpecSheet:
    """Return what the reader may see of the items or vehicles that the lookups find."""
    sheet = cached_sheet(catalog_version(request), kind, **lookups)
    return sheet.limited_to(partial(may_view, request))


@lru_cache(maxsize=200)
def cached_sheet(version: CatalogVersion, kind: str, **lookups: Any) -> SpecSheet:
    """Return the sheet. `version` is there only to be part of the cache's key."""
    if kind == "item":
        return item_sheet(Item.objects.browsable().filter(**lookups))
    return ship_sheet(Vehicle.objects.browsable().filter(**lookups))


def picked_in(request: HttpRequest) -> list[int]:
    """Return the UEX ids of the goods that the address names for a comparison."""
    ids = (each for each in request.GET.getlist("id") if each.isdecimal() and len(each) < 10)
    return list(dict.fromkeys(map(int, ids)))


def name_of(entry: Entry) -> str:
    return joined([SITE.to(entry.good), entry.is_concept and badge("concept", "warn")])


def label_of(spec: Spec) -> str:
    return f"{spec.label} (aUEC)" if spec.is_money else spec.label


def cell_of(value: Value | None) -> str:
    if value is None:
        return NOTHING
    return joined([value.text, value.caution and badge(value.caution, "warn")])


def details_of(request: HttpRequest, row: Item | Vehicle, kind: str) -> Details:
    sheet = sheet_for(request, kind, pk=row.pk)
    facts: list[tuple[str, str]] = []
    links = [("Compare", reverse("members:compare", args=[kind], query={"id": row.uex_id}))]
    if isinstance(row, Vehicle):
        links.append(("All ships", reverse("members:ships")))
    elif category := row.category:
        address = "" if category.retired_at else reverse("members:items", args=[category.uex_id])
        section = category.section if category.section != category.name else None
        facts.append(("Category", joined([section, link(address, category.name)], " / ")))
    for spec in sheet.specs:
        if spec not in IN_HEADLINE:
            label = f"Lowest {spec.label.lower()} (aUEC)" if spec.is_money else spec.label
            facts.append((label, cell_of(sheet.values_of(spec)[0])))
    return Details(facts, links)
