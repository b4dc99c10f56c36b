"""Filling a benchmark's database with members, and with their watches, marks and flights."""

import random
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import Group, User
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from catalog.queries.offers import Offer, cached_offers
from members.flights import service
from members.flights.situation import asked
from members.flights.written import WrittenPlan
from members.models import Channel, Claim, ClaimedCargo, Flight, Mark, Token, Watch
from members.models.accounts import MEMBERS, digest_of
from members.models.reservations import MARK_LASTS
from members.reservations.marks import MOST_MARKS
from members.reservations.offers import columns_for, known_at

PREFIX = "pilot-"
MOST_MEMBERS, WATCHES_EACH, MARKS_EACH, FLIGHTS_LOGGED = 500, 10, 2, 200
SHIP = {"scu": "696", "budget": "2m"}


@transaction.atomic
def add_members() -> User:
    """Add members in place of those added before, and return the busiest.

    There are 500, or one for every five offers in a small world. A fifth of them are flying. The
    busiest has a long log, and one mark fewer than a member may have.
    """
    User.objects.filter(username__startswith=PREFIX).delete()
    chance = random.Random(0)
    offers = [o for o in cached_offers("commodity").everything if o.market == "commodity"]
    count = min(len(offers) // 5, MOST_MEMBERS)
    members = User.objects.bulk_create(User(username=f"{PREFIX}{n}") for n in range(count))
    Group.objects.get(shipped__role=MEMBERS).user_set.add(*members)
    Token.objects.bulk_create(
        Token(owner=member, name="Benchmark", digest=digest_of(token_of(member)))
        for member in members
    )
    flight = start_flight(members[0], offers)
    for member in members[1 : count // 5]:
        add_flight_like(flight, member, chance.sample(offers, 6))
    ended = {"ended_at": timezone.now(), "outcome": "finished"}
    Flight.objects.bulk_create(copy_of(flight, **ended) for _ in range(FLIGHTS_LOGGED))
    add_watches(members, offers, chance)
    add_marks(members[0], chance.sample(offers, min(MOST_MARKS - 1, count)))
    for member in members[1:]:
        add_marks(member, chance.sample(offers, MARKS_EACH))
    with connection.cursor() as cursor:  # As autovacuum would have by now.
        cursor.execute(
            "ANALYZE auth_user, auth_user_groups, station_tokens, station_watches, station_marks, "
            "station_flights, station_claims, station_claimed_cargo"
        )
    return members[0]


def token_of(member: User) -> str:
    return f"{Token.PREFIX}{member.username}"


def session_of(user: User) -> str:
    """Sign the user in, and return the value of their session's cookie."""
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def start_flight(member: User, offers: Sequence[Offer]) -> Flight:
    """Start the best two hours from the terminal that sells the most goods."""
    sellers = [o.terminal.reference for o in offers if o.side == "buy" and not o.left_out()]
    parameters = SHIP | {"at": Counter(sellers).most_common(1)[0][0]}
    [best, *_] = asked("session", parameters, member).work_out()["sessions"]
    return service.start(member, "session", parameters, WrittenPlan.model_validate(best))


def copy_of(flight: Flight, **changes: Any) -> Flight:
    columns = {field.attname: getattr(flight, field.attname) for field in Flight._meta.fields}
    return Flight(**columns | {"id": None} | changes)


def add_flight_like(flight: Flight, member: User, claimed: Sequence[Offer]) -> None:
    """Give a member a copy of a flight, as planning each takes too long, and claims of its own."""
    (copy := copy_of(flight, owner_id=member.pk)).save()
    claim = Claim.objects.create(
        owner=member,
        flight=copy,
        first_stop_id=claimed[0].terminal.id,
        last_stop_id=claimed[-1].terminal.id,
        ends_at=timezone.now() + timedelta(hours=2),
    )
    ClaimedCargo.objects.bulk_create(
        ClaimedCargo(claim=claim, scu=20, **columns_for(offer)) for offer in claimed
    )


def add_watches(members: Sequence[User], offers: Sequence[Offer], chance: random.Random) -> None:
    """Give each member watches for a price that no buyer pays, so that no alert is sent."""
    channel, _ = Channel.objects.get_or_create(name="Benchmark", address="json://127.0.0.1:9/")
    unmet = {"kind": Watch.Kind.SELLS_ABOVE, "price": max(offer.price for offer in offers) + 1}
    Watch.objects.bulk_create(
        Watch(owner=member, channel=channel, commodity_id=offer.good.id, **unmet)
        for member in members
        for offer in chance.sample(offers, WATCHES_EACH)
    )


def add_marks(member: User, offers: Sequence[Offer]) -> None:
    """Mark each offer with the price that it has, so that plans stay as they were."""
    now = timezone.now()
    Mark.objects.bulk_create(
        Mark(
            owner=member,
            price=offer.price,
            known_at=known_at(offer, now),
            ends_at=now + MARK_LASTS,
            **columns_for(offer),
        )
        for offer in offers
    )
