"""Answering costly plans in a process of their own, so that they slow nothing else.

In a thread, a plan would hold the interpreter's lock against every cheap request beside it.
"""

import io
import multiprocessing
import os
import re
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from threading import BoundedSemaphore, Thread
from typing import Any

from station.supervisor import forking
from station.wsgi import application

COSTLY = re.compile(r"/plan/(trade|session|sell)/?$")
MOST_WAITING = 8  # For each web process. A plan takes a few seconds at most.
TOO_BUSY = b'{"detail": "Many plans are being worked out. Ask again in a few seconds."}'

Environ = dict[str, Any]
WsgiReply = tuple[str, list[tuple[str, str]], bytes]


class PlanQueue:
    """A WSGI application. Make it before the web process starts any thread, since it forks."""

    def __init__(self) -> None:
        self.places = BoundedSemaphore(MOST_WAITING)
        self.process = ProcessPoolExecutor(1, forking, initializer=stand_back)
        self.process.submit(int).result()  # Forks now.

    def __call__(self, environ: Environ, start_response: Callable[..., Any]) -> list[bytes]:
        if not self.places.acquire(blocking=False):
            headers = [("Content-Type", "application/json"), ("Retry-After", "3")]
            start_response("429 Too Many Requests", headers)
            return [TOO_BUSY]
        try:
            text = {name: value for name, value in environ.items() if isinstance(value, str)}
            status, headers, body = self.process.submit(answer, text).result()
        except BrokenProcessPool:
            os.kill(os.getpid(), signal.SIGTERM)  # gunicorn starts this process and that one anew.
            raise
        finally:
            self.places.release()
        start_response(status, headers)
        return [body]


def stand_back() -> None:
    """Yield the processor to everything else, and end with the web process."""
    os.nice(10)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    Thread(target=follow, daemon=True).start()


def answer(environ: Environ) -> WsgiReply:
    started: list[Any] = []
    environ |= {"wsgi.input": io.BytesIO(), "wsgi.errors": sys.stderr}
    with closing(application(environ, lambda *head: started.extend(head))) as response:  # type: ignore[arg-type]
        return started[0], started[1], b"".join(response)
