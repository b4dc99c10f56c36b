"""What members have claimed, traded or seen. Another app stores it, and plans allow for it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from django.contrib.auth.models import AnonymousUser, User
from typing_extensions import TypedDict

from catalog.queries.offers import LeftOut, Offer, Side
from planner.signals import reservations_wanted
from planner.wording import figure

Asker = User | AnonymousUser | None  # None is a command.
Kind = Literal["claim", "traded", "mark"]

PAST_TENSE = {"buy": "bought", "sell": "sold"}
USED_UP: dict[str, LeftOut] = {"buy": "sold out", "sell": "full"}


class OfferKey(NamedTuple):
    terminal: int  # UEX ids, as plans give them.
    commodity: int
    side: Side


class Reservation(NamedTuple):
    """What one member will trade at an offer, has traded there, or saw on its kiosk."""

    key: OfferKey
    scu: int | None  # For a mark it is the stock or room seen, or None if only a price was given.
    by: str | None  # None if the asker may not know.
    until: datetime
    kind: Kind = "claim"
    at: datetime | None = None  # When it was traded or seen.
    price: Decimal | None = None  # Of a mark.


class Seen(NamedTuple):
    """The newest mark that gives each of an offer's figures. None leaves UEX's figure."""

    price: Reservation | None
    scu: Reservation | None


class Claimed(TypedDict):
    """A reservation as an answer lists it."""

    terminal: int
    terminal_name: str
    commodity: int
    name: str
    side: Side
    kind: Kind
    scu: int | None  # None for a mark.
    seen_scu: int | None  # A mark's stock or room, where 0 is sold out or full.
    seen_price: float | None
    by: str | None
    at: datetime | None
    until: datetime


def key_of(offer: Offer) -> OfferKey | None:
    """Return the key of an offer, or None for a good that is not carried as cargo."""
    if offer.market not in ("commodity", "raw ore"):
        return None
    return OfferKey(offer.terminal.uex_id, offer.good.uex_id, offer.side)


class Reservations:
    """This collection holds the reservations on each offer. Marks must be given oldest first."""

    def __init__(self, reservations: Iterable[Reservation]) -> None:
        self.by_key: dict[OfferKey, list[Reservation]] = defaultdict(list)
        for reservation in reservations:
            self.by_key[reservation.key].append(reservation)

    def seen(self, offer: Offer) -> Seen:
        marks = [each for each in reversed(self._all_on(offer)) if each.kind == "mark"]
        return Seen(
            price=next((each for each in marks if each.price is not None), None),
            scu=next((each for each in marks if each.scu is not None), None),
        )

    def on(self, offer: Offer) -> list[Reservation]:
        """Return the reservations that count for an offer, without those that a mark outdates."""
        seen = self.seen(offer)
        counted_at = seen.scu and seen.scu.at

        def counts(each: Reservation) -> bool:
            if each.kind == "mark":
                return each in seen
            return not (counted_at and each.at and each.at < counted_at)

        return list(filter(counts, self._all_on(offer)))

    def _all_on(self, offer: Offer) -> list[Reservation]:
        key = key_of(offer)
        return self.by_key.get(key, []) if key else []

    def left_of(self, offer: Offer) -> Offer:
        """Return the offer as members saw it, less what is claimed or was traded since.

        An unknown stock or room stays unknown.
        """
        if not self._all_on(offer):
            return offer
        offer = as_seen(offer, self.seen(offer))
        if offer.scu is None:
            return offer
        taken = sum(each.scu or 0 for each in self.on(offer) if each.kind != "mark")
        scu, reason = max(offer.scu - taken, 0), offer.usually_left_out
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
                "kind": each.kind,
                "scu": None if each.kind == "mark" else each.scu,
                "seen_scu": each.scu if each.kind == "mark" else None,
                "seen_price": None if each.price is None else float(each.price),
                "by": each.by,
                "at": each.at,
                "until": each.until,
            }
            for offer in offers
            for each in self.on(offer)
        ]


def as_seen(offer: Offer, seen: Seen) -> Offer:
    """Return the offer with members' figures in place of UEX's, however doubtful those were."""
    settled: list[LeftOut] = []
    if seen.scu:
        offer = replace(offer, scu=seen.scu.scu, basis="reported")
        settled += ["sold out", "full"]
    if seen.price:
        fresh: dict[str, Any] = {"days_behind": 0, "is_before_patch": False}
        offer = replace(
            offer, price=seen.price.price or offer.price, reported_at=seen.price.at, **fresh
        )
        settled += ["unlisted", "repriced", "suspect", "stale"]
    return replace(offer, usually_left_out=None) if offer.usually_left_out in settled else offer


def reservations_binding(asker: Asker) -> Reservations:
    replies: list[tuple[Any, Any]] = reservations_wanted.send(Reservation, asker=asker)
    return Reservations(reservation for _, reply in replies for reservation in reply)


def kiosk_words(side: str, price: float | Decimal | None, scu: int | None) -> str:
    """Return what a mark says, as in "sold out" or "at 1,250 with room for 40 SCU"."""
    parts = [] if price is None else [f"at {figure(price)}"]
    if scu:
        parts.append(
            f"with {scu:,} SCU in stock" if side == "buy" else f"with room for {scu:,} SCU"
        )
    elif scu == 0:
        parts.insert(0, USED_UP[side])
    return " ".join(parts)


def claim_line(each: Claimed) -> str:
    who, offer = each["by"] or "A member", f"{each['name']} at {each['terminal_name']}"
    if each["kind"] == "mark":
        saw = kiosk_words(each["side"], each["seen_price"], each["seen_scu"])
        return f"{who} found {offer} {saw}."
    verb = PAST_TENSE[each["side"]] if each["kind"] == "traded" else f"will {each['side']}"
    return f"{who} {verb} {each['scu']:,} SCU of {offer}."
