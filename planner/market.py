"""Current offers from the database, and the rules that keep some out of a plan."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Q
from django.utils import timezone

from catalog.models import PAD_SIZES, Commodity, CommodityPrice, Terminal, Vehicle
from catalog.queries.cache import until_changed
from catalog.queries.kinds import LOCATIONS
from catalog.queries.locations import LocationNode
from planner.solver.trades import Quote
from planner.solver.units import PARTS
from planner.stops import Stop, read_stops

FULL = 7  # The `status_sell` of a terminal that wants no more.


def read_offers(commodity: UUID | None = None) -> tuple[list[Quote], list[Quote]]:
    """Supply and demand, from the newest row of each commodity at each terminal."""
    rows = CommodityPrice.objects.browsable().filter(Q(commodity=commodity) if commodity else Q())
    columns = rows.order_by(F("reported_at").asc(nulls_first=True), "uex_id").values_list(
        "terminal__uex_id",
        "commodity__uex_id",
        "price_buy",
        "price_sell",
        "scu_buy",
        "scu_sell",
        "scu_sell_stock",
        "status_sell",
        "container_sizes",
        "reported_at",
    )
    supply, demand = [], []
    for row in {row[:2]: row for row in columns}.values():
        terminal, good, buy, sell, stock, capacity, held, status, sizes, at = row
        if buy and buy > 0:
            scu = max(int(stock), 0)
            supply.append(Quote(terminal, good, int(buy * PARTS), scu, tuple(sizes), at))
        if sell and sell > 0:
            room = 0 if status == FULL else max(int(capacity - held), 0) if capacity > 0 else None
            demand.append(Quote(terminal, good, int(sell * PARTS), room, tuple(sizes), at))
    return supply, demand


def count_matches(supply: list[Quote], demand: list[Quote]) -> int:
    """The pairs of an offer to sell and a dearer one to buy. A plan's time grows with these."""
    bids = defaultdict(list)
    for offer in sorted(demand, key=lambda offer: offer.price):
        bids[offer.commodity].append(offer.price)
    return sum(len(bids[o.commodity]) - bisect_right(bids[o.commodity], o.price) for o in supply)


class Exchange:
    """All that trades are planned from. Terminals and commodities go by their UEX ids."""

    def __init__(self) -> None:
        self.supply, self.demand = read_offers()
        self.matches = count_matches(self.supply, self.demand)
        offers = self.supply + self.demand
        self.newest = max(filter(None, (offer.reported_at for offer in offers)), default=None)
        self.stops = read_stops({offer.terminal for offer in offers})
        goods = list(Commodity.objects.values_list("uex_id", "name", "is_illegal"))
        self.names = {good: name for good, name, _ in goods}
        self.illegal = {good for good, _, is_illegal in goods if is_illegal}


current_exchange = until_changed(Exchange, CommodityPrice, Commodity, *LOCATIONS.values())


class Voyage(NamedTuple):
    """What decides which offers count."""

    ship: Vehicle | None
    origin: LocationNode | None
    destination: LocationNode | None
    max_age: Decimal
    illegal: bool
    known_demand: bool


Test = Callable[[Quote], bool]


class Rule(NamedTuple):
    blame: str  # What to say if it rules out the last trade.
    supply: Test | None = None
    demand: Test | None = None

    def applied(self, supply: list[Quote], demand: list[Quote]) -> tuple[list[Quote], list[Quote]]:
        return list(filter(self.supply, supply)), list(filter(self.demand, demand))


def rules_for(voyage: Voyage, exchange: Exchange) -> Iterator[Rule]:
    """From those that a trader is least able to change, so that the last to blame is of use."""

    def at_stops(blame: str, suits: Callable[[Stop], bool]) -> Rule:
        test = at({terminal for terminal, stop in exchange.stops.items() if suits(stop)})
        return Rule(f"Every profitable trade here {blame}.", test, test)

    if origin := voyage.origin:
        blame = f"Nothing on sale in {origin.name} sells for more elsewhere."
        yield Rule(blame, supply=at(terminals_in(origin)))
    if end := voyage.destination:
        source = f" in {origin.name}" if origin else ""
        blame = f"Nothing on sale{source} sells for more in {end.name}."
        yield Rule(blame, demand=at(terminals_in(end)))
    yield at_stops("needs a terminal that is not live", lambda stop: stop.is_live)
    yield Rule("Every profitable good here is out of stock.", supply=lambda o: o.scu != 0)
    yield Rule("Every buyer who pays more here has no room.", demand=lambda o: o.scu != 0)
    if (ship := voyage.ship) and ship.pad_type and (pad := ship.pad_type.upper()) in PAD_SIZES:
        blame = f"stops where no pad takes the {ship}, which needs size {pad}"
        yield at_stops(blame, lambda stop: stop.may_land(pad))
    if ship and ship.is_loading_dock:
        blame = f"stops where there is no loading dock, which the {ship} needs"
        yield at_stops(blame, lambda stop: stop.has_dock)
    if not voyage.illegal:

        def is_legal(offer: Quote) -> bool:
            return offer.commodity not in exchange.illegal

        yield Rule("Every profitable good here is illegal, and those are left out.", is_legal)
    if newest := exchange.newest:
        max_age = timedelta(days=float(voyage.max_age))

        def is_recent(offer: Quote) -> bool:
            return offer.reported_at is None or newest - offer.reported_at <= max_age

        blame = f"has a price over the max age of {float(voyage.max_age):g} days"
        yield Rule(f"Every profitable trade here {blame}.", is_recent, is_recent)
    if voyage.known_demand:
        blame = "No buyer who pays more here has known demand, and the rest are left out."
        yield Rule(blame, demand=lambda offer: offer.scu is not None)


def offers_for(voyage: Voyage, exchange: Exchange) -> tuple[list[Quote], list[Quote]]:
    offers = exchange.supply, exchange.demand
    for rule in rules_for(voyage, exchange):
        offers = rule.applied(*offers)
    return offers


def has_more_matches(voyage: Voyage, limit: int) -> bool:
    exchange = current_exchange()
    return exchange.matches > limit and count_matches(*offers_for(voyage, exchange)) > limit


def at(terminals: set[int]) -> Test:
    return lambda offer: offer.terminal in terminals


def terminals_in(location: LocationNode) -> set[int]:
    """By a terminal's own link of that kind or, where it has none, by the location tree."""
    below = [node.uex_id for node in location.walk() if node.kind == "terminal"]
    if location.kind == "terminal":
        return set(below)
    within = Q((location.kind, location.id)) | Q((location.kind, None), uex_id__in=below)
    return set(Terminal.objects.filter(within).values_list("uex_id", flat=True))


def age_in_days(offers: Iterable[Quote]) -> float | None:
    """Of the oldest. None if any has no date."""
    times: list[datetime | None] = [offer.reported_at for offer in offers]
    if None in times:
        return None
    return round(max((timezone.now() - min(filter(None, times))) / timedelta(days=1), 0), 2)
