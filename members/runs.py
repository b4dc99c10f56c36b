"""Shared runs: claiming stock and room, and marking an offer sold out or full."""

from collections import Counter
from collections.abc import Collection
from datetime import timedelta
from typing import Any, TypeVar, cast

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import connection, transaction
from django.db.models import Model, Prefetch, Q, QuerySet
from django.utils import timezone

from catalog.models import Commodity, CommodityPrice
from catalog.queries.offers import Offer, Side, shelf_of
from members.accounts import LimitError, take_turn
from members.models import Claim, ClaimedCargo, Mark, participants
from planner.reservations import Asker, OfferKey, Reservation, Reservations, key_of
from toolkit.permissions import may_enter, permission

Row = TypeVar("Row", bound=Model)

MOST_CLAIMS, MOST_MARKS = 3, 10
MARK_LASTS = timedelta(hours=2)
STAMP = """
SELECT count(*), sum(id) FROM station_claims WHERE ends_at > %(now)s UNION ALL
SELECT count(*), sum(id) FROM station_marks WHERE ends_at > %(now)s
"""


class NoSuchOfferError(Exception):
    pass


class TakenError(Exception):
    """Less is left than a run needs."""


def current_claims() -> QuerySet[Claim]:
    return Claim.objects.filter(ends_at__gt=timezone.now(), owner__in=participants())


def claims_in_full() -> QuerySet[Claim]:
    cargo = Prefetch("cargo", naming(ClaimedCargo.objects.all(), "terminal", "commodity"))
    claims = naming(current_claims().select_related("owner"), "first_stop", "last_stop")
    # A plan is long, and is read only for its owner.
    return claims.defer("plan").prefetch_related(cargo).order_by("ends_at")


def naming(rows: QuerySet[Row], *references: str) -> QuerySet[Row]:
    """With the catalog rows that they refer to, but only the few columns that name those."""
    own = [field.name for field in rows.model._meta.fields]
    names = [
        f"{to}__{name}" for to in references for name in ("uex_id", "name", "is_available_live")
    ]
    return rows.select_related(*references).only(*own, *names)


def current_marks(about: Q | None = None) -> list[Mark]:
    """Those that are neither over nor outdated by a report."""
    unended = Mark.objects.filter(
        about or Q(), ends_at__gt=timezone.now(), owner__in=participants()
    )
    marks = list(naming(unended.select_related("owner"), "terminal", "commodity").order_by("pk"))
    offers = offers_of({mark.commodity.uex_id for mark in marks})
    return [
        mark
        for mark in marks
        if (offer := offers.get(key_of_mark(mark)))
        and (offer.reported_at or mark.known_at) <= mark.known_at
    ]


def key_of_mark(mark: Mark) -> OfferKey:
    return OfferKey(mark.terminal.uex_id, mark.commodity.uex_id, cast(Side, mark.side))


def reservations(about: Q | None = None, *, except_of: User | None = None) -> list[Reservation]:
    """Marks hold for everyone, but a member's own claims can be left out."""
    claims = current_claims().exclude(owner=except_of) if except_of else current_claims()
    cargo = ClaimedCargo.objects.filter(about or Q(), claim__in=claims).values_list(
        "terminal__uex_id",
        "commodity__uex_id",
        "side",
        "scu",
        "claim__owner__username",
        "claim__ends_at",
    )
    claimed = [
        Reservation(OfferKey(terminal, commodity, cast(Side, side)), scu, by, until)
        for terminal, commodity, side, scu, by, until in cargo
    ]
    marked = [
        Reservation(key_of_mark(mark), 0, mark.owner.username, mark.ends_at, "mark")
        for mark in current_marks(about)
    ]
    return claimed + marked


def stamp() -> list[tuple[int, int]]:
    """It changes whenever a claim or a mark is made or ends, and is cheap to read."""
    with connection.cursor() as cursor:
        cursor.execute(STAMP, {"now": timezone.now()})
        return list(cursor.fetchall())


