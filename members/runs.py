"""What members tell each other: claims on stock and room, what they traded, and marks."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from typing import TypeVar

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import connection, transaction
from django.db.models import Model, Prefetch, Q, QuerySet
from django.utils import timezone

from catalog.models import Commodity, CommodityPrice
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.offers import Offer, shelf_of
from members.accounts import LimitError, lock_account
from members.models import Claim, ClaimedCargo, Mark, TradedCargo, participants
from members.models.runs import MARK_LASTS
from planner.reservations import Asker, OfferKey, Reservation, Reservations, key_of
from toolkit.permissions import may_enter, permission

Row = TypeVar("Row", bound=Model)
Quantities = Mapping[OfferKey, int]  # SCU, in the order of the first visit to each offer.

MOST_FLIGHTS, MOST_MARKS = 3, 500
KEY = ("terminal__uex_id", "commodity__uex_id", "side")
STAMP = """
SELECT count, sum FROM (
    SELECT 1, count(*), sum(cargo.id) FROM station_claimed_cargo cargo
    JOIN station_claims claim ON claim.id = claim_id WHERE ends_at > %(now)s UNION ALL
    SELECT 2, count(*), sum(id) FROM station_traded_cargo WHERE ends_at > %(now)s UNION ALL
    SELECT 3, count(*), sum(id) FROM station_marks WHERE ends_at > %(now)s
) AS each_table (position) ORDER BY position
"""


class NoSuchOfferError(Exception):
    """A request names an offer that the catalog lacks."""


class TakenError(Exception):
    """The market no longer has what a plan needs."""


def current_claims() -> QuerySet[Claim]:
    return Claim.objects.filter(ends_at__gt=timezone.now(), owner__in=participants())


def claims_in_full() -> QuerySet[Claim]:
    cargo = Prefetch("cargo", naming(ClaimedCargo.objects.all(), "terminal", "commodity"))
    claims = naming(current_claims().select_related("owner"), "first_stop", "last_stop")
    return claims.prefetch_related(cargo).order_by("ends_at")


def naming(rows: QuerySet[Row], *references: str) -> QuerySet[Row]:
    """Return the rows joined to these catalog rows, reading only the columns that name them."""
    own = [field.name for field in rows.model._meta.fields]
    names = [
        f"{to}__{name}" for to in references for name in ("uex_id", "name", "is_available_live")
    ]
    return rows.select_related(*references).only(*own, *names)


def unended_marks(about: Q | None) -> QuerySet[Mark]:
    marks = Mark.objects.filter(about or Q(), ends_at__gt=timezone.now(), owner__in=participants())
    return marks.order_by("ends_at", "pk")


def current_marks(about: Q | None = None) -> list[Mark]:
    """Return the marks that have not ended and that UEX has no later report for, oldest first."""
    return marks_in_full(current_mark_ids(about))


def current_mark_ids(about: Q | None = None) -> list[int]:
    rows = unended_marks(about).values_list("pk", "known_at", *KEY)
    marks = [(pk, known_at, OfferKey(*key)) for pk, known_at, *key in rows]
    offers = offers_of({key for *_, key in marks})
    return [pk for pk, known_at, key in marks if is_news(offers.get(key), known_at)]


def marks_in_full(ids: Collection[int]) -> list[Mark]:
    """Return these marks with their owners, terminals and commodities, in the order given."""
    marks = naming(Mark.objects.select_related("owner"), "terminal", "commodity").in_bulk(ids)
    return [marks[pk] for pk in ids if pk in marks]


def is_news(offer: Offer | None, known_at: datetime) -> bool:
    """Return whether what a member knew at this time is later than UEX's report of the offer."""
    return offer is not None and (offer.reported_at or known_at) <= known_at


def scu_seen(price: Decimal | None, scu: int | None) -> int | None:
    """Return the quantity that a mark stands for, which is 0 if it gives no figure."""
    return 0 if price is None and scu is None else scu


def reservations(about: Q | None = None, *, except_claims: Q | None = None) -> list[Reservation]:
    """Return the claims, past trades and marks that are in force."""
    # Each of the full queries costs as much as a small plan, so those of empty tables are skipped.
    has_claims, has_trades, has_marks = (count for count, _ in stamp())
    claimed = list(claimed_cargo(about, except_claims)) if has_claims else []
    dated = [*(past_trades(about) if has_trades else ()), *(sightings(about) if has_marks else ())]
    offers = offers_of({each.key for each, _ in dated}) if dated else {}
    return claimed + [each for each, known_at in dated if is_news(offers.get(each.key), known_at)]


def claimed_cargo(about: Q | None, except_claims: Q | None) -> Iterator[Reservation]:
    claims = current_claims().exclude(except_claims or Q())
    cargo = ClaimedCargo.objects.filter(about or Q(), claim__in=claims)
    for row in cargo.values_list(*KEY, "scu", "claim__owner__username", "claim__ends_at"):
        yield Reservation(OfferKey(*row[:3]), *row[3:])


def past_trades(about: Q | None) -> Iterator[tuple[Reservation, datetime]]:
    traded = TradedCargo.objects.filter(
        about or Q(), ends_at__gt=timezone.now(), flight__owner__in=participants()
    )
    columns = ("scu", "flight__owner__username", "ends_at", "traded_at", "known_at")
    for *key, scu, by, until, at, known_at in traded.order_by("pk").values_list(*KEY, *columns):
        yield Reservation(OfferKey(*key), scu, by, until, "traded", at), known_at


