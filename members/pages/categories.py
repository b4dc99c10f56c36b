"""Browsing a category of items, or all ships, with filters and in any order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import ClassVar
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from catalog.models import Item, RefineryMethod, Vehicle
from catalog.queries.categories import item_categories
from catalog.queries.kinds import Named
from catalog.queries.specs import (
    BOXES,
    CREW,
    FITS,
    HOLD,
    MAKER,
    PAD,
    ROLE,
    ROLES,
    SIZE,
    Entry,
    Spec,
    SpecSheet,
)
from members.pages.caching import MINUTE, render_cached
from members.pages.site import member_page, show
from members.pages.spec_filters import SpecFilters, passes
from members.pages.specs import MOST_COMPARED, cell_of, label_of, name_of, picked_in, sheet_for
from toolkit.columns import Column
from toolkit.pages.display import link
from toolkit.pages.widgets import Table
from toolkit.permissions import may_view, require_view

MOST_ROWS, MOST_ATTRIBUTES = 60, 4
USUAL_COLUMNS = (MAKER, SIZE, HOLD, BOXES, PAD, CREW)
TICK = '<input type="checkbox" name="id" value="{}" aria-label="Compare {}"{}>'


@dataclass(frozen=True)
class Listing:
    """A listing has the filters, the goods that pass them, and the form that compares some."""

    template: ClassVar[str] = "members/listing.html"
    most_compared: ClassVar[int] = MOST_COMPARED

    kind: str
    form: SpecFilters
    table: Table
    cut_from: int | None  # How many match, if the table has only the first.
    picked_elsewhere: list[Entry]  # Those that are ticked and that the table lacks.


@member_page
def index(request: HttpRequest) -> HttpResponse:
    has_ships = may_view(request, Vehicle)
    if not has_ships:
        require_view(request, Item)
    categories = item_categories().by_uex_id.values() if may_view(request, Item) else ()
    by_section = groupby(categories, key=attrgetter("section"))
    sections = [(section, list(within)) for section, within in by_section]
    return show(request, "categories", "Items and ships", sections=sections, has_ships=has_ships)


@member_page
def items(request: HttpRequest, uex_id: int) -> HttpResponse:
    require_view(request, Item)
    if (category := item_categories().by_uex_id.get(uex_id)) is None:
        raise Http404
    return listing_page(request, category.name, category.section, "item", category__uex_id=uex_id)


@member_page
def ships(request: HttpRequest) -> HttpResponse:
    require_view(request, Vehicle)
    return listing_page(request, "Ships and vehicles", "", "vehicle")


def listing_page(
    request: HttpRequest, title: str, section: str, kind: str, **lookups: int
) -> HttpResponse:
    def widgets() -> Iterator[Listing]:
        yield listing_of(request, kind, sheet_for(request, kind, **lookups))

    listing = render_cached(request, widgets, request.GET, seconds=30 * MINUTE).html
    response = show(request, "category", title, section=section, listing=listing)
    # The form sends dozens of empty fields, which would clutter an address that is shared.
    filled = [(name, value) for name, values in request.GET.lists() for value in values if value]
    response["HX-Replace-Url"] = f"{request.path}?{urlencode(filled)}".removesuffix("?")
    return response


def listing_of(request: HttpRequest, kind: str, sheet: SpecSheet) -> Listing:
    form, picked = SpecFilters(request.GET, sheet), set(picked_in(request))
    found, specs = form.entries(), columns_of(form)
    listed = found if request.GET.get("every") else found[:MOST_ROWS]
    rows = [
        (
            format_html(TICK, good.uex_id, good.name, " checked" * (good.uex_id in picked)),
            name_of(entry),
            *(cell_of(entry.values.get(spec.key)) for spec in specs),
        )
        for entry in listed
        for good in [entry.good]
    ]
    columns: list[Column | str] = [
        Column(label_of(s), "right" if sheet.is_numeric(s) and not s.is_choice else "left")
        for s in specs
    ]
    title = f"{len(found):,} of {len(sheet.entries):,}"
    notes = list(unknown_notes(form))
    if not any(spec.is_money for spec in specs):
        notes.append("There is no price to show for any of these.")
    table = Table(title, ["", "Name", *columns], rows, empty="Nothing matches.", notes=notes)
    elsewhere = [
        each for each in sheet.entries if each.good.uex_id in picked and each not in listed
    ]
    return Listing(kind, form, table, len(found) if len(listed) < len(found) else None, elsewhere)


def columns_of(form: SpecFilters) -> list[Spec]:
    """Return the usual columns, the attributes that most goods have, and any that are asked for."""
    sheet = form.sheet
    attributes = [spec for spec in sheet.specs if spec.is_attribute or spec == FITS]
    attributes.sort(key=lambda spec: -len(sheet.values_of(spec)))
    wanted = {*USUAL_COLUMNS, *attributes[:MOST_ATTRIBUTES], *form.filtered_by, form.sorted_by}
    return [spec for spec in sheet.specs if spec in wanted or spec.is_money]


def unknown_notes(form: SpecFilters) -> Iterator[str]:
    """Yield a sentence for each filter that leaves goods out only because UEX has no value."""
    sheet = form.sheet
    for spec in form.filtered_by:
        if unknown := len(sheet.entries) - len(sheet.values_of(spec)):
            yield f"“{spec.label}” is not known for {unknown:,}, which that filter leaves out."


def other_lists(request: HttpRequest, typed: str) -> Iterator[str]:
    """Yield links to the ships or the methods, for a search such as "mining ships"."""
    kind, _, noun = " ".join(typed.casefold().split()).removesuffix("s").rpartition(" ")
    if noun in ("ship", "vehicle") and may_view(request, Vehicle):
        if not kind:
            yield link(reverse("members:ships"), "Ships and vehicles")
        elif kind in ROLES:
            address = reverse("members:ships", query={ROLE.key: kind.capitalize()})
            yield link(address, f"{kind.capitalize()} ships and vehicles")
    is_methods = noun == "method" and kind in ("", "refining", "refinery")
    if is_methods and may_view(request, RefineryMethod):
        yield link(reverse("members:methods"), "Refining methods")


def category_matches(request: HttpRequest, typed: str) -> tuple[Table, list[Named]]:
    """Return links to the lists that a search such as "cooler" means, and the first one's items."""
    rows = [(each, "") for each in other_lists(request, typed)]
    categories, size = item_categories().matching(typed) if may_view(request, Item) else ([], None)
    for each in categories:
        address = reverse(
            "members:items", args=[each.uex_id], query={SIZE.key: size} if size else {}
        )
        name = f"{each.name} of size {size}" if size else f"{each.name} ({each.items:,})"
        rows.append((link(address, name), each.section))
    table = Table("Browse", ["Category", "Section"], rows)
    if not categories:
        return table, []
    sheet = sheet_for(request, "item", category__uex_id=categories[0].uex_id)
    of_size = (e for e in sheet.entries if not size or passes(e.values.get(SIZE.key), size))
    return table, [entry.good for entry in of_size]
