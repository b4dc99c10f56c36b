"""The offers and the clock for one haul: all that the solver needs, taken from the catalog."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property, lru_cache
from statistics import median

from catalog.models import Commodity
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.commodities import cargo_risks
from catalog.queries.kinds import Named
from catalog.queries.offers import Offer, OfferCache, cached_offers
from planner.hauling import Haul, Schedule
from planner.reservations import OfferKey, Reservations
from planner.restrictions import Restriction, restrictions_of
from planner.solver.clock import STOP_MINUTES, Clock, PlaceKind, Site
from planner.solver.model import START, UNLIMITED, OrderBook, Quote
from planner.solver.sessions.parameters import Parameters
from planner.solver.sessions.problem import Constraints, Problem
from planner.solver.units import to_parts
from planner.stops import ship_rules
from planner.travel import shared_passages


class CargoOffers:
    """Every offer of a commodity or an ore, with what all plans need to know of them.

    Fuel is left out, since it goes into a tank and not a hold.
    """

    def __init__(self, cached: OfferCache) -> None:
        self.offers = [offer for offer in cached.everything if offer.market != "fuel"]
        self.illegal = set(Commodity.objects.filter(is_illegal=True).values_list("id", flat=True))
        self.quotes = {offer: quote_of(offer) for offer in self.offers}
        self.by_key = {OfferKey(o.terminal.uex_id, o.good.uex_id, o.side): o for o in self.offers}
        self.matches = count_matches(self.offers)

    @cached_property
    def median_bids(self) -> dict[int, Decimal]:
        """Return each good's median selling price, among the offers that are not left out."""
        bids = defaultdict(list)
        for offer in self.offers:
            if offer.side == "sell" and not offer.left_out():
                bids[offer.good.uex_id].append(offer.price)
        return {good: median(prices) for good, prices in bids.items()}


cargo_offers_in = lru_cache(maxsize=1)(CargoOffers)


def cargo_offers() -> CargoOffers:
    return cargo_offers_in(cached_offers("commodity"))


