"""The offers that can be hauled, and the restrictions that keep some out of a plan."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from catalog.models import Commodity, Vehicle
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.offers import LeftOut, Offer, OfferShelf, Side, shelf_of
from catalog.queries.ships import pad_needed
from planner.solver.trades import OrderBook, Quote
from planner.solver.units import to_parts

Test = Callable[[Offer], bool]


class Haulage:
    """Commodities and ore. Fuel goes into a tank, not a hold."""

    def __init__(self, shelf: OfferShelf) -> None:
        self.offers = [offer for offer in shelf.everything() if offer.market != "fuel"]
        self.illegal = set(Commodity.objects.filter(is_illegal=True).values_list("id", flat=True))
        self._quotes = {
            o: Quote(
                o.terminal.uex_id, o.good.uex_id, to_parts(o.price), o.scu, o.sizes, o.reported_at
            )
            for o in self.offers
        }
        self._by_key = {(o.side, o.terminal.uex_id, o.good.uex_id): o for o in self.offers}
        self.matches = count_matches(self.offers)

    def order_book(self, offers: list[Offer]) -> OrderBook:
        """The one way by which offers reach the solver."""
        supply = (self._quotes[offer] for offer in offers if offer.side == "buy")
        demand = (self._quotes[offer] for offer in offers if offer.side == "sell")
        return OrderBook(supply, demand)

    def offer_behind(self, quote: Quote, side: Side) -> Offer:
        return self._by_key[side, quote.terminal, quote.commodity]


haulage_on = lru_cache(maxsize=1)(Haulage)


def current_haulage() -> Haulage:
    return haulage_on(shelf_of("commodity"))


def count_matches(offers: list[Offer]) -> int:
    """The pairs of an offer to sell and a dearer one to buy. A plan's time grows with these."""
    bids = defaultdict(list)
    for offer in sorted(offers, key=lambda offer: offer.price):
        if offer.side == "sell":
            bids[offer.good].append(offer.price)
    supply = (offer for offer in offers if offer.side == "buy")
    return sum(len(bids[o.good]) - bisect_right(bids[o.good], o.price) for o in supply)


class Restriction(NamedTuple):
    blame: str  # What to say if it rules out the last trade.
    allows: Test


class OfferFilter(NamedTuple):
    """What decides which offers count."""

    ship: Vehicle | None
    origin: LocationNode | None
    destination: LocationNode | None
    max_age: Decimal | None
    illegal: bool
    known_demand: bool

    def offers(self, haulage: Haulage) -> list[Offer]:
        offers = haulage.offers
        for restriction in self.restrictions(haulage):
            offers = list(filter(restriction.allows, offers))
        return offers

    def restrictions(self, haulage: Haulage) -> Iterator[Restriction]:
        """From those that a trader is least able to change, so that the last to blame is of use."""
        if origin := self.origin:
            blame = f"Nothing on sale in {origin.name} sells for more elsewhere."
            yield Restriction(blame, only_in(origin, "buy"))
        if end := self.destination:
            source = f" in {origin.name}" if origin else ""
            blame = f"Nothing on sale{source} sells for more in {end.name}."
            yield Restriction(blame, only_in(end, "sell"))
        yield self._unless(
            "not live", "Every profitable trade here needs a terminal that is not live."
        )
        yield self._unless("sold out", "Every profitable good here is out of stock.")
        yield self._unless("full", "Every buyer who pays more here has no room.")
        yield self._unless("suspect", "Every profitable trade here rests on a suspect price.")
        if self.ship:
            yield from restrictions_of(self.ship)
        if not self.illegal:
            blame = "Every profitable good here is illegal, and those are left out."
            yield Restriction(blame, lambda offer: offer.good.id not in haulage.illegal)
        yield self._unless("stale", "Every profitable trade here has a price over the max age.")
        if self.known_demand:
            blame = "No buyer who pays more here has known demand, and the rest are left out."
            yield Restriction(blame, lambda offer: offer.side == "buy" or offer.is_scu_known)

    def _unless(self, reason: LeftOut, blame: str) -> Restriction:
        return Restriction(blame, lambda offer: offer.left_out(self.max_age) != reason)


def restrictions_of(ship: Vehicle) -> Iterator[Restriction]:
    stops = "Every profitable trade here stops where"
    if pad := pad_needed(ship):
        too_small = {
            node for node in atlas().by_kind["terminal"].values() if not node.may_land(pad)
        }
        blame = f"{stops} no pad takes the {ship}, which needs size {pad}."
        yield Restriction(blame, lambda offer: offer.terminal not in too_small)
    if ship.is_loading_dock:
        blame = f"{stops} there is no loading dock, which the {ship} needs."
        yield Restriction(blame, lambda offer: "has_loading_dock" in offer.terminal.facilities)


def only_in(location: LocationNode, side: Side) -> Test:
    terminals = atlas().terminals_in(location)
    return lambda offer: offer.side != side or offer.terminal in terminals
