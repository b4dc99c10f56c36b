"""Stock and room that others have spoken for. The planners honour it, and another app keeps it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser, User
from typing_extensions import TypedDict

from catalog.queries.offers import LeftOut, Offer, Side
from planner.signals import reservations_wanted

Asker = User | AnonymousUser | None  # None is a command.

USED_UP: dict[str, LeftOut] = {"buy": "sold out", "sell": "full"}
MOST_TOLD = 20


class OfferKey(NamedTuple):
    terminal: int  # UEX ids, as plans give them.
    commodity: int
    side: Side


class Reservation(NamedTuple):
    key: OfferKey
    scu: int | None  # None is all of it: it was found sold out, or full.
    by: str | None  # None if the asker may not know.
    until: datetime


class Claimed(TypedDict):
    terminal: int
    terminal_name: str
    commodity: int
    name: str
    side: Side
    scu: int | None  # None if it was marked sold out or full.
    by: str | None
    until: datetime


def key_of(offer: Offer) -> OfferKey | None:
    """Return the key of an offer, or None for a good that is not carried as cargo."""
    if offer.market not in ("commodity", "raw ore"):
        return None
    return OfferKey(offer.terminal.uex_id, offer.good.uex_id, offer.side)


class Reservations:
    def __init__(self, reservations: Iterable[Reservation]) -> None:
        self.by_key: dict[OfferKey, list[Reservation]] = defaultdict(list)
        for reservation in reservations:
            self.by_key[reservation.key].append(reservation)

    def on(self, offer: Offer) -> list[Reservation]:
        key = key_of(offer)
        return self.by_key.get(key, []) if key else []

    def left_of(self, offer: Offer) -> Offer:
        """Return the offer less what is reserved. An unknown stock or room stays unknown."""
        taken = [reservation.scu for reservation in self.on(offer)]
        if None in taken:
            scu = 0
        elif taken and offer.scu is not None:
            scu = max(offer.scu - sum(filter(None, taken)), 0)
        else:
            return offer
        reason = offer.usually_left_out
        if scu == 0 and reason in (None, "stale"):
            reason = USED_UP[offer.side]
        return replace(offer, scu=scu, usually_left_out=reason)

    def described(self, offers: Iterable[Offer]) -> list[Claimed]:
        return [
            {
                "terminal": offer.terminal.uex_id,
                "terminal_name": offer.terminal.name,
                "commodity": offer.good.uex_id,
                "name": offer.good.name,
                "side": offer.side,
                "scu": reservation.scu,
                "by": reservation.by,
                "until": reservation.until,
            }
            for offer in offers
            for reservation in self.on(offer)
        ]


def reservations_binding(asker: Asker) -> Reservations:
    replies: list[tuple[Any, Any]] = reservations_wanted.send(Reservation, asker=asker)
    return Reservations(reservation for _, reply in replies for reservation in reply)


def claim_lines(claimed: Sequence[Claimed]) -> Iterator[str]:
    for each in claimed[:MOST_TOLD]:
        who, offer = each["by"] or "A member", f"{each['name']} at {each['terminal_name']}"
        if each["scu"] is None:
            yield f"{who} found {offer} {USED_UP[each['side']]}."
        else:
            yield f"{who} will {each['side']} {each['scu']:,} SCU of {offer}."
    if len(claimed) > MOST_TOLD:
        yield f"And {len(claimed) - MOST_TOLD:,} more."
