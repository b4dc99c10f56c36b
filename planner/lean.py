"""The lean day: what the same plan earns if small stocks shrink and high prices fall."""

from dataclasses import replace
from functools import cache
from operator import attrgetter

from planner.market import Market
from planner.reservations import OfferKey
from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Quote, spread_of
from planner.solver.units import to_parts

SMALL_STOCK = 1_000  # SCU. A stock under this shrinks to a third.


def on_a_lean_day(plan: Itinerary, market: Market) -> Itinerary:
    """Return the same stops and loads, with as much bought as lean stocks and cash allow."""

    @cache
    def lean(quote: Quote) -> Quote:
        if quote.terminal == START:
            return quote
        offer = market.offer_behind(quote)
        seen = market.reserved.seen(offer)
        if seen.price if offer.side == "sell" else seen.scu:
            return quote
        if offer.side == "sell":
            usual = to_parts(market.catalog.median_bids.get(quote.commodity, offer.price))
            return replace(quote, price=min(quote.price, (quote.price + usual) // 2))
        reported = market.catalog.by_key[OfferKey(quote.terminal, quote.commodity, "buy")].scu
        if reported is None or reported >= SMALL_STOCK:
            return quote
        return replace(quote, scu=min(quote.scu, reported // 3))

    flown = Itinerary(plan.clock, plan.ship, plan.tour)
    for (supply, demand, _, boxes), *stops_and_scu in sorted(plan.lots, key=attrgetter("bought")):
        flown.add(spread_of(lean(supply), lean(demand), boxes), *stops_and_scu)
    for written, side in ((plan.loading, flown.loading), (plan.unloading, flown.unloading)):
        for stop, handling in enumerate(written):
            if handling.is_auto and side[stop].pile.boxes:
                flown.set_handling(side, stop, is_auto=True)
    return flown
