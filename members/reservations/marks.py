"""Marking an offer with what a member saw at its kiosk."""

from collections.abc import Collection
from datetime import datetime
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from catalog.queries.offers import Offer
from members.accounts import LimitError, lock_account
from members.models import Mark, participants
from members.models.reservations import MARK_LASTS
from members.reservations.offers import (
    KEY_COLUMNS,
    columns_for,
    is_later_than_report,
    known_at,
    offers_for,
    offers_of,
    with_names,
)
from planner.reservations import OfferKey, Reservation, kiosk_words

MOST_MARKS = 500


def unended_marks(about: Q | None) -> QuerySet[Mark]:
    marks = Mark.objects.filter(about or Q(), ends_at__gt=timezone.now(), owner__in=participants())
    return marks.order_by("ends_at", "pk")


def current_marks(about: Q | None = None) -> list[Mark]:
    """Return the marks that have not ended and that UEX has no later report for, oldest first."""
    return marks_in_full(current_mark_ids(about))


def current_mark_ids(about: Q | None = None) -> list[int]:
    rows = unended_marks(about).values_list("pk", "known_at", *KEY_COLUMNS)
    marks = [(pk, known_at, OfferKey(*key)) for pk, known_at, *key in rows]
    offers = offers_of({key for *_, key in marks})
    return [pk for pk, known_at, key in marks if is_later_than_report(offers.get(key), known_at)]


def marks_in_full(ids: Collection[int]) -> list[Mark]:
    """Return these marks with their owners, terminals and commodities, in the order given."""
    marks = with_names(Mark.objects.select_related("owner"), "terminal", "commodity").in_bulk(ids)
    return [marks[pk] for pk in ids if pk in marks]


def scu_seen(price: Decimal | None, scu: int | None) -> int | None:
    """Return the quantity that a mark stands for, which is 0 if it gives no figure."""
    return 0 if price is None and scu is None else scu


def what_was_seen(mark: Mark) -> str:
    """Return the mark in words, such as "sold out"."""
    return kiosk_words(mark.side, mark.price, scu_seen(mark.price, mark.scu))


def sighting(
    key: OfferKey, price: Decimal | None, scu: int | None, by: str, at: datetime
) -> Reservation:
    """Return a mark as the planners take it."""
    return Reservation(key, scu_seen(price, scu), by, at + MARK_LASTS, "mark", at, price)


def marks_replaced(
    owner: User, offer: Offer, price: Decimal | None, scu: int | None
) -> QuerySet[Mark]:
    """Return a member's marks of an offer that have no figure which a new mark would lack."""
    marks = owner.marks.filter(**columns_for(offer))
    if scu_seen(price, scu) is None:
        return marks.filter(price__isnull=False, scu=None)
    return marks.filter(price=None) if price is None else marks


@transaction.atomic
def make_mark(
    owner: User,
    key: OfferKey,
    price: Decimal | None = None,
    scu: int | None = None,
    now: datetime | None = None,
) -> Mark:
    offer, now = offers_for([key])[key], now or timezone.now()
    lock_account(owner)
    marks_replaced(owner, offer, price, scu).delete()
    own = Q(owner=owner)
    if unended_marks(own).count() >= MOST_MARKS and len(current_mark_ids(own)) >= MOST_MARKS:
        raise LimitError(f"You may have {MOST_MARKS} marks at once. Take one back first.")
    times = {"known_at": known_at(offer, now), "ends_at": now + MARK_LASTS}
    return owner.marks.create(price=price, scu=scu, **times, **columns_for(offer))
