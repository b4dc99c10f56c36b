"""Costly plans, in a running `serve`."""

from concurrent.futures import ThreadPoolExecutor, as_completed

import psutil
import pytest
import requests

from tests.support.processes import wait_until
from tests.support.server import answers, serving
from toolkit.costly import MOST_WAITING

pytestmark = pytest.mark.django_db(transaction=True)
PLAN = "plan/trade?scu=46&budget=50k"


@pytest.fixture
def server(sample, settings):
    options = {"STATION_PUBLIC_API": 1, "STATION_SECRET_KEY": settings.SECRET_KEY}
    with serving("--no-worker", STATION_WEB_PROCESSES=1, **options) as running:
        yield running


def background_process(server):
    first = psutil.Process(server.process.pid)
    [process] = [each for each in first.children(recursive=True) if each.nice() > first.nice()]
    return process


def test_plans_queue_and_then_get_a_429_while_other_calls_are_answered(server, admin_client):
    session = {"sessionid": admin_client.cookies["sessionid"].value}
    with ThreadPoolExecutor(MOST_WAITING + 1) as clients:
        background_process(server).suspend()
        try:
            calls = [
                clients.submit(requests.get, f"{server.url}api/{PLAN}")
                for _ in range(MOST_WAITING + 1)
            ]
            answered = as_completed(calls, timeout=60)
            from_api = next(answered).result()
            from_page = requests.get(server.url + PLAN, cookies=session, timeout=30)
            assert requests.get(f"{server.url}api/vehicles", timeout=30).ok
        finally:
            background_process(server).resume()
        plans = [call.result().json() for call in answered]
    for refusal in (from_api, from_page):
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "3")
    assert from_api.json()["detail"] in from_page.text
    assert [bool(plan["trades"]) for plan in plans] == [True] * MOST_WAITING


def test_plans_are_answered_again_after_their_process_is_killed(server):
    assert answers(f"{server.url}api/{PLAN}")
    background_process(server).kill()
    wait_until(lambda: answers(f"{server.url}api/{PLAN}"))
