"""What a flight keeps out of other members' plans: its claim on the rest, and what it traded."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db.models import Q

from members.flights.progress import Progress
from members.flights.written import LONGEST_MINUTES, quantities
from members.models import Claim, Flight, TradedCargo
from members.models.reservations import MARK_LASTS
from members.reservations.claims import (
    Quantities,
    lock_claims,
    quantities_of,
    require_left,
    require_spare_flight,
    save_claim,
)
from members.reservations.in_force import current_claims, reservations_in_force
from members.reservations.offers import columns_for, known_at, offers_for, offers_of
from planner.reservations import OfferKey, Reservations

LAPSES_AFTER = timedelta(minutes=30)  # From when the current stop was due to be finished.


def make_way(owner: User, wanted: Quantities) -> None:
    """Check that a new flight can have these quantities, giving up its pilot's claims on them.

    A flight that loses its claim is replaced outright if it had not begun, and otherwise stays.
    """
    offers = offers_for(wanted)
    lock_claims()
    of_others = Reservations(reservations_in_force(except_claims=Q(owner=owner)))
    for key, scu in wanted.items():
        require_left(offers[key], scu, of_others)
    of_all = Reservations(reservations_in_force())
    left = {key: of_all.left_of(offers[key]).scu for key in wanted}
    short = {key for key, scu in left.items() if scu is not None and scu < wanted[key]}
    for claim in current_claims().filter(owner=owner).select_related("flight"):
        held = quantities_of(claim)
        if held == wanted or not short.isdisjoint(held):
            is_unbegun = claim.flight and not Progress(**claim.flight.progress).all_deals
            (claim.flight if claim.flight and is_unbegun else claim).delete()
    require_spare_flight(owner)


def lapses_at(progress: Progress, now: datetime) -> datetime:
    return min(max(progress.due_at, now), now + timedelta(minutes=LONGEST_MINUTES)) + LAPSES_AFTER


def claim_rest(flight: Flight, progress: Progress, now: datetime) -> None:
    """Claim the stock and room of the stops ahead, less whatever others have claimed first."""
    wanted = quantities(progress.stops)
    offers = offers_of(wanted)
    reserved = Reservations(reservations_in_force(except_claims=Q(flight=flight)))
    held = {}
    for key in filter(offers.__contains__, wanted):
        left = reserved.left_of(offers[key]).scu
        if scu := wanted[key] if left is None else min(wanted[key], left):
            held[key] = scu
    claim = Claim.objects.filter(flight=flight).first() or Claim(flight=flight, owner=flight.owner)
    if held:
        claim.ends_at = lapses_at(progress, now)
        save_claim(claim, held, offers)
    elif claim.pk:
        claim.delete()


def use_up(flight: Flight, traded: Sequence[tuple[OfferKey, int]], now: datetime) -> None:
    """Record a step's trades, and make all of the flight's trades last as long as a new mark."""
    offers, ends_at = offers_of(key for key, _ in traded), now + MARK_LASTS
    flight.traded.filter(ends_at__gt=now).update(ends_at=ends_at)
    TradedCargo.objects.bulk_create(
        TradedCargo(
            flight=flight,
            version=flight.version,
            scu=scu,
            traded_at=now,
            known_at=known_at(offers[key], now),
            ends_at=ends_at,
            **columns_for(offers[key]),
        )
        for key, scu in traded
        if key in offers
    )