class Market:
    """The market as one pilot may use it, after other members' claims and marks."""

    def __init__(self, haul: Haul, reserved: Reservations) -> None:
        self.haul, self.reserved, self.ship = haul, reserved, haul.ship()
        # The reserve, in parts. The solver never sees it, so add it to an itinerary's cash.
        self.reserve = to_parts(haul.budget) - self.ship.cash
        self._offers_by_quote: dict[Quote, Offer] = {}
        self._risks, self._atlas = cargo_risks(), atlas()
        self.terminals = self._atlas.by_kind["terminal"]

    @cached_property
    def catalog(self) -> CargoOffers:
        """Return all offers of cargo, which a list of items never has to wait for."""
        return cargo_offers()

    @cached_property
    def _left(self) -> dict[Offer, Offer]:
        affected = filter(None, map(self.catalog.by_key.get, self.reserved.by_key))
        return {offer: self.reserved.left_of(offer) for offer in affected}

    @cached_property
    def restrictions(self) -> list[Restriction]:
        return list(
            restrictions_of(self.haul, self.catalog.offers, self.catalog.illegal, self.left_of)
        )

    def is_illegal(self, good: Named) -> bool:
        return good.kind == "commodity" and good.id in self.catalog.illegal

    def risks_of(self, good: Named) -> list[str]:
        return [risk.label for risk in self._risks.get(good.id, ())]

    def left_of(self, offer: Offer) -> Offer:
        """Return what claims and marks leave of one of the catalog's offers."""
        return self._left.get(offer, offer)

    @cached_property
    def offers(self) -> list[Offer]:
        """Return the catalog's offers that pass every restriction."""
        offers = self.catalog.offers
        for restriction in self.restrictions:
            offers = list(filter(restriction.allows, offers))
        return offers

    def reserved_offers(self) -> list[Offer]:
        """Return the offers that this haul could have used in full, but for a claim or a mark."""
        others = self.restrictions[:-1]
        return [offer for offer in self._left if all(each.allows(offer) for each in others)]

    def order_book(self, offers: Iterable[Offer]) -> OrderBook:
        """Return these offers, less claims and marks, as the solver takes them."""
        sides: dict[str, list[Quote]] = {"buy": [], "sell": []}
        for offer in map(self.left_of, offers):
            quote = self.catalog.quotes.get(offer) or quote_of(offer)
            self._offers_by_quote[quote] = offer
            sides[offer.side].append(quote)
        return OrderBook(sides["buy"], sides["sell"])

    @cached_property
    def book(self) -> OrderBook:
        return self.order_book(self.offers)

    def offer_behind(self, quote: Quote) -> Offer:
        return self._offers_by_quote[quote]

    def clock(self, more: Iterable[LocationNode] = ()) -> Clock:
        """Return a clock that knows the offers' terminals, and any `more` that are given."""
        return self.clock_for({*more, *(offer.terminal for offer in self.offers)})

    def clock_for(self, terminals: Iterable[LocationNode]) -> Clock:
        """Return a clock that knows only these terminals."""
        at = self.haul.at
        sites = {each.uex_id: site_of(each) for each in terminals}
        sites[START] = Site(at and position_of(at))
        docked_at = at.uex_id if at and self.haul.is_docked else None
        navigator = self.haul.stops.navigator
        passage = shared_passages(navigator.star_map, self._atlas, tuple(navigator.avoid))
        return Clock(self.haul.timing, sites, passage, docked_at)

    def stops_in(self, place: LocationNode) -> set[LocationNode]:
        """Return the terminals that count as a stop in a place: those that trade, or else one."""
        rules = [*ship_rules(self.haul.vehicle), *self.haul.stops.rules]
        usable = {each for each in live_terminals(place) if all(r.allows(each) for r in rules)}
        trading = usable.intersection(offer.terminal for offer in self.offers)
        return trading or set(sorted(usable, key=lambda each: each.uex_id)[:1])

    def session(
        self, schedule: Schedule, effort: float = 1, book: OrderBook | None = None
    ) -> Problem:
        """Return the problem of the best session or, if nothing may be bought, the best sale.

        `effort` scales the work of the search, and `book` narrows the offers that it may use.
        """
        ends = self.stops_in(schedule.end) if schedule.end else set()
        vias = [self.stops_in(place) for place in schedule.via]
        end_ids, *via_ids = (frozenset(each.uex_id for each in stops) for stops in (ends, *vias))
        seconds, must_empty = schedule.minutes * 60, self.haul.may_buy
        rules = Constraints(seconds, end_ids, via_ids, schedule.most_stops, must_empty)
        tuning = Parameters(effort=effort * (1 if self.haul.may_buy else Parameters().sale_effort))
        return Problem(book or self.book, self.clock(ends.union(*vias)), self.ship, rules, tuning)


def live_terminals(place: LocationNode) -> set[LocationNode]:
    return {each for each in atlas().terminals_in(place) if each.is_live and each.is_reachable}


def quote_of(offer: Offer) -> Quote:
    scu = UNLIMITED if offer.scu is None else offer.scu
    return Quote(offer.terminal.uex_id, offer.good.uex_id, to_parts(offer.price), scu, offer.sizes)


def position_of(node: LocationNode) -> LocationNode:
    """Return the orbit or place of a location. All that share one are no distance apart."""
    return node.orbit or node.place or node


def site_of(terminal: LocationNode) -> Site:
    kind: PlaceKind = terminal.place_kind if terminal.place_kind in STOP_MINUTES else "other"
    return Site(position_of(terminal), kind, terminal.is_auto_load)


def count_matches(offers: list[Offer]) -> int:
    """Return how many pairs there are of a seller's offer and a buyer's that is higher."""
    bids = defaultdict(list)
    for offer in sorted(offers, key=lambda offer: offer.price):
        if offer.side == "sell":
            bids[offer.good].append(offer.price)
    supply = (offer for offer in offers if offer.side == "buy")
    return sum(len(bids[o.good]) - bisect_right(bids[o.good], o.price) for o in supply)
