"""One call to UEX: its limits, its retries, and what each kind of failure means."""

import time
from concurrent.futures import Future, wait
from contextlib import suppress
from threading import Thread
from typing import Any

import requests
import tenacity
import urllib3
from django.conf import settings

from etl.uex.envelope import MAX_BYTES, TOO_LARGE, OverQuotaError, records_in
from etl.uex.quota import RUN_HAS_ENDED, Quota
from etl.uex.source import Query, Request, SourceError

USER_AGENT = "Station/0.4 (a PostgreSQL mirror of UEX)"
CONNECT_SECONDS = 2.5
SLOW_CONNECT_SECONDS = 10  # Once a TLS handshake has needed longer.
SILENCE_SECONDS = 15
REPLY_SECONDS = 60  # For a whole attempt, from looking up the host to the body's last byte.
ATTEMPTS = 3
BACKOFF_SECONDS = 0.5
QUOTA_ATTEMPTS = 5
QUOTA_BACKOFF_SECONDS = 5  # Doubled each time, the waits outlast the quota's minute.
LONGEST_RETRY_AFTER = 120
SHORTEST_SECRET = 8  # Blotting a shorter token out of records would also hit ordinary data.

Download = tuple[requests.Response, bytes]


class PassingError(SourceError):
    """The call failed in a way that another try may not."""


class UnreachableError(PassingError):
    pass


