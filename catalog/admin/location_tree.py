"""The location tree, whose branches load as they are opened."""

from collections import deque
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.utils.html import format_html
from django.utils.safestring import SafeString

from catalog.admin.labels import ADMIN
from catalog.pages.forms import LocationTreeForm
from catalog.pages.places import lacks_only_pads, unknown_pads_note
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.filters import location_tree
from catalog.queries.kinds import LOCATIONS, PLACES
from toolkit.admin.pages import page
from toolkit.admin.site import admin_page
from toolkit.pages.display import badge
from toolkit.permissions import require_view

ROWS_AT_ONCE = 150  # Branches past this many rows start closed.
ICONS = {
    "star_system": "flare",
    "orbit": "orbit",
    "planet": "public",
    "moon": "dark_mode",
    "city": "location_city",
    "space_station": "satellite_alt",
    "outpost": "cabin",
    "poi": "location_on",
    "terminal": "storefront",
}


@admin_page("locations/", "location-tree")
def locations(request: HttpRequest) -> HttpResponse:
    require_view(request, *LOCATIONS.values())
    form = LocationTreeForm(request)
    roots = location_tree(form.where, text=form.text)
    opened = open_branches(request, form, roots)
    notes = unknown_pads_note(places_lacking_pads(form), "place")
    rows = tree_rows(roots, opened)
    return page(request, "catalog/locations", "Location tree", form=form, rows=rows, notes=notes)


@admin_page("locations/<uuid:pk>/", "location-branch")
def branch(request: HttpRequest, pk: UUID) -> HttpResponse:
    require_view(request, *LOCATIONS.values())
    if pk not in atlas().nodes:
        raise Http404
    form = LocationTreeForm(request)
    nodes = location_tree(form.where, text=form.text, within=pk)
    return render(request, "admin/catalog/branch.html", {"rows": tree_rows(nodes, set())})


def open_branches(
    request: HttpRequest, form: LocationTreeForm, roots: list[LocationNode]
) -> set[UUID]:
    """Return the branches that the page asks to keep open, and those that show a filter's finds."""
    is_narrowed = bool(form.text or form.where.pad or form.where.facilities)
    if "open" not in request.GET:
        return branches_to_open(roots, deep=is_narrowed)
    listed = set(request.GET["open"].split(","))
    opened = {node.id for node in atlas().nodes.values() if node.reference in listed}
    # Only a change of filter opens more. Back and a reload find the tree just as it was.
    if is_narrowed and "HX-Request" in request.headers:
        opened |= branches_to_open(roots, deep=True)
    return opened


def places_lacking_pads(form: LocationTreeForm) -> int:
    if not form.where.pad:
        return 0
    roots = location_tree(replace(form.where, pad=None), text=form.text)
    places = (node for root in roots for node in root.walk() if node.kind in PLACES)
    return sum(lacks_only_pads(place, form.where) for place in places)


def branches_to_open(roots: list[LocationNode], *, deep: bool) -> set[UUID]:
    """Return the roots or, if `deep`, all branches, outermost first and as many as fit."""
    opened, room, ahead = set(), ROWS_AT_ONCE - len(roots), deque(roots)
    while ahead:
        node = ahead.popleft()
        if len(node.children) <= room:
            opened.add(node.id)
            room -= len(node.children)
            ahead += node.children if deep else []
    return opened


def tree_rows(nodes: list[LocationNode], opened: set[UUID]) -> list[dict[str, Any]]:
    return [
        {
            "node": n,
            "label": label(n),
            "rows": tree_rows(n.children, opened) if n.id in opened else [],
        }
        for n in nodes
    ]


def label(node: LocationNode) -> SafeString:
    notes = [str(LOCATIONS[node.kind]._meta.verbose_name)]
    if node.children and (count := sum(each.kind == "terminal" for each in node.walk())):
        notes.append(f"{count:,} terminal{pluralize(count)}")
    return format_html(
        '<span class="material-symbols-outlined" aria-hidden="true">{}</span>{}<small>{}</small>{}',
        ICONS[node.kind],
        ADMIN.to(node),
        " · ".join(notes),
        badge(f"pads {' '.join(node.pad_types)}", "info") if node.pad_types else "",
    )
