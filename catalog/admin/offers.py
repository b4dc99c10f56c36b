"""Prices on the pages of goods and terminals."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, ClassVar

from django.http import HttpRequest
from django.utils.text import capfirst

from catalog.admin.forms import OffersForm
from catalog.models import Commodity, CommodityPriceHistory, Terminal
from catalog.queries.offers import (
    DEALS,
    MARKETS,
    Deal,
    Offer,
    best_prices,
    daily_prices,
    price_history,
    traded_at,
)
from toolkit.admin.display import badge, joined, list_url, shown
from toolkit.admin.widgets import Chart, Table, Widget
from toolkit.permissions import may_view

MOST_OFFERS, MOST_WARES = 25, 150
CHARTED = timedelta(days=365)
VOLUMES = {"buy": ">Stock (SCU)", "sell": ">Takes (SCU)"}


@dataclass(frozen=True)
class Offers:
    template: ClassVar[str] = "admin/parts/offers.html"

    form: OffersForm
    tables: list[Table]


def offer_widgets(request: HttpRequest, goods: Any) -> Iterator[Widget]:
    kind = goods._meta.model_name
    markets = {m.name: m for m in MARKETS if m.goods == kind and may_view(request, m.model)}
    if not markets:
        return
    form = OffersForm(request)
    best = best_prices(goods, form.where)
    tables = []
    for deal in DEALS:
        if any(deal in market.deals for market in markets.values()):
            offers = [offer for offer in best[deal] if offer.market in markets]
            more = offers and list_url(markets[offers[0].market].model, **{kind: goods.pk})
            tables.append(offers_table(deal, offers, more or "", in_scu=kind == "commodity"))
    yield Offers(form, tables)


def offers_table(deal: Deal, offers: list[Offer], more_url: str, *, in_scu: bool) -> Table:
    def seller(offer: Offer) -> str:
        notes = [offer.market] * (offer.market in ("raw ore", "fuel"))
        notes += ["not live"] * (not offer.terminal.is_available_live)
        return joined([shown(offer.terminal), *map(badge, notes)])

    rows = [
        (seller(o), o.terminal.star_system, o.price, *[o.scu] * in_scu, o.reported_at)
        for o in offers[:MOST_OFFERS]
    ]
    headers = ["Terminal", "System", ">aUEC", *([VOLUMES[deal]] if in_scu else []), ">Reported"]
    cut = f" (the best {len(rows)} of {len(offers):,})" * (len(rows) < len(offers))
    return Table(f"Where to {deal}{cut}", headers, rows, more_url, empty="No terminal is known.")


def terminal_widgets(request: HttpRequest, terminal: Terminal) -> Iterator[Widget]:
    for market, prices in traded_at(terminal).items():
        if not may_view(request, market.model):
            continue
        figures = {f">{deal.title()} (aUEC)": f"price_{deal}" for deal in market.deals}
        if hasattr(market.model, "scu_buy"):
            figures[VOLUMES["buy"]] = "scu_buy"
        rows = [
            [
                getattr(price, name) or None
                for name in (market.goods, *figures.values(), "reported_at")
            ]
            for price in prices[: MOST_WARES + 1]
        ]
        cut = f" (the first {MOST_WARES})" * (len(rows) > MOST_WARES)
        yield Table(
            f"{capfirst(market.model._meta.verbose_name_plural)}{cut}",
            [market.goods.title(), *figures, ">Reported"],
            rows[:MOST_WARES],
            list_url(market.model, terminal=terminal.pk),
        )


def history_widgets(
    request: HttpRequest, commodity: Commodity, terminal: Terminal | None = None
) -> Iterator[Widget]:
    latest = (
        may_view(request, CommodityPriceHistory)
        and price_history(commodity, terminal=terminal).last()
    )
    if not latest:
        return
    history = price_history(commodity, terminal=terminal, since=latest.reported_at - CHARTED)
    reported = {price.day: price for price in daily_prices(history)}
    first, last = min(reported), max(reported)
    days = [first + timedelta(days=passed) for passed in range((last - first).days + 1)]
    series = {
        deal.title(): [getattr(reported.get(day), deal, None) for day in days]
        for deal in ("buy", "sell")
    }
    at_terminal = {"terminal": terminal.pk} if terminal else {}
    yield Chart(
        "Price history",
        "line",
        [day.isoformat() for day in days],
        {name: prices for name, prices in series.items() if any(prices)},
        "The mean of the prices reported each day, in aUEC, for up to a year.",
        list_url(CommodityPriceHistory, commodity=commodity.pk, **at_terminal),
    )
