"""The offers that can be hauled, and the restrictions that keep some out of a plan."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple, Self
from uuid import UUID

from catalog.models import Commodity, Vehicle
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import Named
from catalog.queries.offers import LeftOut, Offer, OfferShelf, Side, shelf_of
from catalog.queries.ships import pad_needed
from planner.question import StopRule
from planner.reservations import Reservations
from planner.solver.boxes import accepted_by
from planner.solver.trades import Limits, OrderBook, Quote
from planner.solver.units import from_parts, to_parts

Test = Callable[[Offer], bool]


class Haulage:
    """Commodities and ore. Fuel goes into a tank, not a hold."""

    def __init__(self, shelf: OfferShelf) -> None:
        self.offers = [offer for offer in shelf.everything if offer.market != "fuel"]
        self.illegal = set(Commodity.objects.filter(is_illegal=True).values_list("id", flat=True))
        self._quotes = {
            o: Quote(
                o.terminal.uex_id, o.good.uex_id, to_parts(o.price), o.scu, o.sizes, o.reported_at
            )
            for o in self.offers
        }
        self._by_key = {(o.side, o.terminal.uex_id, o.good.uex_id): o for o in self.offers}
        self.matches = count_matches(self.offers)

    def less(self, reserved: Reservations) -> Self:
        """A copy in which the offers that are spoken for have only what is left of them."""
        if not reserved.by_key:
            return self
        rest = copy(self)
        rest._quotes, rest._by_key = dict(self._quotes), dict(self._by_key)
        changed = {offer: reserved.left_of(offer) for offer in self.under(reserved)}
        for whole, left in changed.items():
            rest._quotes[left] = self._quotes[whole]._replace(scu=left.scu)
            rest._by_key[left.side, left.terminal.uex_id, left.good.uex_id] = left
        rest.offers = [changed.get(offer, offer) for offer in self.offers]
        return rest

    def under(self, reserved: Reservations) -> list[Offer]:
        keys = ((key.side, key.terminal, key.commodity) for key in reserved.by_key)
        return [self._by_key[key] for key in keys if key in self._by_key]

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
    reason: str  # What an offer that it rules out is.
    blame: str  # What to say if it rules out the last trade.
    allows: Test


class OfferFilter(NamedTuple):
    """What decides which offers count."""

    ship: Vehicle | None
    stop_rules: list[StopRule]
    max_age: Decimal | None
    illegal: bool
    known_demand: bool
    avoided_goods: Sequence[Named] = ()
    origin: LocationNode | None = None
    destination: LocationNode | None = None
    aboard: Collection[UUID] = ()  # Goods that may be sold even if they are illegal.

    def allowed(self, offers: list[Offer], haulage: Haulage) -> list[Offer]:
        for restriction in self.restrictions(haulage):
            offers = list(filter(restriction.allows, offers))
        return offers

    def restrictions(self, haulage: Haulage) -> Iterator[Restriction]:
        """From those that a trader is least able to change, so that the last to blame is of use."""
        if origin := self.origin:
            blame = f"Nothing on sale in {origin.name} sells for more elsewhere."
            yield Restriction("elsewhere", blame, only_in(origin, "buy"))
        if end := self.destination:
            source = f" in {origin.name}" if origin else ""
            blame = f"Nothing on sale{source} sells for more in {end.name}."
            yield Restriction("elsewhere", blame, only_in(end, "sell"))
        yield self._unless(
            "not live", "Every profitable trade here needs a terminal that is not live."
        )
        yield self._unless("sold out", "Every profitable good here is out of stock.")
        yield self._unless("full", "Every buyer who pays more here has no room.")
        yield self._unless("suspect", "Every profitable trade here rests on a suspect price.")
        if self.ship:
            yield from restrictions_of(self.ship)
        for reason, allows in self.stop_rules:
            blame = f"Every profitable trade here has a stop that is {reason}."
            yield Restriction(reason, blame, at_stops(allows))
        if avoided := {good.id for good in self.avoided_goods}:
            blame = "Every profitable good here is to be avoided."
            yield Restriction("avoided", blame, lambda offer: offer.good.id not in avoided)
        if not self.illegal:

            def is_allowed(offer: Offer) -> bool:
                is_unloading = offer.side == "sell" and offer.good.id in self.aboard
                return is_unloading or offer.good.id not in haulage.illegal

            blame = "Every profitable good here is illegal, and those are left out."
            yield Restriction("illegal", blame, is_allowed)
        yield self._unless("stale", "Every profitable trade here has a price over the max age.")
        if self.known_demand:
            blame = "No buyer who pays more here has known demand, and the rest are left out."
            yield Restriction(
                "of unreported room", blame, lambda offer: offer.side == "buy" or offer.is_scu_known
            )

    def _unless(self, reason: LeftOut, blame: str) -> Restriction:
        return Restriction(reason, blame, lambda offer: offer.left_out(self.max_age) != reason)


def restrictions_of(ship: Vehicle) -> Iterator[Restriction]:
    stops = "Every profitable trade here stops where"
    if pad := pad_needed(ship):
        blame = f"{stops} no pad takes the {ship}, which needs size {pad}."
        yield Restriction("too small to land at", blame, at_stops(lambda stop: stop.may_land(pad)))
    if ship.is_loading_dock:
        blame = f"{stops} there is no loading dock, which the {ship} needs."
        has_dock = at_stops(lambda stop: "has_loading_dock" in stop.facilities)
        yield Restriction("without a loading dock", blame, has_dock)


def at_stops(allows: Callable[[LocationNode], bool]) -> Test:
    once = cache(allows)
    return lambda offer: once(offer.terminal)


def only_in(location: LocationNode, side: Side) -> Test:
    terminals = atlas().terminals_in(location)
    return lambda offer: offer.side != side or offer.terminal in terminals


def why_no_trade(wanted: OfferFilter, haulage: Haulage, limits: Limits) -> str | None:
    """Applies the limits one by one, and names the one that leaves no trade, if any does."""
    offers = haulage.offers
    if not offers:
        return "There are no commodity prices yet. Sync them first."
    if wanted.ship and wanted.ship.scu < 1:
        return f"The {wanted.ship} has no hold for cargo."
    if not any(haulage.order_book(offers).bids()):
        return "Nothing sells for more than it costs."
    for restriction in wanted.restrictions(haulage):
        offers = list(filter(restriction.allows, offers))
        if not any(haulage.order_book(offers).bids()):
            return restriction.blame

    first_boxes = {
        (boxes.sizes[-1], supply.price, supply.scu, demand.scu)
        for supply, demand in haulage.order_book(offers).bids()
        if (boxes := accepted_by(supply.sizes, demand.sizes, limits.sizes))
    }
    if not first_boxes:
        parties = "seller, buyer and ship all" if limits.sizes else "seller and buyer both"
        return f"No profitable good here comes in a box size that the {parties} accept."
    on_offer = [
        (size, price)
        for size, price, *caps in first_boxes
        if all(cap is None or cap >= size for cap in caps)
    ]
    if not on_offer:
        return "No profitable good here has the stock and the demand to fill one box."
    if costs := [size * price for size, price in on_offer if size <= limits.hold]:
        if min(costs) <= limits.budget:
            return None
        cheapest = from_parts(min(costs))
        return f"The budget is too small: the cheapest profitable box here costs {cheapest:,}."
    return f"The hold is too small: the smallest profitable box here is {min(on_offer)[0]} SCU."
