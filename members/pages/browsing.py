"""The search, the day's moves, and the pages of goods and places."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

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
from catalog.pages.search import matches_table
from catalog.queries.atlas import atlas
from catalog.queries.kinds import GOODS, LOCATIONS, Named, named
from catalog.queries.names import Tables, search, spellings_of
from members.links import SITE
from members.moves import Move, biggest_moves, biggest_of_each_good
from members.pages.caching import MINUTE, CatalogVersion, cached, catalog_version, render_cached
from members.pages.categories import category_matches
from members.pages.marks import remarks
from members.pages.planners import questions_for
from members.pages.site import member_page, show
from members.pages.specs import details_of
from members.reservations.in_force import reservations_stamp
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
            context["moves"] = moves_table(request, in_brief=True)
    return show(request, "home", "Search", **context)


def search_results(request: HttpRequest, typed: str) -> list[Table]:
    """Return the categories that the text means, and the goods and places that it names."""
    tables = [model for model in SEARCHED if may_view(request, model)]
    found = [hit.row for hit in search(typed, tables, MOST_HITS)[:MOST_HITS]]
    categories, members = category_matches(request, typed)
    found = list({row.id: row for row in [*found, *members]}.values())[:MOST_HITS]
    matches = matches_table(typed, found, SITE)
    return [categories, replace(matches, empty="") if categories.rows else matches]


@member_page
def moves(request: HttpRequest) -> HttpResponse:
    require_view(request, CommodityPrice, CommodityPriceHistory)
    return show(request, "moves", "Price moves", moves=moves_table(request, in_brief=False))


def moves_table(request: HttpRequest, *, in_brief: bool) -> str:
    """Return the table of the day's moves. In brief, it has a few goods with one move each."""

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
        every = biggest_moves()
        listed = biggest_of_each_good(every)[:MOVES_AT_HOME] if in_brief else every[:MOST_MOVES]
        rows, more_url = list(map(row, listed)), reverse("members:moves") if in_brief else ""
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
    stamp = reservations_stamp() if isinstance(row, Commodity) else None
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
        spelling=spelling_of(request, named(row), GOODS.values()),
        widgets=joined(part.html for part in parts),
        anchors=[anchor for part in parts for anchor in part.anchors],
        charts=any(part.has_chart for part in parts),
    )


def spelling_of(request: HttpRequest, row: Named, tables: Tables) -> str:
    """Return what a link fills a form with to mean this row: its name, if that is enough."""
    return cached(request, lambda: spellings_of([row], tables)[row], row.id, seconds=30 * MINUTE)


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
        spelling=spelling_of(request, node, LOCATIONS.values()),
        kind=LOCATIONS[kind]._meta.verbose_name,
        trail=places.trail_of(node, SITE),
        widgets=render_cached(request, widgets, reservations_stamp(), seconds=MINUTE).html,
    )
