"""The day's biggest price moves."""

from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from catalog.queries.offers import SLIP, Offer, shelf_of

DAY = timedelta(hours=24)

# Each pair's last report before the day began, or else its first.
EARLIER = """
SELECT price_buy, price_sell
FROM unnest(%(terminals)s::uuid[], %(goods)s::uuid[]) WITH ORDINALITY AS pair (terminal, good, n)
LEFT JOIN LATERAL (
  (SELECT price_buy, price_sell FROM station_commodity_price_history
   WHERE (terminal_id, commodity_id) = (terminal, good) AND reported_at <= %(since)s
   ORDER BY id DESC LIMIT 1)
  UNION ALL
  (SELECT price_buy, price_sell FROM station_commodity_price_history
   WHERE (terminal_id, commodity_id) = (terminal, good) ORDER BY id LIMIT 1)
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
    """Of the commodity offers that plans would use and that were reported today, largest first."""
    since = timezone.now() - DAY
    offers = [
        offer
        for offer in shelf_of("commodity").everything
        if offer.market == "commodity"
        and not offer.left_out()
        and (offer.reported_at or since) > since
    ]
    pairs = {"terminals": [o.terminal.id for o in offers], "goods": [o.good.id for o in offers]}
    with connection.cursor() as cursor:
        cursor.execute(EARLIER, {"since": since, **pairs})
        earlier = cursor.fetchall()
    moves = []
    for offer, (buy, sell) in zip(offers, earlier, strict=True):
        was = buy if offer.side == "buy" else sell
        # To mend a slipped digit is no move.
        if was and was != offer.price and was / SLIP <= offer.price <= was * SLIP:
            moves.append(Move(offer, was))
    return sorted(moves, key=lambda move: abs(move.change), reverse=True)
