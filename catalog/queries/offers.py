"""Where things are bought, sold and rented.

The rules are those of the view `station_offers`, in catalog/sql/offers.sql.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cached_property, partial
from itertools import groupby
from operator import itemgetter
from typing import Literal
from uuid import UUID

from django.db.models import Model

from catalog import models
from catalog.queries.atlas import Atlas, LocationNode, atlas
from catalog.queries.cache import until_changed
from catalog.queries.filters import ANYWHERE, Where
from catalog.queries.kinds import GOODS, Named
from toolkit.bulk import tuples_of

Side = Literal["buy", "sell", "rent"]  # What the player does.
Basis = Literal["reported", "estimated", "full", "unknown"]
LeftOut = Literal["not live", "unlisted", "repriced", "suspect", "sold out", "full", "stale"]
DAY = timedelta(days=1)
SIDES: tuple[Side, ...] = ("buy", "sell", "rent")
REASONS: dict[LeftOut, str] = {
    "not live": "The terminal is not in the live game.",
    "unlisted": "UEX has stopped listing it, so it may be gone from the game.",
    "repriced": "Its price has changed sharply at other terminals since this report.",
    "suspect": "The price is too good to be true, and may be a typing mistake.",
    "sold out": "It was out of stock when last reported.",
    "full": "The buyer had no room when last reported.",
    "stale": "Nobody has reported it for too long.",
}


@dataclass(frozen=True)
class Market:
    """A market is one table of prices, such as that of fuel or of rentals."""

    name: str
    model: type[models.Price]
    goods: str  # The kind that is traded, and the foreign key to it.
    flag: str = ""  # The flag of the commodities that are traded here, if not all are.

    @property
    def sides(self) -> list[Side]:
        return [side for side in SIDES if hasattr(self.model, f"price_{side}")]


MARKETS = (
    Market("commodity", models.CommodityPrice, "commodity"),
    Market("raw ore", models.RawCommodityPrice, "commodity", "is_raw"),
    Market("fuel", models.FuelPrice, "commodity", "is_fuel"),
    Market("item", models.ItemPrice, "item"),
    Market("vehicle", models.VehiclePurchasePrice, "vehicle"),
    Market("rental", models.VehicleRentalPrice, "vehicle"),
)


def price_tables(kind: str) -> list[type[models.Price]]:
    """Return the tables that hold the prices of one kind of good."""
    return [market.model for market in MARKETS if market.goods == kind]


@dataclass(eq=False, slots=True)
class Offer:
    """An offer is one good at one terminal on one side. Callers share it, so never change it."""

    good: Named
    terminal: LocationNode
    sizes: tuple[int, ...]  # Of boxes. Empty is any.
    market: str
    side: Side
    price: Decimal
    scu: int | None  # The seller's stock or the buyer's room. None is unknown, and caps nothing.
    basis: Basis
    reported_at: datetime | None
    days_behind: float | None  # Before the newest report of its market.
    usually_left_out: LeftOut | None  # Under its market's usual age limit.
    is_before_patch: bool = False  # It was reported before the live version came out.

    def left_out(self, max_age: float | Decimal | None = None) -> LeftOut | None:
        """Return why plans leave the offer out. `max_age`, in days, replaces the usual limit."""
        if max_age is None or self.usually_left_out not in (None, "stale"):
            return self.usually_left_out
        return "stale" if (self.days_behind or 0) > max_age else None

    @property
    def is_scu_known(self) -> bool:
        return self.basis in ("reported", "full")


READ = """
SELECT good_id, good_uex_id, good, terminal_uex_id, container_sizes,
       market, side, price, scu, basis, reported_at, days_behind, left_out, before_patch