def sightings(about: Q | None) -> Iterator[tuple[Reservation, datetime]]:
    columns = ("price", "scu", "owner__username", "ends_at", "known_at")
    for *key, price, scu, by, until, known_at in unended_marks(about).values_list(*KEY, *columns):
        yield sighting(OfferKey(*key), price, scu, by, until - MARK_LASTS), known_at


def sighting(
    key: OfferKey, price: Decimal | None, scu: int | None, by: str, at: datetime
) -> Reservation:
    """Return a mark as the planners take it."""
    return Reservation(key, scu_seen(price, scu), by, at + MARK_LASTS, "mark", at, price)


def stamp() -> list[tuple[int, int]]:
    """Return a value that is cheap to read, and changes when any reservation starts or ends."""
    with connection.cursor() as cursor:
        cursor.execute(STAMP, {"now": timezone.now()})
        return list(cursor.fetchall())


def binding(asker: Asker) -> list[Reservation]:
    """Return the reservations that bind a plan. A public API names members only to members."""
    own = Q(owner=asker) if asker and asker.is_authenticated else None
    found = reservations(except_claims=own)
    if asker and settings.STATION_PUBLIC_API and not may_see_runs(asker):
        return [reservation._replace(by=None) for reservation in found]
    return found


def may_see_runs(user: User | AnonymousUser) -> bool:
    return may_enter(user) and user.has_perm(permission("view", CommodityPrice))


def offers_of(keys: Iterable[OfferKey]) -> dict[OfferKey, Offer]:
    """Return the offers with these keys, leaving out those that the catalog lacks."""
    wanted = set(keys)
    commodities = {key.commodity for key in wanted}
    ids = list(Commodity.objects.filter(uex_id__in=commodities).values_list("id", flat=True))
    offers = shelf_of("commodity").of(ids) if ids else []
    found = (o for o in offers if (o.terminal.uex_id, o.good.uex_id, o.side) in wanted)
    return {key: offer for offer in found if (key := key_of(offer))}


def offers_for(keys: Collection[OfferKey]) -> dict[OfferKey, Offer]:
    offers = offers_of(keys)
    for key in keys:
        if key not in offers:
            raise NoSuchOfferError(
                f"There is no offer to {key.side} commodity {key.commodity} "
                f"at terminal {key.terminal}."
            )
    return offers


def terminals_for(uex_ids: Collection[int]) -> list[LocationNode]:
    known = atlas().by_kind["terminal"]
    if missing := [each for each in uex_ids if each not in known]:
        raise NoSuchOfferError(f"There is no terminal {missing[0]}.")
    return [known[each] for each in uex_ids]


def columns_for(offer: Offer) -> dict[str, object]:
    """Return the columns by which a row refers to an offer."""
    return {"terminal_id": offer.terminal.id, "commodity_id": offer.good.id, "side": offer.side}


def known_at(offer: Offer, now: datetime) -> datetime:
    """Return the time after which a report outdates what a member learns now.

    A report that was made before the member looked says less, even if it is synced later.
    """
    return max(now, offer.reported_at or now)


def lock_claims() -> None:
    """Wait until no other transaction is changing claims, so that each sees all before it."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [Claim._meta.db_table])


def quantities_of(claim: Claim) -> Quantities:
    return {OfferKey(*key): scu for *key, scu in claim.cargo.values_list(*KEY, "scu")}


def require_spare_flight(owner: User) -> None:
    """Refuse a member who has the most flights allowed. A claim with no flight counts as one."""
    flights = owner.flights.filter(ended_at=None)
    if flights.count() + current_claims().filter(owner=owner, flight=None).count() >= MOST_FLIGHTS:
        raise LimitError(f"You may have {MOST_FLIGHTS} flights at once. End one first.")


@transaction.atomic
def claim(owner: User, wanted: Quantities, minutes: float) -> Claim:
    """Claim all of these quantities for a time, or none. The same claim again is renewed."""
    offers, ends_at = offers_for(wanted), timezone.now() + timedelta(minutes=minutes)
    lock_claims()
    for earlier in current_claims().filter(owner=owner, flight=None):
        if quantities_of(earlier) == wanted:
            earlier.ends_at = ends_at
            earlier.save(update_fields=["ends_at"])
            return earlier
    require_spare_flight(owner)
    reserved = Reservations(reservations())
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


def marks_replaced(
    owner: User, offer: Offer, price: Decimal | None, scu: int | None
) -> QuerySet[Mark]:
    """Return a member's marks of an offer that have no figure which a new mark would lack."""
    marks = owner.marks.filter(**columns_for(offer))
    if scu_seen(price, scu) is None:
        return marks.filter(price__isnull=False, scu=None)
    return marks.filter(price=None) if price is None else marks


@transaction.atomic
def mark(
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


def removable_by(user: User, model: type[Row]) -> QuerySet[Row]:
    """Return the user's own claims or marks, or everyone's for an operator."""
    if user.has_perm(f"members.delete_{model._meta.model_name}"):
        return model._default_manager.all()
    return model._default_manager.filter(owner=user)
