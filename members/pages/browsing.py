"""The search, the day's moves, and the pages of goods and places."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from catalog.models import (
    Commodity,
    CommodityPrice,
    CommodityPriceHistory,
    Entity,
    Item,
    RefineryMethod,
    StarSystem,
    Vehicle,
)
from catalog.pages import goods, places
from catalog.pages.forms import SearchForm
from catalog.pages.history import history_widgets
from catalog.pages.jump_map import jump_widgets
from catalog.pages.offers import offer_widgets, terminal_widgets
from catalog.pages.refineries import bonus_widgets, refinery_widgets
from catalog.queries.atlas import atlas
from catalog.queries.kinds import GOODS, KINDS, LOCATIONS, Named, named
from catalog.queries.names import search, whereabouts
from members import runs
from members.links import SITE
from members.moves import Move, biggest_moves
from members.pages.caching import MINUTE, CatalogVersion, catalog_version, render_cached
from members.pages.categories import category_matches
from members.pages.planners import questions_for
from members.pages.runs import remarks
from members.pages.site import member_page, show
from members.pages.specs import details_of
from toolkit.columns import Column
from toolkit.pages.display import badge, joined, shown
from toolkit.pages.widgets import Table, Widget
from toolkit.permissions import may_view, require_view

MOST_HITS, MOST_MOVES, MOVES_AT_HOME = 30, 50, 5
SEARCHED: list[type[Entity]] = [*LOCATIONS.values(), *GOODS.values(), RefineryMethod]
NO_MOVES = "No price has moved in the last 24 hours."


@member_page
def home(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request)
    context: dict[str, Any] = {"form": form}
    if form.text:
        context["widgets"] = search_results(request, form.text)
    else:
        context["questions"] = questions_for(request)
        context["has_items"], context["has_ships"] = (may_view(request, m) for m in (Item, Vehicle))
        if may_view(request, CommodityPrice, CommodityPriceHistory):
            context["moves"] = moves_table(
                request, MOVES_AT_HOME, more_url=reverse("members:moves")
            )
    return show(request, "home", "Search", **context)


def search_results(request: HttpRequest, typed: str) -> list[Table]:
    """Return the categories that the text means, and the goods and places that it names."""
    tables = [model for model in SEARCHED if may_view(request, model)]
    found = [hit.row for hit in search(typed, tables, MOST_HITS)[:MOST_HITS]]
    categories, members = category_matches(request, typed)
    found = list({row.id: row for row in [*found, *members]}.values())[:MOST_HITS]
    badges = badges_of(found)
    rows = [(joined([SITE.to(row), badges[row.id]]), whereabouts(row)) for row in found]
    nothing = "" if categories.rows else f"Nothing is called anything like “{typed}”."
    if not any(where for _, where in rows):
        return [categories, Table("Best matches", ["Name"], [r[:1] for r in rows], empty=nothing)]
    return [categories, Table("Best matches", ["Name", "Where"], rows, empty=nothing)]


def badges_of(found: list[Named]) -> dict[UUID, str]:
    """Return what each row is: its kind, an item's category, or that a ship is a concept."""
    badges: dict[UUID, str] = {row.id: badge(KINDS[row.kind]._meta.verbose_name) for row in found}
    item_ids, ship_ids = ([r.id for r in found if r.kind == kind] for kind in ("item", "vehicle"))
    items = Item.objects.filter(pk__in=item_ids).exclude(category=None)
    badges |= {pk: badge(name) for pk, name in items.values_list("pk", "category__name")}
    concepts = Vehicle.objects.filter(pk__in=ship_ids, is_concept=True).values_list("pk", flat=True)
    return badges | dict.fromkeys(concepts, badge("concept vehicle", "warn"))


@member_page
def moves(request: HttpRequest) -> HttpResponse:
    require_view(request, CommodityPrice, CommodityPriceHistory)
    return show(request, "moves", "Price moves", moves=moves_table(request, MOST_MOVES))


