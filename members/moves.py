"""The day's biggest price moves."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.utils import timezone

from catalog.models import PriceMove
from catalog.queries.history import price_at, terminal_prices
from catalog.queries.offers import Offer, cached_offers
from catalog.queries.ratios import is_jump

DAY = timedelta(hours=24)

# Each pair's last report before the day began, or else its first.
EARLIER = """
SELECT price_buy, price_sell
FROM unnest(%(terminals)s::uuid[], %(goods)s::uuid[]) WITH ORDINALITY AS pair (terminal, good, n)
LEFT JOIN LATERAL (
  (SELECT price_buy, price_sell FROM station_commodity_price_history
   WHERE (terminal_id, commodity_id) = (terminal, good) AND reported_at <= %(since)s
   ORDER BY reported_at DESC, id DESC LIMIT 1)
  UNION ALL
  (SELECT price_buy, price_sell FROM station_commodity_price_history
   WHERE (terminal_id, commodity_id) = (terminal, good) ORDER BY reported_at, id LIMIT 1)
  LIMIT 1
) AS report ON true
ORDER BY n
"""


class Move(NamedTuple):
    offer: Offer
    was: Decimal

    @property
    def change(self) -> Decimal:
        return self.offer.price / self.was - 1


def biggest_moves() -> list[Move]:
    """Return how the commodity offers that plans would use have moved today, largest first."""
    since = timezone.now() - DAY
    offers = [
        offer
        for offer in cached_offers("commodity").everything
        if offer.market == "commodity"
        and not offer.left_out()
        and (offer.reported_at or since) > since
    ]
    pairs = {"terminals": [o.terminal.id for o in offers], "goods": [o.good.id for o in offers]}
    with connection.cursor() as cursor:
        cursor.execute(EARLIER, {"since": since, **pairs})
        earlier = cursor.fetchall()
    repricings = PriceMove.objects.filter(is_repricing=True, moved_at__gt=since)
    repriced = set(repricings.values_list("good_id", "terminal_id", "side"))
    moves = []
    for offer, (buy, sell) in zip(offers, earlier, strict=True):
        was = buy if offer.side == "buy" else sell
        is_repriced = (offer.good.id, offer.terminal.id, offer.side) in repriced
        if is_jump(was, offer.price) and not is_repriced:
            was = price_without_typos(offer, since)
        if was and was != offer.price:
            moves.append(Move(offer, was))
    return sorted(moves, key=lambda move: abs(move.change), reverse=True)


def biggest_of_each_good(moves: list[Move]) -> list[Move]:
    """Return each good's first move, so that one repriced good cannot fill a short list."""
    first: dict[UUID, Move] = {}
    for move in moves:
        first.setdefault(move.offer.good.id, move)
    return list(first.values())


def price_without_typos(offer: Offer, since: datetime) -> Decimal | None:
    """Return the offer's price at that time, leaving out typing mistakes that were corrected.

    Return None if the price has jumped all the same, since the mistake is then in today's price.
    """
    past = terminal_prices(offer.good.id, offer.terminal.id)
    was = price_at(past.get((offer.terminal.id, offer.side), []), since)
    return None if is_jump(was, offer.price) else was