def binding(asker: Asker) -> list[Reservation]:
    """Return the reservations that bind a plan. A public API names members only to members."""
    found = reservations(except_of=asker if asker and asker.is_authenticated else None)
    if asker and settings.STATION_PUBLIC_API and not may_see_runs(asker):
        return [reservation._replace(by=None) for reservation in found]
    return found


def may_see_runs(user: User | AnonymousUser) -> bool:
    return may_enter(user) and user.has_perm(permission("view", CommodityPrice))


def offers_of(commodities: Collection[int]) -> dict[OfferKey, Offer]:
    ids = list(Commodity.objects.filter(uex_id__in=commodities).values_list("id", flat=True))
    offers = shelf_of("commodity").of(ids) if ids else []
    return {key: offer for offer in offers if (key := key_of(offer))}


def offers_for(keys: Collection[OfferKey]) -> dict[OfferKey, Offer]:
    offers = offers_of({key.commodity for key in keys})
    for key in keys:
        if key not in offers:
            raise NoSuchOfferError(
                f"There is no offer to {key.side} commodity {key.commodity} "
                f"at terminal {key.terminal}."
            )
    return offers


@transaction.atomic
def claim(
    owner: User,
    cargo: list[tuple[OfferKey, int]],
    minutes: float,
    plan: dict[str, Any] | None = None,
) -> Claim:
    """All of the cargo, in the order that it is traded, or none of it."""
    wanted = Counter[OfferKey]()
    for key, scu in cargo:
        wanted[key] += scu
    offers = offers_for(wanted)
    with connection.cursor() as cursor:  # One claim at a time, so each sees all before it.
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [Claim._meta.db_table])
    lines = [(offers[key].terminal.id, offers[key].good.id, key.side, scu) for key, scu in cargo]
    own = list(current_claims().filter(owner=owner))
    for earlier in own:
        if lines == list(earlier.cargo.values_list("terminal", "commodity", "side", "scu")):
            return earlier  # The button was pressed twice.
    if len(own) >= MOST_CLAIMS:
        raise LimitError(f"You may fly {MOST_CLAIMS} runs at once. End one first.")
    reserved = Reservations(reservations())
    for key, scu in wanted.items():
        require_left(offers[key], scu, reserved)
    made = Claim.objects.create(
        owner=owner,
        plan=plan,
        first_stop_id=lines[0][0],
        last_stop_id=lines[-1][0],
        ends_at=timezone.now() + timedelta(minutes=minutes),
    )
    ClaimedCargo.objects.bulk_create(
        ClaimedCargo(claim=made, terminal_id=terminal, commodity_id=good, side=side, scu=scu)
        for terminal, good, side, scu in lines
    )
    return made


def require_left(offer: Offer, scu: int, reserved: Reservations) -> None:
    left = reserved.left_of(offer).scu
    if left is not None and left < scu:
        what = "stock of" if offer.side == "buy" else "room for"
        others = ", ".join(dict.fromkeys(str(each.by) for each in reserved.on(offer)))
        raise TakenError(
            f"{offer.terminal.name} has {what} {left:,} SCU of {offer.good.name} left"
            f"{f' after {others}' if others else ''}, and this run needs {scu:,}. Plan again."
        )


@transaction.atomic
def mark(owner: User, key: OfferKey) -> Mark:
    offer, now = offers_for([key])[key], timezone.now()
    about = {"terminal_id": offer.terminal.id, "commodity_id": offer.good.id, "side": key.side}
    take_turn(owner)
    owner.marks.filter(**about).delete()
    if len(current_marks(Q(owner=owner))) >= MOST_MARKS:
        raise LimitError(f"You may have {MOST_MARKS} marks at once. Take one back first.")
    # A report that was made before the member looked says less, even if it is synced later.
    known_at = max(now, offer.reported_at or now)
    return owner.marks.create(known_at=known_at, ends_at=now + MARK_LASTS, **about)


def removable_by(user: User, model: type[Claim] | type[Mark]) -> QuerySet[Claim | Mark]:
    """One's own. An operator may remove anyone's."""
    if user.has_perm(f"members.delete_{model._meta.model_name}"):
        return model.objects.all()
    return model.objects.filter(owner=user)
