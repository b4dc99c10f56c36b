"""What happens to a request before Django has it.

An event loop holds the connections, so an idle or slow one costs no thread.
"""

import asyncio
import json
import os
import re
import signal
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from random import random
from typing import Any

from a2wsgi import WSGIMiddleware

from etl.views import MONITORS
from station.lanes import Lane, WholeReply, background_process
from station.wsgi import application

# In each process. Each may keep a connection to the database.
THREADS, MONITOR_THREADS = 6, 2
BUSY_THREADS = 2  # More would only take turns at the interpreter's lock, at a cost.
BUSY = re.compile(r"/$|/(api|goods|places)/")  # What members ask for most.
COSTLY = re.compile(r"(/api)?/plan/(trade|session|sell)/?$")
MOST_PLANS_WAITING = 8  # A plan takes a few seconds at most.
MONITOR_SECONDS = 2.5
LARGEST_REQUEST = 5 * 2**20
SLOWEST_CLIENT_SECONDS = 60  # To send its request, or to take the next part of a reply.

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class Front:
    def __init__(self) -> None:
        django: Any = application
        self.plans = Lane(background_process())
        self.busy = Lane(ThreadPoolExecutor(BUSY_THREADS))
        # Threads of their own, since a frozen database soon holds all the others.
        self.monitors = Lane(ThreadPoolExecutor(MONITOR_THREADS))
        self.others: Any = WSGIMiddleware(django, workers=THREADS)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.others(scope, receive, send)
            return
        send = impatient(send)
        try:
            async with asyncio.timeout(SLOWEST_CLIENT_SECONDS):
                body = await read_body(receive)
        except TimeoutError:
            await send_whole(send, refusal(408, status="the request took too long to arrive"))
            return
        if body is None:
            return

        async def whole_body() -> Message:
            return {"type": "http.request", "body": body}

        scope["headers"] = headers_for_django(scope["headers"], len(body))
        if reply := await self.whole_reply(scope, len(body)):
            await send_whole(send, reply)
        else:
            await self.others(scope, whole_body, send)

    async def whole_reply(self, scope: Message, size: int) -> WholeReply | None:
        """None for what has no lane: a form, the admin, a file."""
        path = scope["path"]
        if size > LARGEST_REQUEST:
            return refusal(413, status=f"a request may hold {LARGEST_REQUEST // 2**20} MB at most")
        if scope["method"] not in ("GET", "HEAD"):
            return None
        if path in MONITORS:
            return await self.monitor(scope)
        if scope["query_string"] and COSTLY.match(path):
            return await self.plan(scope)
        if BUSY.match(path):
            return shedding(await self.busy.answer(scope), self.busy.waiting)
        return None

    async def monitor(self, scope: Message) -> WholeReply:
        try:
            return await asyncio.wait_for(self.monitors.answer(scope), MONITOR_SECONDS)
        except TimeoutError:
            return refusal(503, status="no database")

    async def plan(self, scope: Message) -> WholeReply:
        if self.plans.waiting < MOST_PLANS_WAITING:
            try:
                return await self.plans.answer(scope)
            except BrokenProcessPool:
                os.kill(os.getpid(), signal.SIGTERM)  # gunicorn starts both processes anew.
        reply = refusal(429, detail="Many plans are being worked out. Ask again in a few seconds.")
        reply.headers.append((b"retry-after", b"3"))
        return reply


def shedding(reply: WholeReply, waiting: int) -> WholeReply:
    """Clients that arrive together all land on one process, and stay. So the longer its queue, the
    more often it asks one to connect again, which the less busy process is quicker to accept."""
    if random() < (waiting - BUSY_THREADS) / 200:
        reply.headers.append((b"connection", b"close"))
    return reply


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


def refusal(code: int, **said: str) -> WholeReply:
    headers = [(b"content-type", b"application/json"), (b"cache-control", b"no-store")]
    return WholeReply(code, headers, json.dumps(said).encode())


async def send_whole(send: Send, reply: WholeReply) -> None:
    await send({"type": "http.response.start", "status": reply.status, "headers": reply.headers})
    await send({"type": "http.response.body", "body": reply.body})
