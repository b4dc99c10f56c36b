"""What `serve` does with requests that are large, slow or many."""

import socket
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit
from wsgiref.util import setup_testing_defaults

import pytest
import requests

from station import limits
from tests.support.server import serving, serving_with

MB = 2**20
UNFINISHED_FORM = b"POST /login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n1"
LARGE_FILE = b"GET /static/ninja/swagger-ui-bundle.js HTTP/1.1\r\nHost: localhost\r\n\r\n"


def one_process(settings):
    return serving("--no-worker", STATION_WEB_PROCESSES=1, STATION_SECRET_KEY=settings.SECRET_KEY)


def connect(server, sent):
    address = urlsplit(server.url)
    client = socket.create_connection((address.hostname, address.port), timeout=30)
    client.sendall(sent)
    return client


@pytest.mark.django_db(transaction=True)
def test_idle_and_slow_clients_hold_up_no_other(admin_client, sample, settings):
    beginnings = [b"", b"GET / HT", UNFINISHED_FORM, LARGE_FILE * 5]
    with one_process(settings) as server, ExitStack() as slow:
        for beginning in beginnings * 3 * limits.DJANGO_THREADS:
            slow.enter_context(connect(server, beginning))
        assert requests.get(f"{server.url}admin/login/", timeout=30).ok
        assert requests.post(f"{server.url}login/", {"a": 1}, timeout=30).status_code == 403

        session = {"sessionid": admin_client.cookies["sessionid"].value}
        export = requests.get(f"{server.url}admin/catalog/terminal/export.csv", cookies=session)
        assert export.headers["Transfer-Encoding"] == "chunked"
        assert len(export.text.splitlines()) == 1 + sample["terminals"].rows


@pytest.mark.django_db(transaction=True)
def test_the_stated_sizes_are_the_real_ones(settings):
    with one_process(settings) as server, requests.Session() as client:
        address = f"{server.url}admin/login/"
        token = client.get(address).cookies["csrftoken"]

        def form(size):
            return f"csrfmiddlewaretoken={token}&padding=".ljust(size, "x").encode()

        def post(body):
            kind = {"Content-Type": "application/x-www-form-urlencoded"}
            return client.post(address, body, headers=kind).status_code

        assert [post(form(size)) for size in (5 * MB, 5 * MB + 1)] == [200, 413]
        assert [post(iter([form(size)])) for size in (5 * MB, 5 * MB + 1)] == [200, 413]  # Chunked.
        assert [post(form(99) + b"&a=1" * more) for more in (998, 999)] == [200, 400]
        padded = [client.get(address, headers={"Padding": "x" * n}) for n in (63_000, 140_000)]
        assert [reply.status_code for reply in padded] == [200, 431]
    assert "Traceback" not in server.log


def ask(application, **environ):
    """Return the status and the body that the application gives, with no server between."""
    setup_testing_defaults(environ)
    head = []
    body = application(environ, lambda status, headers: head.append(status))
    return int(head[0][:3]), body


def test_a_form_that_is_cut_short_never_reaches_django():
    source = SimpleNamespace(_read_cb=lambda size, callback: callback(b"scu=1"))
    assert ask(limits.LimitedApplication(), CONTENT_LENGTH="7", **{"wsgi.input": source})[0] == 400


@pytest.mark.django_db(transaction=True)
def test_a_body_that_stalls_is_refused_and_its_connection_closed():
    with serving_with("station.limits.SECONDS_TO_SEND", 0.1) as server:
        with connect(server, UNFINISHED_FORM) as client, client.makefile("rb") as reply:
            assert reply.read().startswith(b"HTTP/1.1 408")
        assert requests.get(f"{server.url}login/", timeout=30).ok


@pytest.mark.django_db(transaction=True)
def test_full_queues_refuse_at_once_but_leave_the_monitors_open(monkeypatch):
    monkeypatch.setattr(limits, "MOST_WAITING", 0)
    monkeypatch.setattr(limits, "MOST_SENDING", 0)
    application = limits.LimitedApplication()
    assert ask(application, PATH_INFO="/login/")[0] == 503
    assert ask(application, PATH_INFO="/metrics", CONTENT_LENGTH="1")[0] == 503
    assert ask(application, PATH_INFO="/metrics")[0] == 200
