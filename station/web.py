"""The web server that `serve` runs: gunicorn's processes, each with threads for Django.

An event loop holds the connections, so an idle or slow one costs no thread.
"""

import asyncio
import os
import resource
import signal
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from etl.views import MONITORS
from station.plans import COSTLY, MOST_WAITING, PlanQueue
from station.supervisor import SECONDS_TO_FINISH, Service
from station.wsgi import application

THREADS = 8  # In each process. Each may keep a connection to the database.
MONITOR_THREADS = 2
MONITOR_SECONDS = 2.5
LARGEST_REQUEST = 5 * 2**20
SLOWEST_CLIENT_SECONDS = 60  # To send its request, or to take the next part of a reply.
OPEN_FILES = 10_000

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


def listen(host: str, port: int) -> socket.socket:
    host = host.strip().strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)  # Drops clients that vanished.
    return listener


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


class WebServer(Service):
    name = "web server"

    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        reverse("admin:index")  # Loads every page's code now, once for all processes.

    def run(self) -> None:
        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if allowed < OPEN_FILES:  # Each connection is one, and the usual limit is 1,024.
            wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
        Gunicorn(self.listener).run()

    def finish(self) -> None:
        os.kill(os.getpid(), signal.SIGTERM)


class Gunicorn(BaseApplication):
    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.listener.detach()}",
            "workers": settings.STATION_WEB_PROCESSES,
            "worker_class": "uvicorn_worker.UvicornWorker",
            "graceful_timeout": SECONDS_TO_FINISH,
            "keepalive": 120,  # Longer than proxies keep a connection, so they never lose a race.
            "forwarded_allow_ips": "",  # Django decides, by STATION_HTTPS.
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return Front()  # In each web process, before it has any thread.


class Front:
    """What happens to a request before it has one of Django's threads."""

    def __init__(self) -> None:
        django: Any = application
        queue: Any = PlanQueue()
        # One more thread than may wait, so that there is always one to refuse with.
        self.plans: Any = WSGIMiddleware(queue, workers=MOST_WAITING + 1)
        self.pages: Any = WSGIMiddleware(django, workers=THREADS)
        # Threads of their own, since a frozen database soon holds all the others.
        self.monitors: Any = WSGIMiddleware(django, workers=MONITOR_THREADS)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.pages(scope, receive, send)
            return
        try:
            body = await asyncio.wait_for(read_body(receive), SLOWEST_CLIENT_SECONDS)
        except TimeoutError:
            await refuse(send, 408, "the request took too long to arrive")
            return
        if body is None:
            return
        if len(body) > LARGEST_REQUEST:
            await refuse(send, 413, f"a request may hold {LARGEST_REQUEST // 2**20} MB at most")
            return

        async def whole_body() -> Message:
            return {"type": "http.request", "body": body}

        scope["headers"] = headers_for_django(scope["headers"], len(body))
        if scope["path"] in MONITORS:
            try:
                await asyncio.wait_for(self.monitors(scope, whole_body, send), MONITOR_SECONDS)
            except TimeoutError:
                await refuse(send, 503, "no database")
        elif scope["method"] == "GET" and scope["query_string"] and COSTLY.search(scope["path"]):
            await self.plans(scope, whole_body, impatient(send))
        else:
            await self.pages(scope, whole_body, impatient(send))


async def read_body(receive: Receive) -> bytes | None:
    """All of it, or enough to see that it is too large. None if the client has left."""
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        body += message.get("body", b"")
        if len(body) > LARGEST_REQUEST or not message.get("more_body"):
            return bytes(body)


def headers_for_django(headers: list[tuple[bytes, bytes]], size: int) -> list[tuple[bytes, bytes]]:
    """WSGI reads `_` as `-`, so such a name could pass for a header that the proxy sets."""
    kept = [
        (name, value) for name, value in headers if b"_" not in name and name != b"content-length"
    ]
    return [*kept, (b"content-length", b"%d" % size)]


def impatient(send: Send) -> Send:
    """Drop the rest of a reply whose client has stopped reading, or it would keep its thread."""
    is_reading = True

    async def send_or_drop(message: Message) -> None:
        nonlocal is_reading
        if is_reading:
            is_reading = False
            with suppress(OSError):  # A timeout is one.
                async with asyncio.timeout(SLOWEST_CLIENT_SECONDS):
                    await send(message)
                is_reading = True

    return send_or_drop


async def refuse(send: Send, status: int, reason: str) -> None:
    headers = [(b"content-type", b"application/json"), (b"cache-control", b"no-store")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": f'{{"status": "{reason}"}}'.encode()})
