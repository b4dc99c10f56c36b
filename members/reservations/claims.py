"""Claiming stock and room, so that other members' plans leave it alone."""

from collections.abc import Mapping
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Prefetch, QuerySet
from django.utils import timezone

from catalog.queries.offers import Offer
from members.accounts import LimitError
from members.models import Claim, ClaimedCargo
from members.reservations.in_force import current_claims, reservations_in_force
from members.reservations.offers import KEY_COLUMNS, columns_for, offers_for, with_names
from planner.reservations import OfferKey, Reservations

Quantities = Mapping[OfferKey, int]  # SCU, in the order of the first visit to each offer.
MOST_FLIGHTS = 3


class TakenError(Exception):
    """The market no longer has what a plan needs."""


def claims_in_full() -> QuerySet[Claim]:
    cargo = Prefetch("cargo", with_names(ClaimedCargo.objects.all(), "terminal", "commodity"))
    claims = with_names(current_claims().select_related("owner"), "first_stop", "last_stop")
    return claims.prefetch_related(cargo).order_by("ends_at")


def lock_claims() -> None:
    """Wait until no other transaction is changing claims, so that each sees all before it."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [Claim._meta.db_table])


def quantities_of(claim: Claim) -> Quantities:
    return {OfferKey(*key): scu for *key, scu in claim.cargo.values_list(*KEY_COLUMNS, "scu")}


def require_spare_flight(owner: User) -> None:
    """Refuse a member who has the most flights allowed. A claim with no flight counts as one."""
    flights = owner.flights.filter(ended_at=None)
    if flights.count() + current_claims().filter(owner=owner, flight=None).count() >= MOST_FLIGHTS:
        raise LimitError(f"You may have {MOST_FLIGHTS} flights at once. End one first.")


@transaction.atomic
def make_claim(owner: User, wanted: Quantities, minutes: float) -> Claim:
    """Claim all of these quantities for a time, or none. The same claim again is renewed."""
    offers, ends_at = offers_for(wanted), timezone.now() + timedelta(minutes=minutes)
    lock_claims()
    for earlier in current_claims().filter(owner=owner, flight=None):
        if quantities_of(earlier) == wanted:
            earlier.ends_at = ends_at
            earlier.save(update_fields=["ends_at"])
            return earlier
    require_spare_flight(owner)
    reserved = Reservations(reservations_in_force())
    for key, scu in wanted.items():
        require_left(offers[key], scu, reserved)
    return save_claim(Claim(owner=owner, ends_at=ends_at), wanted, offers)


def save_claim(claim: Claim, wanted: Quantities, offers: Mapping[OfferKey, Offer]) -> Claim:
    """Store a claim with these quantities, in place of any that it had."""
    lines = [(offers[key], scu) for key, scu in wanted.items()]
    claim.first_stop_id, claim.last_stop_id = lines[0][0].terminal.id, lines[-1][0].terminal.id
    claim.save()
    claim.cargo.all().delete()
    ClaimedCargo.objects.bulk_create(
        ClaimedCargo(claim=claim, scu=scu, **columns_for(offer)) for offer, scu in lines
    )
    return claim


def require_left(offer: Offer, scu: int, reserved: Reservations) -> None:
    left = reserved.left_of(offer).scu
    if left is not None and left < scu:
        what = "stock of" if offer.side == "buy" else "room for"
        others = ", ".join(dict.fromkeys(str(each.by) for each in reserved.on(offer)))
        raise TakenError(
            f"{offer.terminal.name} has {what} {left:,} SCU of {offer.good.name} left"
            f"{f' after {others}' if others else ''}, and this plan needs {scu:,}. Plan again."
        )
