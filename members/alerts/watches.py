"""Members' watches: each makes one alert when its condition turns true."""

import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from catalog.models import Price
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import named
from catalog.queries.offers import MARKETS, Offer, shelf_of
from members.accounts import LimitError, take_turn
from members.addresses import address_of
from members.alerts.delivery import send_soon
from members.models import Alert, Watch, participants
from planner.wording import figure

MOST_WATCHES = 25
# All but what no service reads as a mention, a link or markup. A dot may only end a word.
NOT_PLAIN = re.compile(r"[^\w ,'()&+.-]|_|\.(?! |$)")


class Reading(NamedTuple):
    is_met: bool
    figure: Decimal | None  # The best price, or the stock at all sellers.
    best: Offer | None


def watches() -> QuerySet[Watch]:
    return Watch.objects.select_related("owner", "channel", "commodity", "item", "vehicle")


@transaction.atomic
def start(watch: Watch) -> None:
    """From how things stand now, so one that is met already waits for its next crossing."""
    take_turn(watch.owner)
    if watch.owner.watches.count() >= MOST_WATCHES:
        raise LimitError(f"You may have {MOST_WATCHES} watches. Remove one first.")
    [(_, offers)] = with_offers([watch], named(watch.good).kind)
    watch.is_met, watch.figure, _ = read(watch, offers)
    watch.save()


@transaction.atomic
def check(prices: type[Price]) -> None:
    """Look again at every watch that this table bears on."""
    kind = next(market.goods for market in MARKETS if market.model is prices)
    live = Watch.objects.filter(owner__in=participants(), channel__for_members=True)
    on_kind = live.exclude(**{kind: None}).order_by("pk").select_for_update(of=["self"])
    fired, changed = {}, defaultdict(list)
    for watch, offers in with_offers(list(on_kind), kind):
        now = read(watch, offers)
        if not now.is_met and any(meets(watch, o) for o in offers if o.left_out() == "suspect"):
            continue  # A slip neither fires a watch nor readies it to fire again.
        if now.is_met and not watch.is_met:
            fired[watch.pk] = now
        if (watch.is_met, watch.figure) != (now.is_met, now.figure):
            changed[now.is_met, now.figure].append(watch.pk)
    alerts = [alert_for(each, fired[each.pk]) for each in watches().filter(pk__in=fired)]
    for (is_met, best), alike in changed.items():  # Many watch the same good.
        Watch.objects.filter(pk__in=alike).update(is_met=is_met, figure=best)
    if Alert.objects.bulk_create(alerts):
        send_soon()


def with_offers(of_kind: list[Watch], kind: str) -> Iterable[tuple[Watch, list[Offer]]]:
    """Each with the offers on its side and within its place."""
    if not of_kind:
        return
    known, shelf = atlas(), shelf_of(kind)
    shelf.of(list({watch.good_id for watch in of_kind}))  # One query for them all.
    places = {watch.place for watch in of_kind} & known.nodes.keys()
    within = {place: known.terminals_in(known.nodes[place]) for place in places if place}
    for watch in of_kind:
        side = "sell" if watch.kind == Watch.Kind.SELLS_ABOVE else "buy"
        offers = [offer for offer in shelf.of([watch.good_id]) if offer.side == side]
        if watch.place:
            offers = [offer for offer in offers if offer.terminal in within.get(watch.place, ())]
        yield watch, offers


def meets(watch: Watch, offer: Offer) -> bool:
    if watch.price is None:
        return bool(offer.scu)
    return offer.price > watch.price if offer.side == "sell" else offer.price < watch.price


def read(watch: Watch, offers: list[Offer]) -> Reading:
    """By the offers that a plan would use."""
    usable = [offer for offer in offers if not offer.left_out()]
    if watch.kind == Watch.Kind.IN_STOCK:
        best = max(usable, key=lambda offer: offer.scu or 0, default=None)
        stock = sum(offer.scu or 0 for offer in usable)
        return Reading(stock > 0, Decimal(stock), best)
    pick = max if watch.kind == Watch.Kind.SELLS_ABOVE else min
    best = pick(usable, key=lambda offer: offer.price, default=None)
    return Reading(meets(watch, best), best.price, best) if best else Reading(False, None, None)


def place_of(watch: Watch) -> LocationNode | None:
    return atlas().nodes.get(watch.place) if watch.place else None


def condition_of(watch: Watch) -> str:
    """Such as "sells above 7,000"."""
    return watch.get_kind_display() + (f" {figure(watch.price)}" if watch.price else "")


def alert_for(watch: Watch, now: Reading) -> Alert:
    assert now.best
    title = f"{plain(watch.good.name)} {condition_of(watch)}"
    if place := place_of(watch):
        title += f" in {plain(place.name)}"
    at = plain(now.best.terminal.name)
    before = "none" if watch.figure is None else figure(watch.figure)
    if watch.kind == Watch.Kind.IN_STOCK:
        news = f"Stock was {before} SCU and is now {figure(now.figure)} SCU, most of it at {at}."
    else:
        news = f"The best price was {before} and is now {figure(now.figure)} aUEC, at {at}."
    body = f"{news} Watched by {plain(watch.owner.username)}."
    path = address_of(now.best.good)
    return Alert(channel=watch.channel, watch=watch, title=title, body=body, path=path)


def plain(name: str) -> str:
    """Services differ in how they escape, so what could be more than text is left out."""
    return " ".join(NOT_PLAIN.sub(" ", name).split()).rstrip(".")
