"""Time the members' site and the planners on the current database, with 500 busy members added
for the while: `python -m benchmarks.members`."""

import os
import random
import time
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import django
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from benchmarks.api import RUNS, busiest, milliseconds

MEMBERS, FLYING, WATCHES_EACH = 500, 100, 10


def add_members() -> Any:
    """Each watches some goods, and some have claimed a run and marked an offer. Gives the first."""
    from django.contrib.auth.models import Group, User

    from catalog.queries.offers import shelf_of
    from members.models import Channel, Claim, Mark, Watch

    chance, now = random.Random(0), timezone.now()
    offers = [offer for offer in shelf_of("commodity").everything if not offer.left_out()]
    members = User.objects.bulk_create(User(username=f"pilot{n}") for n in range(MEMBERS))
    Group.objects.get(name="Members").user_set.add(*members)
    channel = Channel.objects.create(name="Benchmark", address="json://127.0.0.1:9/")
    Watch.objects.bulk_create(
        Watch(owner=member, channel=channel, commodity_id=o.good.id, kind="above", price=o.price)
        for member in members
        for o in chance.sample(offers, WATCHES_EACH)
    )
    for member in members[:FLYING]:
        mine = {"owner": member, "ends_at": now + timedelta(hours=1)}
        marked, *cargo = (
            {"terminal_id": o.terminal.id, "commodity_id": o.good.id, "side": o.side}
            for o in chance.sample(offers, 7)
        )
        stops = {"first_stop_id": cargo[0]["terminal_id"], "last_stop_id": cargo[-1]["terminal_id"]}
        claim = Claim.objects.create(**mine, **stops)
        for line in cargo:
            claim.cargo.create(scu=20, **line)
        Mark.objects.create(known_at=now, **mine, **marked)
    with connection.cursor() as cursor:  # As autovacuum would have by now.
        cursor.execute("ANALYZE auth_user, auth_user_groups, auth_group_permissions, auth_group")
        cursor.execute(
            "ANALYZE station_claims, station_claimed_cargo, station_marks, station_watches"
        )
    return members[0]


def addresses() -> Iterator[str]:
    from catalog.models import CommodityPrice, Item, ItemPrice, Terminal, Vehicle

    good, at = busiest(CommodityPrice, "commodity"), busiest(CommodityPrice, "terminal")
    yield from ("/", "/?q=port", "/?q=a", "/moves/", "/runs/", "/alerts/", "/account/")
    yield from (f"/goods/commodity/{good}/", f"/goods/item/{busiest(ItemPrice, 'item')}/")
    category = f"/browse/items/{busiest(Item, 'category')}/"
    yield from ("/browse/", category, f"{category}?sort=-price&max-price=20k", "/browse/ships/")
    yield "/compare/item/?id=1&id=2&id=3&id=4"
    haulers = Vehicle.objects.filter(scu__gte=46, is_ground_vehicle=False, is_mining=False)
    ships = "&".join(f"id={ship.uex_id}" for ship in haulers.order_by("uex_id")[:4])
    comparison = f"/compare/vehicle/?{ships}&at=terminal:{at}&budget=2m"
    yield from (comparison, f"{comparison}&earnings")
    yield from (f"/places/terminal/{n}/" for n in (at, busiest(ItemPrice, "terminal")))
    yield f"/places/star_system/{busiest(Terminal, 'star_system')}/"
    yield from ("/api/claims", "/api/marks", f"/api/commodities/{good}/daily-prices")
    yield "/plan/trade/suggest/?field=at&q=po"
    hold = f"at=terminal:{at}&scu=696&budget=2m"
    for question, query in [
        ("route", f"from=terminal:{at}&to=terminal:1"),
        ("nearest", f"from=terminal:{at}&sell=commodity:{good}"),
        ("trade", hold),
        ("trade", "scu=696&budget=2m&rank=profit&top=20"),
        ("sell", f"at=terminal:{at}&cargo=commodity:{good}=200"),
        ("session", f"{hold}&minutes=120"),
        ("session", f"{hold}&minutes=480"),
    ]:
        yield from (f"/plan/{question}/?{query}", f"/api/plan/{question}?{query}")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "station.settings")
    os.environ["STATION_ALLOWED_HOSTS"] = "testserver"
    django.setup()
    from catalog.models import CommodityPrice
    from members.alerts import watches

    with transaction.atomic():  # Rolled back, so that nothing is left behind.
        client = Client()
        client.force_login(add_members())
        print("   first    again")
        for address in addresses():
            first, reply = milliseconds(client, address), client.get(address)
            assert reply.status_code == 200, (address, reply.content)
            again = min(milliseconds(client, address) for _ in range(RUNS if first < 500 else 1))
            print(f"{first:8.0f} {again:8.1f} ms  {address}", flush=True)
        for when in ("first", "again"):
            started = time.perf_counter()
            watches.check(CommodityPrice)
            print(f"{1000 * (time.perf_counter() - started):8.0f} ms  checking the watches, {when}")
        transaction.set_rollback(True)


if __name__ == "__main__":
    main()
