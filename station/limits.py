"""The limits that `serve` puts on a request, as a WSGI application around Django's.

granian gives each request a thread, which is cheap and does all the waiting for the client. Django
runs on a few other threads, each with a database connection, and these never wait for a client.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from io import BytesIO
from threading import BoundedSemaphore
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.http import FileResponse
from pydantic_core import to_json

from etl.views import MONITORS
from station.downloads import Downloads
from station.wsgi import application
from toolkit import costly

# These four are for each web process.
DJANGO_THREADS = costly.MOST_WAITING + 2
MOST_WAITING = 1000  # Requests that have, or wait for, one of Django's threads.
MOST_SENDING = 250  # Requests whose body is still arriving.
SERVER_THREADS = 2000  # More than those two together, so that some are left for monitors.

SECONDS_TO_SEND = 60
MONITOR_SECONDS = 2.5

Reply = tuple[str, list[tuple[str, str]], Iterable[bytes]]  # Status, headers and body.


class Refusal(Exception):
    """A refusal answers a request with a JSON error, without calling Django."""

    def __init__(self, status: str, /, **body: str) -> None:
        headers = [
            ("Content-Type", "application/json"),
            ("Cache-Control", "no-store"),
            ("Connection", "close"),
        ]
        self.reply: Reply = (status, headers, [to_json(body)])


class LimitedApplication:
    def __init__(self) -> None:
        self.django_threads = ThreadPoolExecutor(DJANGO_THREADS)
        self.monitor_thread = ThreadPoolExecutor(1)  # A frozen database soon holds all the others.
        self.waiting = BoundedSemaphore(MOST_WAITING)
        self.sending = BoundedSemaphore(MOST_SENDING)
        self.downloads = Downloads()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            status, headers, body = self.answer(environ)
        except Refusal as refusal:
            status, headers, body = refusal.reply
        start_response(status, headers)
        return body

    def answer(self, environ: WSGIEnvironment) -> Reply:
        body = b""
        if environ.get("CONTENT_LENGTH", "0") != "0" or "HTTP_TRANSFER_ENCODING" in environ:
            with place_in(self.sending):
                body = receive_body(environ)
        environ |= {"wsgi.input": BytesIO(body), "CONTENT_LENGTH": str(len(body))}
        if environ["PATH_INFO"] in MONITORS:
            return self.answer_monitor(environ)
        with place_in(self.waiting):
            return self.django_threads.submit(self.call_django, environ).result()

    def answer_monitor(self, environ: WSGIEnvironment) -> Reply:
        call = self.monitor_thread.submit(self.call_django, environ)
        try:
            return call.result(MONITOR_SECONDS)
        except TimeoutError:
            call.cancel()
            raise Refusal("503 Service Unavailable", status="no database") from None

    def call_django(self, environ: WSGIEnvironment) -> Reply:
        head: list[Any] = []
        start_response: Any = lambda *given: head.extend(given)  # noqa: E731
        response = application(environ, start_response)
        status, headers = head
        if response.streaming and not isinstance(response, FileResponse):
            return status, headers, self.stream(response)
        with closing(response):
            return status, headers, [b"".join(response)]  # granian sends a list without a thread.

    def stream(self, response: Any) -> Iterator[bytes]:
        """Return the body of a streamed response, or refuse it if too many are under way."""
        if download := self.downloads.start(response):
            return download
        response.close()
        detail = "Many files are being downloaded. Ask again in a moment."
        raise Refusal("503 Service Unavailable", detail=detail)


@contextmanager
def place_in(queue: BoundedSemaphore) -> Iterator[None]:
    """Hold a place in the queue, or refuse the request at once if there is none."""
    if not queue.acquire(blocking=False):
        raise Refusal("503 Service Unavailable", detail="Station is busy. Ask again in a moment.")
    try:
        yield
    finally:
        queue.release()


def receive_body(environ: WSGIEnvironment) -> bytes:
    """Return the request's whole body, or refuse one that is too large, too slow or cut short."""
    largest: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    declared = int(environ.get("CONTENT_LENGTH", 0))
    body = read_in_time(environ["wsgi.input"], largest + 1) if declared <= largest else b""
    if max(declared, len(body)) > largest:
        detail = f"A request may hold {largest // 2**20} MB at most."
        raise Refusal("413 Content Too Large", detail=detail)
    if len(body) < declared:
        raise Refusal("400 Bad Request", detail="The request was cut short.")
    return body


def read_in_time(source: Any, size: int) -> bytes:
    """Read with the call that granian has for gevent, since its plain `read` cannot time out."""
    arrived: Future[bytes] = Future()
    cancel = source._read_cb(size, arrived.set_result)
    try:
        return arrived.result(SECONDS_TO_SEND)
    except TimeoutError:
        cancel()  # A read that outlived its request would freeze the process.
        raise Refusal("408 Request Timeout", detail="The request took too long to send.") from None
