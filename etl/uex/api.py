"""UEX's API as a source, fetching ahead while earlier steps write."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from etl.models import Backfill, Run
from etl.uex.source import Reply, Request, Source

if TYPE_CHECKING:
    from etl.uex.client import Client
    from etl.uex.quota import Quota

CONNECTIONS = 4


class ApiSource(Source):
    kind = Run.Source.API

    def __init__(self) -> None:
        self._host = checked_host()
        self._pool = ThreadPoolExecutor(CONNECTIONS, thread_name_prefix="uex")
        self._calls: dict[str, list[Future[list[Any]]]] = {}

    @cached_property
    def _connection(self) -> "tuple[Client, Quota]":
        # Imported on first use: a run with nothing due has no need of an HTTP stack.
        from etl.uex.client import Client
        from etl.uex.quota import Quota

        quota = Quota(settings.UEX_REQUESTS_PER_MINUTE)
        for model in (Run, Backfill):
            quota.remember(last_requests(model, self._host))
        return Client(quota), quota

    def prefetch(self, request: Request) -> None:
        if request.endpoint not in self._calls:
            client, _ = self._connection
            calls = [self._pool.submit(client.get, request, query) for query in request.queries]
            self._calls[request.endpoint] = calls

    def fetch(self, request: Request) -> Reply:
        self.prefetch(request)
        calls, reply = self._calls.pop(request.endpoint), Reply([], request.queries)
        try:
            for call in calls:
                reply.records += call.result()
        finally:
            for call in calls:
                call.cancel()
        return reply

    def close(self, run: Run) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        if "_connection" in vars(self):
            client, quota = self._connection
            quota.closed.set()
            client.close()
            self.is_unreachable = client.outage is not None
            run.recent_requests = {self._host: quota.recent()}


def last_requests(model: type[Run | Backfill], host: str) -> list[int]:
    """Return the request times that the latest sync or backfill to call this host has stored."""
    callers = model.objects.filter(recent_requests__has_key=host).order_by("-started_at")
    times = callers.values_list("recent_requests", flat=True).first()
    return times[host] if times else []


def checked_host() -> str:
    """Return UEX's host and port, or raise `ImproperlyConfigured` if a setting of UEX is wrong."""
    for name in ("UEX_API_TOKEN", "UEX_CLIENT_VERSION"):
        value = getattr(settings, name)
        if not (value.isascii() and value.isprintable()):
            raise ImproperlyConfigured(f"{name} holds a character that no header can carry.")
    try:
        parts = urlsplit(settings.UEX_API_URL)
        if parts.scheme in ("http", "https") and parts.hostname and not parts.query:
            return f"{parts.hostname}:{parts.port or parts.scheme}"
    except ValueError:
        pass
    raise ImproperlyConfigured("UEX_API_URL must look like https://api.uexcorp.uk/2.0.")
