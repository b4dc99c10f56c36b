"""Costly plans, in a running `serve`."""

from concurrent.futures import ThreadPoolExecutor, as_completed

import psutil
import pytest
import requests
from django.db import connection, transaction

from tests.support.processes import wait_until
from tests.support.server import answers, serving
from toolkit.costly import MOST_WAITING

pytestmark = pytest.mark.django_db(transaction=True)
PLAN = "api/plan/trade?scu=46&budget=50k"


@pytest.fixture
def server(sample):
    with serving("--no-worker", STATION_PUBLIC_API=1, STATION_WEB_PROCESSES=1) as running:
        yield running


def test_plans_queue_and_then_get_a_429_while_other_calls_are_answered(server):
    with ThreadPoolExecutor(MOST_WAITING + 2) as clients:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("LOCK station_commodity_prices")  # The first plan waits for this.
            calls = [
                clients.submit(requests.get, server.url + PLAN) for _ in range(MOST_WAITING + 2)
            ]
            answered = as_completed(calls, timeout=60)
            for refusal in (next(answered).result(), next(answered).result()):
                assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "3")
            assert requests.get(f"{server.url}api/vehicles").ok
        plans = [call.result().json() for call in answered]
    assert [bool(plan["trades"]) for plan in plans] == [True] * MOST_WAITING


def test_plans_are_answered_again_after_their_process_is_killed(server):
    assert answers(server.url + PLAN)
    first = psutil.Process(server.process.pid)
    [planner] = [each for each in first.children(recursive=True) if each.nice() > first.nice()]
    planner.kill()
    wait_until(lambda: answers(server.url + PLAN))
