"""Judging whether the current offers meet a watch's condition."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.offers import Offer, Side, cached_offers
from members.models import Watch

# Any other reason for leaving an offer out, such as its age, says only that it cannot be trusted.
KNOWN_TO_BE_UNAVAILABLE = ("sold out", "full", "not live")


class Verdict(NamedTuple):
    """A verdict is what the current offers say about one watch's condition."""

    figure: Decimal | None  # The best price, or the stock at all sellers. None is unknown.
    best: Offer | None
    meeting: set[int]  # The UEX ids of the terminals whose offers meet the condition.
    unknown: set[int]  # The UEX ids of the terminals whose offers cannot be judged.


def side_of(watch: Watch) -> Side:
    return "sell" if watch.kind == Watch.Kind.SELLS_ABOVE else "buy"


def place_of(watch: Watch) -> LocationNode | None:
    return atlas().nodes.get(watch.place) if watch.place else None


def with_offers(watches: list[Watch]) -> Iterator[tuple[Watch, list[Offer]]]:
    """Yield each watch with the offers for its good, on its side and within its place."""
    if not watches:
        return
    known, by_good = atlas(), dict[UUID, list[Offer]]()
    for kind in {watch.good_kind for watch in watches}:
        cached = cached_offers(kind)
        goods = {each.good_id for each in watches if each.good_kind == kind}
        cached.of(list(goods))  # One query for them all.
        by_good |= {good: cached.of([good]) for good in goods}
    places = {watch.place for watch in watches} & known.nodes.keys()
    within = {place: known.terminals_in(known.nodes[place]) for place in places if place}
    for watch in watches:
        side = side_of(watch)
        offers = [offer for offer in by_good[watch.good_id] if offer.side == side]
        if watch.place:
            offers = [offer for offer in offers if offer.terminal in within.get(watch.place, ())]
        yield watch, offers


def with_verdicts(watches: list[Watch]) -> Iterator[tuple[Watch, Verdict]]:
    """Yield each watch with how its condition stands. Watches that are alike are judged once."""
    alike = defaultdict(list)
    for watch in watches:
        alike[watch.good_id, watch.kind, watch.price, watch.place].append(watch)
    groups = list(alike.values())
    judged = with_offers([group[0] for group in groups])
    for group, (first, offers) in zip(groups, judged, strict=True):
        verdict = judge(first, offers)
        yield from ((watch, verdict) for watch in group)


def judge(watch: Watch, offers: list[Offer]) -> Verdict:
    """Judge the condition by the offers that a plan would use."""
    unknown = {offer.terminal.uex_id for offer in offers if is_unknown(watch, offer)}
    usable = [offer for offer in offers if not offer.left_out()]
    meeting = {offer.terminal.uex_id for offer in usable if meets(watch, offer)}
    if watch.kind != Watch.Kind.IN_STOCK:
        pick = max if watch.kind == Watch.Kind.SELLS_ABOVE else min
        best = pick(usable, key=lambda offer: offer.price, default=None)
        return Verdict(best.price if best else None, best, meeting, unknown)
    best = max(usable, key=lambda offer: offer.scu or 0, default=None)
    stock = sum(offer.scu or 0 for offer in usable)
    is_known = stock or (offers and not unknown)
    return Verdict(Decimal(stock) if is_known else None, best, meeting, unknown)


def meets(watch: Watch, offer: Offer) -> bool:
    if watch.kind == Watch.Kind.IN_STOCK:
        return bool(offer.scu)
    if watch.price is None:  # A draft, which the form makes to show today's prices.
        return False
    return offer.price > watch.price if offer.side == "sell" else offer.price < watch.price


def is_unknown(watch: Watch, offer: Offer) -> bool:
    if reason := offer.left_out():
        return reason not in KNOWN_TO_BE_UNAVAILABLE
    return watch.kind == Watch.Kind.IN_STOCK and offer.scu is None
