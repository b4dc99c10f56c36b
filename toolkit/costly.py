"""Working out costly calls, such as plans, without slowing other requests.

A long calculation in a thread would hold the interpreter's lock against every other request. So
each of `serve`'s web processes hands such calls to a background process, one at a time.
"""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import partial
from multiprocessing.util import Finalize
from threading import BoundedSemaphore, Thread
from typing import TypeVar, TypeVarTuple

from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

MOST_WAITING = 8  # In each web process, counting the call under way. Each takes seconds at most.

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

_background: ProcessPoolExecutor | None = None
_places = BoundedSemaphore(MOST_WAITING)


class TooBusy(Exception):
    """Too many costly calls are waiting. Pages and the API answer this with a 429."""

    headers = {"Retry-After": "3"}

    def __init__(self) -> None:
        super().__init__("Many plans are being worked out. Ask again in a few seconds.")


def run(function: Callable[[*Arguments], Result], *args: *Arguments) -> Result:
    """Return `function(*args)`, or raise TooBusy at once if too many calls are waiting.

    Under `serve` the call is made in another process. So the function, its arguments and its
    result must be picklable, and it sees only what the caller has committed to the database.
    """
    if _background is None:
        return function(*args)
    if not _places.acquire(blocking=False):
        raise TooBusy
    try:
        call = _background.submit(_call, partial(function, *args))
        _background.submit(gc.collect)  # A search leaves megabytes in cycles of references.
        return call.result()
    except BrokenProcessPool:
        # A process with threads cannot safely fork another, so have the server replace this one.
        os.kill(os.getpid(), signal.SIGTERM)
        raise TooBusy from None
    finally:
        _places.release()


def start_background_process() -> None:
    """Fork the process that `run` uses. Call this before any thread or database connection."""
    global _background
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("fork"), initializer=_prepare)
    pool.submit(int).result()  # The pool forks at its first call.
    # At its exit a web process waits for its children, so end this one first. That must come
    # before the pool's queue is closed, which has priority 10.
    Finalize(None, pool.shutdown, exitpriority=20)
    _background = pool


def _prepare() -> None:
    """Give the background process a low priority, and make it end with its web process."""
    os.nice(10)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(0)


def _call(call: Callable[[], Result]) -> Result:
    close_old_connections()  # As Django does before a request, in case the database restarted.
    return call()


class TooBusyMiddleware(MiddlewareMixin):
    """This middleware answers a page that raises TooBusy with a 429."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, TooBusy):
            return None
        page = render(request, "error.html", {"title": "Station is busy", "explanation": error})
        return HttpResponse(page.content, status=429, headers=error.headers)
