"""Where a GET is answered, so that no kind of request can hold up another."""

import asyncio
import io
import multiprocessing
import os
import signal
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import closing
from threading import Thread
from typing import Any, NamedTuple

from a2wsgi.wsgi import build_environ

from station.supervisor import forking
from station.wsgi import application


class WholeReply(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes


class Lane:
    """Answers whole, with one hand-over each way. Streaming takes four, which cost more than a
    cheap request does."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.waiting = 0

    async def answer(self, scope: Any) -> WholeReply:
        no_body: Any = None
        environ = {n: v for n, v in build_environ(scope, no_body).items() if isinstance(v, str)}
        self.waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self.executor, call_django, environ
            )
        finally:
            self.waiting -= 1


def call_django(environ: dict[str, Any]) -> WholeReply:
    head: list[Any] = []
    environ |= {"wsgi.input": io.BytesIO(), "wsgi.errors": sys.stderr, "CONTENT_LENGTH": "0"}
    start_response: Any = lambda status, headers: head.extend([status, headers])  # noqa: E731
    with closing(application(environ, start_response)) as response:
        body = b"".join(response)
    status, headers = head
    encoded = [(name.lower().encode(), value.strip().encode("latin-1")) for name, value in headers]
    return WholeReply(int(status[:3]), encoded, body)


def background_process() -> Executor:
    """For long work, which in a thread would hold the interpreter's lock against every other.
    It forks at once, so make it before any thread."""
    process = ProcessPoolExecutor(1, forking, initializer=stand_back)
    process.submit(int).result()
    return process


def stand_back() -> None:
    """Yield the processor to everything else, and end with the web process."""
    os.nice(10)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    Thread(target=follow, daemon=True).start()