class Client:
    def __init__(self, quota: Quota) -> None:
        self.url = settings.UEX_API_URL.rstrip("/")
        self._token = settings.UEX_API_TOKEN
        self._quota = quota
        self._connect_seconds = CONNECT_SECONDS
        self._session = requests.Session()
        self._session.headers.update({"User-Agent": USER_AGENT, "Accept": "application/json"})
        if settings.UEX_CLIENT_VERSION:
            self._session.headers["X-Client-Version"] = settings.UEX_CLIENT_VERSION
        self._session.auth = self._authorize
        self._has_answered = False
        self.outage: UnreachableError | None = None

    def get(self, request: Request, query: Query) -> list[Any]:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type((PassingError, OverQuotaError)),
            stop=self._gives_up,
            wait=self._back_off,
            sleep=self._quota.sleep,
            reraise=True,
        )
        try:
            return retrying(self._attempt, request, query)
        except UnreachableError as error:
            self.outage = self.outage or error  # The other calls need not find out again.
            host = urllib3.util.parse_url(self.url).netloc
            raise UnreachableError(f"UEX cannot be reached at {host}: {self.outage}.") from None
        except SourceError as error:
            if isinstance(error, OverQuotaError):  # Every other call would wait as long in vain.
                self.outage = UnreachableError(str(error))
            asked = "&".join(f"{key}={value}" for key, value in query.items())
            call = f"/{request.endpoint}?{asked}".rstrip("?")
            reason = str(error).replace(self._token, "[token]") if self._token else error
            raise SourceError(f"The reply to {call} cannot be used: {reason}.") from None

    def close(self) -> None:
        self._session.close()

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._token:
            request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _gives_up(self, attempt: tenacity.RetryCallState) -> bool:
        most = QUOTA_ATTEMPTS if is_over_quota(attempt) else ATTEMPTS
        return attempt.attempt_number >= most or self.outage is not None

    def _back_off(self, attempt: tenacity.RetryCallState) -> float:
        """Return how long this call waits. If the quota is used up, make every call wait."""
        doubling = 2.0 ** (attempt.attempt_number - 1)
        if is_over_quota(attempt):
            self._quota.pause(QUOTA_BACKOFF_SECONDS * doubling)
            return 0
        return BACKOFF_SECONDS * doubling

    def _attempt(self, request: Request, query: Query) -> list[Any]:
        if self.outage:
            raise self.outage
        self._quota.take()
        response, body = self._download_in_time(request, query)
        try:
            check_http_status(response, body, request)
            return records_in(body, request)
        except (PassingError, OverQuotaError):
            self._heed_retry_after(response)
            raise

    def _download_in_time(self, request: Request, query: Query) -> Download:
        """Download a reply in a thread that is abandoned at the deadline, or when the run ends.

        A socket's timeout restarts with each byte, and nothing times out a DNS look-up.
        """
        deadline = time.monotonic() + REPLY_SECONDS
        download: Future[Download] = Future()

        def run() -> None:
            try:
                download.set_result(self._download(request, query, deadline))
            except Exception as error:
                download.set_exception(error)

        Thread(target=run, daemon=True).start()
        while not wait([download], timeout=0.1).done:
            if self._quota.closed.is_set():
                raise SourceError(RUN_HAS_ENDED)
            if time.monotonic() > deadline:
                if self._has_answered:
                    raise too_slow()
                self.outage = UnreachableError(str(too_slow()))
                raise self.outage
        return download.result()

    def _download(self, request: Request, query: Query, deadline: float) -> Download:
        started = time.monotonic()
        try:
            with self._session.get(
                f"{self.url}/{request.endpoint}",
                params=query,
                timeout=(self._connect_seconds, SILENCE_SECONDS),
                stream=True,
                allow_redirects=False,  # They would pass the quota, and the limits on a body.
            ) as response:
                self._has_answered = True
                return response, self._read(response, deadline)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise self._connection_failure(error, time.monotonic() - started) from None

    def _read(self, response: requests.Response, deadline: float) -> bytes:
        body = bytearray()
        if (response.raw.length_remaining or 0) > MAX_BYTES:
            raise SourceError(TOO_LARGE)
        while chunk := response.raw.read1(1 << 18, decode_content=True):
            body += chunk
            if len(body) > MAX_BYTES:
                raise SourceError(TOO_LARGE)
            if time.monotonic() > deadline:
                raise too_slow()
        return self._without_token(bytes(body))

    def _without_token(self, text: bytes) -> bytes:
        """Return the body with the token masked, since a server may echo it."""
        if len(self._token) >= SHORTEST_SECRET:
            for spelling in (self._token, self._token.replace("/", "\\/")):
                text = text.replace(spelling.encode(), b"[token]")
        return text

    def _connection_failure(self, error: BaseException, seconds: float) -> SourceError:
        causes = [error]
        while cause := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(cause)
        reason = getattr(causes[-1], "strerror", None) or str(causes[-1])[:300]
        # urllib3 raises MaxRetryError when no connection was made: refused, DNS, TLS or a proxy.
        if any(isinstance(cause, urllib3.exceptions.MaxRetryError) for cause in causes):
            return UnreachableError(reason)
        # It reports a TLS handshake that times out as a read that does, only sooner.
        if isinstance(error, requests.ReadTimeout) and seconds < SILENCE_SECONDS:
            self._connect_seconds = SLOW_CONNECT_SECONDS
            return UnreachableError("the TLS handshake timed out")
        if isinstance(error, requests.ReadTimeout) and not self._has_answered:
            self.outage = UnreachableError(f"no answer in {SILENCE_SECONDS} seconds")
            return self.outage
        return PassingError(f"the connection broke off ({reason})")

    def _heed_retry_after(self, response: requests.Response) -> None:
        with suppress(urllib3.exceptions.InvalidHeader, ValueError):
            seconds = urllib3.Retry().get_retry_after(response.raw) or 0
            if seconds > LONGEST_RETRY_AFTER:
                self.outage = UnreachableError(f"it asks for no calls for {seconds:.0f} seconds")
                raise self.outage
            self._quota.pause(seconds)


def check_http_status(response: requests.Response, body: bytes, request: Request) -> None:
    code = response.status_code
    if code == 200:
        return
    if code == 429:
        raise OverQuotaError("UEX says that the quota is used up (HTTP 429)")
    reason = f"HTTP {code}"
    if response.is_redirect:
        reason += ", a redirect; set UEX_API_URL to the new address"
    elif body.lstrip().startswith(b"<"):
        reason += ", with an HTML page"
    elif body.lstrip().startswith(b"{"):
        try:
            records_in(body, request)
        except OverQuotaError:
            raise
        except SourceError as error:
            reason += f", and {error}"
    raise PassingError(reason) if code >= 500 else SourceError(reason)


def is_over_quota(attempt: tenacity.RetryCallState) -> bool:
    return attempt.outcome is not None and isinstance(attempt.outcome.exception(), OverQuotaError)


def too_slow() -> SourceError:
    return SourceError(f"it took longer than the limit of {REPLY_SECONDS} seconds")
