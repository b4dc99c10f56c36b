"""Offers on the pages of goods and terminals."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from django.http import HttpRequest
from django.utils.text import capfirst

from catalog.pages.forms import OffersForm
from catalog.pages.links import Links
from catalog.pages.places import lacks_only_pads, unknown_pads_note
from catalog.queries.filters import Where
from catalog.queries.kinds import Named
from catalog.queries.offers import (
    MARKETS,
    REASONS,
    SIDES,
    Basis,
    Market,
    Offer,
    Side,
    best_prices,
    missing_prices,
    offers_at,
)
from toolkit.columns import Column
from toolkit.pages.display import badge, joined, link, shown
from toolkit.pages.widgets import Table, Widget
from toolkit.permissions import may_view

MOST_OFFERS, MOST_LEFT_OUT, MOST_AT_TERMINAL = 25, 10, 150
SELF_EVIDENT = ("not live", "sold out", "full")
VOLUME_MEANINGS = {
    "buy": "Prices are for one SCU. Stock is how much was for sale at the last report.",
    "sell": "Prices are for one SCU. Room is how much more a terminal will buy.",
}
BASIS_MEANINGS = {
    "estimated": "UEX has no firm figure, so this is judged from what the good's buyers take.",
    "unknown": "Nobody has reported how much, so plans set no limit.",
}
VOLUMES = {"buy": Column("Stock (SCU)", align="right"), "sell": Column("Room (SCU)", align="right")}

# What a site has to add to an offer, such as a button. It fills a last column.
Remark = Callable[[Offer], str]
Cells = dict[Column | str, list[Any]]  # A table's cells, column by column.


@dataclass(frozen=True)
class OfferTables:
    template: ClassVar[str] = "parts/offers.html"

    form: OffersForm
    tables: list[Widget]


def offer_widgets(
    request: HttpRequest,
    good: Named,
    links: Links,
    remark: Remark | None = None,
    below: Iterable[Widget] = (),
) -> Iterator[Widget]:
    """Yield the tables of where to buy, sell and rent a good, under the query string's filters.

    Pass other widgets that follow the same filters as `below`.
    """
    markets = {m.name: m for m in MARKETS if m.goods == good.kind and may_view(request, m.model)}
    if not markets:
        yield from below
        return
    form = OffersForm(request)
    where = form.where
    best = best_prices(good, replace(where, pad=None))
    is_filtered = where.system or where.pad
    empty = missing_prices(good) or f"No terminal {'matches' if is_filtered else 'is known'}."
    tables = []
    for side in SIDES:
        if not any(side in market.sides for market in markets.values()):
            continue
        at_any_pad = [offer for offer in best[side] if offer.market in markets]
        offers = [offer for offer in at_any_pad if where.admits(offer.terminal)]
        lists = {
            markets[name]: links.table(markets[name].model, **filters_of(good, side, where))
            for name in dict.fromkeys(offer.market for offer in offers)
        }
        table = offers_table(request, side, offers, links, lists, remark)
        unknown = sum(lacks_only_pads(offer.terminal, where) for offer in at_any_pad)
        notes = [*table.notes, *unknown_pads_note(unknown, "terminal")]
        tables.append(replace(table, empty=empty, notes=notes, anchor=side))
    yield OfferTables(form, [*tables, *below])


def filters_of(good: Named, side: Side, where: Where) -> dict[str, Any]:
    """Return the filters that make a price list hold the same offers, in the same order."""
    return {good.kind: good.id, "side": side} | list_filters(where)


def list_filters(where: Where) -> dict[str, Any]:
    chosen = {"system": where.system, "pad": where.pad, "live": where.live and "yes"}
    return {name: value for name, value in chosen.items() if value}


def offers_table(
    request: HttpRequest,
    side: Side,
    offers: list[Offer],
    links: Links,
    lists: dict[Market, str],
    remark: Remark | None,
) -> Table:
    listed = offers
    if request.GET.get("every") != side:
        # The best of each kind, so that a buyer who is full is not merely missing.
        listed = [offer for offer in offers if not offer.left_out()][:MOST_OFFERS]
        listed += [offer for offer in offers if offer.left_out()][:MOST_LEFT_OUT]
    columns: Cells = {
        "Terminal": [with_badges(links.to(offer.terminal), offer) for offer in listed],
        "System": [offer.terminal.system and links.to(offer.terminal.system) for offer in listed],
        Column("aUEC", align="right"): [offer.price for offer in listed],
    }
    if any(offer.good.kind == "commodity" for offer in listed):
        columns[VOLUMES[side]] = [volume(offer.scu, offer.basis) for offer in listed]

    # One list holds them all only if they are of one market. Otherwise this table grows.
    urls = [url for url in lists.values() if url]
    more_url = urls[0] if len(urls) == 1 else ""
    if len(listed) < len(offers) and not more_url:
        query = request.GET.copy()
        query["every"] = side
        more_url = f"?{query.urlencode()}#{side}"
    notes = []
    if len(urls) > 1:
        named = (link(url, market.model._meta.verbose_name_plural) for market, url in lists.items())
        notes.append(joined(["As lists:", joined(named, ", ")]))
    table = table_of(f"Where to {side}", columns, listed, remark)
    return replace(table, more_url=more_url, notes=[*table.notes, *notes], total=len(offers))


def table_of(title: str, columns: Cells, offers: list[Offer], remark: Remark | None) -> Table:
    columns = columns | {Column("Reported", align="right"): [offer.reported_at for offer in offers]}
    if remark and any(remarks := [remark(offer) for offer in offers]):
        columns[""] = remarks
    rows = list(zip(*columns.values(), strict=True))
    has_volumes = offers and VOLUMES.get(offers[0].side) in columns
    notes = [*(volume_notes(offers) if has_volumes else ()), *explanations(offers)]
    return Table(title, list(columns), rows, notes=notes)


def volume_notes(offers: list[Offer]) -> Iterator[str]:
    """Yield what the column of stock or room means, and what each badge in it does."""
    yield VOLUME_MEANINGS[offers[0].side]
    shown_bases = {"unknown" if offer.scu is None else offer.basis for offer in offers}
    for basis, meaning in BASIS_MEANINGS.items():
        if basis in shown_bases:
            yield joined([badge(basis), meaning])


def explanations(offers: list[Offer]) -> Iterator[str]:
    """Yield a sentence for each kind of badge that these offers carry."""
    for reason in dict.fromkeys(offer.left_out() for offer in offers):
        if reason and reason not in SELF_EVIDENT:
            yield joined([badge(reason, "warn"), REASONS[reason], "Plans leave it out."])
    if any(map(has_patch_badge, offers)):
        meaning = "It was reported before the live version came out. Plans still use it."
        yield joined([badge("before the patch"), meaning])


def has_patch_badge(offer: Offer) -> bool:
    return offer.is_before_patch and not offer.left_out()


def with_badges(name: str, offer: Offer) -> str:
    badges = [badge(offer.market)] if offer.market in ("raw ore", "fuel") else []
    if offer.left_out() not in (None, "not live"):  # A terminal's own name says that.
        badges.append(badge(offer.left_out(), "warn"))
    if has_patch_badge(offer):
        badges.append(badge("before the patch"))
    return joined([name, *badges])


def volume(scu: int | None, basis: Basis) -> str:
    if scu is None:
        return badge("unknown")
    return joined([badge("estimated"), shown(scu)]) if basis == "estimated" else shown(scu)


def terminal_widgets(
    request: HttpRequest, terminal: Named, links: Links, remark: Remark | None = None
) -> Iterator[Widget]:
    """Yield a table of a terminal's offers for each market and side."""
    for market in MARKETS:
        here = offers_at(terminal.id, market) if may_view(request, market.model) else []
        for side in market.sides:
            offers = [offer for offer in here if offer.side == side]
            offers.sort(key=lambda offer: bool(offer.left_out()))
            more_url = links.table(market.model, terminal=terminal.id, side=side)
            listed = offers[:MOST_AT_TERMINAL] if more_url else offers
            columns: Cells = {
                market.goods.title(): [
                    with_badges(links.to(offer.good), offer) for offer in listed
                ],
                Column("aUEC", align="right"): [offer.price for offer in listed],
            }
            if market.name == "commodity":
                columns[VOLUMES[side]] = [volume(offer.scu, offer.basis) for offer in listed]
            title = f"{capfirst(market.model._meta.verbose_name_plural)}, to {side} here"
            table = table_of(title, columns, listed, remark)
            yield replace(table, more_url=more_url, total=len(offers))