def moves_table(request: HttpRequest, most: int, more_url: str = "") -> str:
    def row(move: Move) -> list[Any]:
        offer = move.offer
        suits_the_player = (move.change > 0) == (offer.side == "sell")
        change = badge(f"{move.change:+.1%}", "good" if suits_the_player else "bad")
        where = joined([f"{offer.side.title()} at", SITE.to(offer.terminal)])
        prices = joined([shown(move.was), "→", shown(offer.price)])
        return [joined([SITE.to(offer.good), change]), where, prices, offer.reported_at]

    def table() -> Iterator[Widget]:
        columns: list[Column | str] = [
            "Commodity",
            "",
            Column("Price", align="right"),
            Column("Reported", align="right"),
        ]
        rows = list(map(row, biggest_moves()[:most]))
        yield Table("The day's biggest moves", columns, rows, more_url, NO_MOVES)

    return render_cached(request, table, seconds=MINUTE).html


@lru_cache(maxsize=1000)
def cached_good(version: CatalogVersion, kind: str, uex_id: int) -> Entity:
    """Return the good's row. `version` is there only to be part of the cache's key."""
    return get_object_or_404(GOODS[kind].objects.browsable(), uex_id=uex_id)


@member_page
def good(request: HttpRequest, kind: str, uex_id: int) -> HttpResponse:
    if kind not in GOODS:
        raise Http404
    require_view(request, GOODS[kind])
    row = cached_good(catalog_version(request), kind, uex_id)

    def offers() -> Iterator[Widget]:
        if isinstance(row, Vehicle):
            yield goods.ship_figures(row)
        if isinstance(row, Item | Vehicle):
            yield details_of(request, row, kind)
        if isinstance(row, Commodity):
            remark = remarks(request, Q(commodity=row))
            refineries = refinery_widgets(request, row, SITE)
            yield from offer_widgets(request, named(row), SITE, remark, below=refineries)
        else:
            yield from offer_widgets(request, named(row), SITE)

    # Only a commodity has a history, and claims or marks on its offers.
    stamp = runs.stamp() if isinstance(row, Commodity) else None
    parts = [render_cached(request, offers, request.GET, stamp, seconds=MINUTE)]
    if isinstance(row, Commodity):
        terminal = request.GET.get("terminal")
        history = partial(history_and_family, request, row)
        parts.append(render_cached(request, history, terminal, seconds=30 * MINUTE))
    return show(
        request,
        "good",
        row.name,
        good=named(row),
        row=row,
        widgets=joined(part.html for part in parts),
        anchors=[anchor for part in parts for anchor in part.anchors],
        charts=any(part.has_chart for part in parts),
    )


def history_and_family(request: HttpRequest, commodity: Commodity) -> Iterator[Widget]:
    yield from history_widgets(request, commodity, SITE)
    yield from goods.family_widgets(commodity, SITE)


@member_page
def place(request: HttpRequest, kind: str, uex_id: int) -> HttpResponse:
    if kind not in LOCATIONS:
        raise Http404
    require_view(request, LOCATIONS[kind])
    if (node := atlas().by_kind[kind].get(uex_id)) is None:
        raise Http404

    def widgets() -> Iterator[Widget]:
        yield places.Facilities(node)
        yield from bonus_widgets(request, node, SITE)
        if kind == "terminal":
            yield from terminal_widgets(request, node, SITE, remarks(request, Q(terminal=node.id)))
        elif kind == "star_system":
            yield from jump_widgets(request, StarSystem.objects.get(pk=node.id), SITE)
        yield places.surroundings(request, node, SITE)

    return show(
        request,
        "place",
        node.name,
        place=node,
        kind=LOCATIONS[kind]._meta.verbose_name,
        trail=places.trail_of(node, SITE),
        widgets=render_cached(request, widgets, runs.stamp(), seconds=MINUTE).html,
    )
