"""The claims, past trades and marks that are in force, as the planners take them."""

from collections.abc import Iterator
from datetime import datetime

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from catalog.models import CommodityPrice
from members.models import Claim, ClaimedCargo, TradedCargo, participants
from members.models.reservations import MARK_LASTS
from members.reservations.marks import sighting, unended_marks
from members.reservations.offers import KEY_COLUMNS, is_later_than_report, offers_of
from planner.reservations import Asker, OfferKey, Reservation
from toolkit.permissions import may_enter, permission

STAMP = """
SELECT count, sum FROM (
    SELECT 1, count(*), sum(cargo.id) FROM station_claimed_cargo cargo
    JOIN station_claims claim ON claim.id = claim_id WHERE ends_at > %(now)s UNION ALL
    SELECT 2, count(*), sum(id) FROM station_traded_cargo WHERE ends_at > %(now)s UNION ALL
    SELECT 3, count(*), sum(id) FROM station_marks WHERE ends_at > %(now)s
) AS each_table (position) ORDER BY position
"""


def reservations_in_force(
    about: Q | None = None, *, except_claims: Q | None = None
) -> list[Reservation]:
    """Return the claims, past trades and marks that are in force."""
    # Each of the full queries costs as much as a small plan, so those of empty tables are skipped.
    has_claims, has_trades, has_marks = (count for count, _ in reservations_stamp())
    claimed = list(claimed_cargo(about, except_claims)) if has_claims else []
    dated = [*(past_trades(about) if has_trades else ()), *(sightings(about) if has_marks else ())]
    offers = offers_of({each.key for each, _ in dated}) if dated else {}
    news = [each for each, at in dated if is_later_than_report(offers.get(each.key), at)]
    return claimed + news


def current_claims() -> QuerySet[Claim]:
    return Claim.objects.filter(ends_at__gt=timezone.now(), owner__in=participants())


def claimed_cargo(about: Q | None, except_claims: Q | None) -> Iterator[Reservation]:
    claims = current_claims().exclude(except_claims or Q())
    cargo = ClaimedCargo.objects.filter(about or Q(), claim__in=claims)
    for row in cargo.values_list(*KEY_COLUMNS, "scu", "claim__owner__username", "claim__ends_at"):
        yield Reservation(OfferKey(*row[:3]), *row[3:])


def past_trades(about: Q | None) -> Iterator[tuple[Reservation, datetime]]:
    traded = TradedCargo.objects.filter(
        about or Q(), ends_at__gt=timezone.now(), flight__owner__in=participants()
    )
    columns = ("scu", "flight__owner__username", "ends_at", "traded_at", "known_at")
    rows = traded.order_by("pk").values_list(*KEY_COLUMNS, *columns)
    for *key, scu, by, until, at, known_at in rows:
        yield Reservation(OfferKey(*key), scu, by, until, "traded", at), known_at


def sightings(about: Q | None) -> Iterator[tuple[Reservation, datetime]]:
    columns = ("price", "scu", "owner__username", "ends_at", "known_at")
    rows = unended_marks(about).values_list(*KEY_COLUMNS, *columns)
    for *key, price, scu, by, until, known_at in rows:
        yield sighting(OfferKey(*key), price, scu, by, until - MARK_LASTS), known_at


def reservations_stamp() -> list[tuple[int, int]]:
    """Return a value that is cheap to read, and changes when any reservation starts or ends."""
    with connection.cursor() as cursor:
        cursor.execute(STAMP, {"now": timezone.now()})
        return list(cursor.fetchall())


def reservations_for(asker: Asker) -> list[Reservation]:
    """Return the reservations that limit the asker's plans. Strangers are told no names."""
    own = Q(owner=asker) if asker and asker.is_authenticated else None
    found = reservations_in_force(except_claims=own)
    if asker and settings.STATION_PUBLIC_API and not may_see_names(asker):
        return [reservation._replace(by=None) for reservation in found]
    return found


def may_see_names(user: User | AnonymousUser) -> bool:
    return may_enter(user) and user.has_perm(permission("view", CommodityPrice))
