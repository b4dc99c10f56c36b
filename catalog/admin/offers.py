"""Offers on the pages of goods and terminals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from django.http import HttpRequest
from django.utils.text import capfirst

from catalog.admin.forms import OffersForm
from catalog.admin.labels import located
from catalog.models import Terminal
from catalog.queries.kinds import named
from catalog.queries.offers import (
    MARKETS,
    SIDES,
    Offer,
    Side,
    best_prices,
    missing_prices,
    offers_at,
)
from toolkit.admin.display import badge, joined, list_url, shown
from toolkit.admin.widgets import Table, Widget
from toolkit.permissions import may_view

MOST_OFFERS, MOST_WARES = 25, 150
VOLUMES = {"buy": ">Stock (SCU)", "sell": ">Room (SCU)"}


@dataclass(frozen=True)
class OfferTables:
    template: ClassVar[str] = "admin/parts/offers.html"

    form: OffersForm
    tables: list[Table]


def offer_widgets(request: HttpRequest, row: Any) -> Iterator[Widget]:
    good = named(row)
    markets = {m.name: m for m in MARKETS if m.goods == good.kind and may_view(request, m.model)}
    if not markets:
        return
    form = OffersForm(request)
    best, empty = best_prices(good, form.where), missing_prices(good) or "No terminal is known."
    tables = []
    for side in SIDES:
        if any(side in market.sides for market in markets.values()):
            offers = [offer for offer in best[side] if offer.market in markets]
            more = (
                list_url(markets[offers[0].market].model, **{good.kind: good.id}) if offers else ""
            )
            tables.append(offers_table(side, offers, more, empty))
    yield OfferTables(form, tables)


def offers_table(side: Side, offers: list[Offer], more_url: str, empty: str) -> Table:
    # The best of each kind, so that a buyer who is full is not merely missing.
    usable = [offer for offer in offers if not offer.left_out()][:MOST_OFFERS]
    listed = usable + [offer for offer in offers if offer.left_out()][:MOST_OFFERS]
    columns: dict[str, list[Any]] = {
        "Terminal": [marked(located(offer.terminal), offer) for offer in listed],
        "System": [offer.terminal.system and located(offer.terminal.system) for offer in listed],
        ">aUEC": [offer.price for offer in listed],
    }
    if any(offer.good.kind == "commodity" for offer in listed):
        columns[VOLUMES[side]] = [volume(offer) for offer in listed]
    columns[">Reported"] = [offer.reported_at for offer in listed]
    cut = f" ({len(listed)} of {len(offers):,})" if len(listed) < len(offers) else ""
    rows = list(zip(*columns.values(), strict=True))
    return Table(f"Where to {side}{cut}", list(columns), rows, more_url, empty)


def marked(name: str, offer: Offer) -> str:
    badges = [badge(offer.market)] if offer.market in ("raw ore", "fuel") else []
    if offer.left_out() not in (None, "not live"):  # A terminal's own name says that.
        badges.append(badge(offer.left_out(), "warn"))
    return joined([name, *badges])


def volume(offer: Offer) -> str:
    if offer.scu is None:
        return badge("unknown")
    figure = shown(offer.scu)
    return joined([badge("estimated"), figure]) if offer.basis == "estimated" else figure


def terminal_widgets(request: HttpRequest, terminal: Terminal) -> Iterator[Widget]:
    for market in MARKETS:
        offers = offers_at(terminal.pk, market) if may_view(request, market.model) else []
        listed = offers[:MOST_WARES]
        columns: dict[str, list[Any]] = {
            market.goods.title(): [marked(located(offer.good), offer) for offer in listed]
        }
        for side in market.sides:
            columns[f">{side.title()} (aUEC)"] = [
                o.price if o.side == side else None for o in listed
            ]
        if market.name == "commodity":
            columns[">Stock or room (SCU)"] = [volume(offer) for offer in listed]
        columns[">Reported"] = [offer.reported_at for offer in listed]
        cut = f" (the first {MOST_WARES})" if len(listed) < len(offers) else ""
        yield Table(
            f"{capfirst(market.model._meta.verbose_name_plural)}{cut}",
            list(columns),
            list(zip(*columns.values(), strict=True)),
            list_url(market.model, terminal=terminal.pk),
        )
