"""Timing every page and endpoint in one process. `python -m benchmarks` runs this at each size."""

import json
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from benchmarks.addresses import NAMED, Request, families
from benchmarks.examples import examples
from benchmarks.members import PREFIX, SHIP, session_of, token_of
from catalog.models import CommodityPrice, StarSystem
from etl.engine.results import Reason
from etl.models import Hold
from members.flights import service
from members.flights.situation import asked
from members.flights.written import WrittenPlan
from members.models import Invitation, SheetLink
from members.reset_links import reset_path

RUNS, SLOW_SECONDS = 3, 0.3  # A request that is slower than this is not repeated.
# One of a family is asked once, and again if it takes so long that it may have built a cache.
SUSPECT_SECONDS = 0.1
STRANGERS_ASK = ("/login/", "/join/", "/reset/", "/sheet/")


class Result(NamedTuple):
    status: int
    seconds: float
    queries: int


def cpu_clock() -> Callable[[], float]:
    """Return a clock of the CPU time of this process and its PostgreSQL session. It needs Linux."""
    server = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
    return lambda: time.process_time() + int(server.read_text().split()[0]) / 1e9


@contextmanager
def rolled_back() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def outdate_caches() -> None:
    """Make every cache out of date, as a sync that wrote to every table would."""
    with connection.cursor() as cursor:
        cursor.execute("UPDATE station_table_versions SET version = gen_random_uuid()")


class Visitor:
    """A visitor sends each request as the kind of person whom it is for, and times it."""

    def __init__(self, clock: Callable[[], float]) -> None:
        member = User.objects.get(username=f"{PREFIX}0")
        operator = User.objects.create_superuser("benchmark")
        self.clock, self.examples = clock, examples()
        self.as_member, self.as_operator = (
            {"Cookie": f"{settings.SESSION_COOKIE_NAME}={session_of(user)}"}
            for user in (member, operator)
        )
        self.examples |= add_more_examples(member, operator, self.examples)
        self.as_program = {"Authorization": f"Bearer {token_of(member)}"}
        self.client = Client(raise_request_exception=False, SERVER_NAME="localhost")

    def headers_for(self, address: str) -> dict[str, str]:
        if address.startswith(("/admin/", "/api/etl/", "/metrics")):
            return self.as_operator
        if address.startswith(("/api/", "/2.0/")):
            return self.as_program
        return {} if address.startswith(STRANGERS_ASK) else self.as_member

    def send(self, request: Request) -> Result:
        address, body = (text.format(**self.examples) for text in (request.address, request.body))
        kind = "json" if address.startswith("/api/") else "x-www-form-urlencoded"
        headers, queries = self.headers_for(address), []

        def count(execute: Callable[..., Any], sql: str, *more: Any) -> Any:
            queries.append(sql)
            return execute(sql, *more)

        with rolled_back(), connection.execute_wrapper(count):
            started = self.clock()
            reply = self.client.generic(
                request.method, address, body, f"application/{kind}", headers=headers
            )
            reply.getvalue()
            return Result(reply.status_code, self.clock() - started, len(queries))

    def best_of_several(self, request: Request) -> Result:
        results = [self.send(request)]
        while len(results) < RUNS and results[-1].seconds < SLOW_SECONDS:
            results.append(self.send(request))
        return min(results, key=lambda result: result.seconds)


def add_more_examples(member: User, operator: User, known: dict[str, Any]) -> dict[str, Any]:
    """Add the rows that only some pages need, and return what fills their addresses and forms."""
    prices = [str(pk) for pk in CommodityPrice.objects.values_list("pk", flat=True)]
    hold, _ = Hold.objects.update_or_create(
        step_name="commodity-prices-sync",
        reason=Reason.MANY,
        defaults={"row_ids": prices[::3], "since": timezone.now(), "last_seen_at": timezone.now()},
    )
    parameters = SHIP | {"at": known["at"]}

    def best_trade() -> Any:
        """Return a trade that the member's own claims leave room for."""
        best = asked("trade", parameters, operator).work_out()["trades"][0]
        return json.loads(json.dumps(best, default=str))

    stepped = service.start(member, "trade", parameters, WrittenPlan.model_validate(best_trade()))
    service.finish_stop(stepped, None)
    trade = best_trade()
    start = {"question": "trade", "parameters": urlencode(parameters), "plan": json.dumps(trade)}
    columns = admin.site.get_model_admin(CommodityPrice).columns
    sheet = SheetLink(owner=member, name="Benchmark", address="/api/offers?kind=commodity")
    return {
        "sheet_secret": sheet.save_with_new_secret(),
        "sheet": sheet.pk,
        "hold": hold.pk,
        "system_id": StarSystem.objects.get(uex_id=known["system"]).pk,
        "room_column": [getattr(each, "__name__", each) for each in columns].index("room"),
        "invitation": Invitation(note="Benchmark", created_by=operator).save_with_new_secret(),
        "reset": reset_path(member, operator).removeprefix("/reset/").removesuffix("/"),
        "stepped_flight": stepped.pk,
        "fly_form": urlencode(start),
        "fly_json": json.dumps(start | {"parameters": parameters, "plan": trade}),
        "claim_json": json.dumps({"trade": trade}),
    }


def time_requests(match: str, *, in_cpu_time: bool) -> None:
    """Print a line of JSON for each request whose address or family has `match` in it."""
    admin.autodiscover()
    logging.getLogger("django.request").setLevel(logging.ERROR)
    with rolled_back():
        visitor = Visitor(cpu_clock() if in_cpu_time else time.perf_counter)
        for address in ("/account/", "/api/status", "/admin/"):  # These import what all need.
            visitor.send(Request(address))
        lacking = [f"{{{name}}}" for name, value in visitor.examples.items() if not value]
        for request in NAMED:
            if match not in str(request) or any(name in request.address for name in lacking):
                continue  # A recording may have no ores or rentals, for one.
            row: dict[str, Any] = {"name": str(request).strip()}
            if request.method == "GET" and not request.address.startswith("/api/plan/"):
                outdate_caches()  # A form follows a page, and a plan's page has a row of its own.
                row["first"] = visitor.send(request).seconds
            print(json.dumps(row | visitor.best_of_several(request)._asdict()))
        for family, requests in families(visitor.examples).items():
            for request in (each for each in requests if match in f"{family} {each}"):
                result = visitor.send(request)
                if result.seconds > SUSPECT_SECONDS:
                    result = visitor.send(request)
                print(json.dumps({"name": str(request), "family": family} | result._asdict()))