FROM station_offers WHERE good_kind = %s AND ({})
ORDER BY good_uex_id, terminal_uex_id, side
"""


class OfferCache:
    """An offer cache keeps the offers for one kind of good, and reads each good's on first use."""

    def __init__(self, kind: str, known: Atlas) -> None:
        self.kind, self._terminals = kind, known.by_kind["terminal"]
        self._by_good: dict[UUID, list[Offer]] = {}

    @cached_property
    def empty_markets(self) -> list[Market]:
        markets = (market for market in MARKETS if market.goods == self.kind)
        return [market for market in markets if not market.model.objects.current().exists()]

    def of(self, goods: list[UUID]) -> list[Offer]:
        """Return the offers of these goods, each good's by terminal and then by side."""
        if unread := [good for good in goods if good not in self._by_good]:
            found = self._read("good_id = ANY(%s)", unread)
            self._by_good |= {good: found.get(good, []) for good in unread}
        return [offer for good in goods for offer in self._by_good[good]]

    @cached_property
    def everything(self) -> list[Offer]:
        """Return every offer, ordered by the UEX ids of its good and its terminal, then by side."""
        found = self._read("true")
        self._by_good |= found
        return [offer for offers in found.values() for offer in offers]

    def _read(self, condition: str, *parameters: list[UUID]) -> dict[UUID, list[Offer]]:
        found: dict[UUID, list[Offer]] = {}
        rows = tuples_of(READ.format(condition), [self.kind, *parameters])
        for (key, uex_id, name), its_rows in groupby(rows, itemgetter(0, 1, 2)):
            good = Named(self.kind, UUID(key), uex_id, name, True)
            found[good.id] = [
                Offer(good, terminal, tuple(row[4]), *row[5:])
                for row in its_rows
                if (terminal := self._terminals.get(row[3]))  # Or a sync has only just added it.
            ]
        return found


def tables_of_offers(kind: str) -> list[type[Model]]:
    """Return the tables that decide what the view says of the offers of one kind of good."""
    return [
        GOODS[kind],
        *price_tables(kind),
        *([models.CommodityPriceHistory] if kind == "commodity" else []),
        models.GameRelease,
        models.GameVersion,
        models.PriceMove,
        models.Repricing,
        models.Terminal,
        models.UnlistedRow,
    ]


CACHES = {kind: until_changed(partial(OfferCache, kind), *tables_of_offers(kind)) for kind in GOODS}


def cached_offers(kind: str) -> OfferCache:
    """Return the cached offers of one kind of good, as the catalog has them now."""
    return CACHES[kind](atlas())


def best_prices(
    good: Named, where: Where = ANYWHERE, *, max_age: float | Decimal | None = None
) -> dict[Side, list[Offer]]:
    """Return a good's offers on each side, best and then newest first, and left-out ones last."""

    def order(offer: Offer) -> tuple[bool, Decimal, bool, float]:
        price = -offer.price if offer.side == "sell" else offer.price
        behind = offer.days_behind
        return bool(offer.left_out(max_age)), price, behind is None, behind or 0

    offers = [
        o
        for o in sorted(cached_offers(good.kind).of([good.id]), key=order)
        if where.admits(o.terminal)
    ]
    return {side: [offer for offer in offers if offer.side == side] for side in SIDES}


def offers_at(terminal: UUID, market: Market) -> list[Offer]:
    """Return a terminal's offers in one market, ordered by the name of the good."""
    rows = market.model.objects.current().filter(terminal=terminal)
    goods = list(set(rows.values_list(market.goods, flat=True)))
    offers = cached_offers(market.goods).of(goods) if goods else []
    here = (
        offer for offer in offers if (offer.terminal.id, offer.market) == (terminal, market.name)
    )
    return sorted(here, key=lambda offer: (offer.good.name.casefold(), offer.good.uex_id))


def missing_prices(good: Named) -> str | None:
    """Return a sentence that names the good's markets that have no prices loaded, if any."""
    names = [
        market.name
        for market in cached_offers(good.kind).empty_markets
        if not market.flag
        or models.Commodity.objects.filter(pk=good.id, **{market.flag: True}).exists()
    ]
    return f"No {' or '.join(names)} prices are loaded." if names else None


def age_in_days(offers: Iterable[Offer]) -> float | None:
    """Return how many days ago the oldest offer was reported, or None if any has no date."""
    times = [offer.reported_at for offer in offers]
    return None if None in times else days_since(min(filter(None, times)))


def days_since(reported_at: datetime) -> float:
    return round(max((datetime.now(UTC) - reported_at) / DAY, 0), 2)
