"""One call to UEX: its limits, its retries, and what each kind of failure means."""

import time
from contextlib import suppress
from typing import Any

import requests
import tenacity
import urllib3

from etl.uex.envelope import MAX_BYTES, TOO_LARGE, OverQuotaError, records_in
from etl.uex.quota import Quota
from etl.uex.source import Query, Request, SourceError

USER_AGENT = "Station/0.1 (a PostgreSQL mirror of UEX)"
CONNECT_SECONDS = 2.5
SILENCE_SECONDS = 15
REPLY_SECONDS = 60
ATTEMPTS = 3
BACKOFF_SECONDS = 0.5
QUOTA_BACKOFF_SECONDS = 4
LONGEST_RETRY_AFTER = 120
SHORTEST_SECRET = 8  # Blotting a shorter token out of records would also hit ordinary data.


class PassingError(SourceError):
    """A failure that another try may not meet."""


class UnreachableError(PassingError):
    pass


class Client:
    def __init__(self, url: str, token: str, quota: Quota) -> None:
        self.url, self._token, self._quota = url.rstrip("/"), token, quota
        self._session = requests.Session()
        self._session.headers.update({"User-Agent": USER_AGENT, "Accept": "application/json"})
        self._session.auth = self._authorize
        self._has_answered = False
        self.outage: UnreachableError | None = None

    def get(self, request: Request, query: Query) -> list[Any]:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type((PassingError, OverQuotaError)),
            stop=lambda attempt: attempt.attempt_number == ATTEMPTS or self.outage is not None,
            wait=backoff,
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

    def _attempt(self, request: Request, query: Query) -> list[Any]:
        if self.outage:
            raise self.outage
        self._quota.take()
        try:
            with self._session.get(
                f"{self.url}/{request.endpoint}",
                params=query,
                timeout=(CONNECT_SECONDS, SILENCE_SECONDS),
                stream=True,
                allow_redirects=False,  # They would pass the quota, and the limits on a body.
            ) as response:
                self._has_answered = True
                body = self._read(response)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise self._connection_failure(error) from None
        try:
            check_http_status(response, body, request)
            return records_in(body, request)
        except (PassingError, OverQuotaError):
            self._heed_retry_after(response)
            raise

    def _read(self, response: requests.Response) -> bytes:
        body, deadline = bytearray(), time.monotonic() + REPLY_SECONDS
        if (response.raw.length_remaining or 0) > MAX_BYTES:
            raise SourceError(TOO_LARGE)
        while chunk := response.raw.read1(1 << 18, decode_content=True):
            body += chunk
            if len(body) > MAX_BYTES:
                raise SourceError(TOO_LARGE)
            if time.monotonic() > deadline:
                raise SourceError(f"it took longer than the limit of {REPLY_SECONDS} seconds")
        return self._without_token(bytes(body))

    def _without_token(self, text: bytes) -> bytes:
        """A server may echo the token; nothing downstream gets to see it."""
        if len(self._token) >= SHORTEST_SECRET:
            for spelling in (self._token, self._token.replace("/", "\\/")):
                text = text.replace(spelling.encode(), b"[token]")
        return text

    def _connection_failure(self, error: BaseException) -> SourceError:
        causes = [error]
        while cause := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(cause)
        reason = getattr(causes[-1], "strerror", None) or str(causes[-1])[:300]
        # urllib3 raises MaxRetryError when no connection was made: refused, DNS, TLS or a proxy.
        if any(isinstance(cause, urllib3.exceptions.MaxRetryError) for cause in causes):
            return UnreachableError(reason)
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


def backoff(attempt: tenacity.RetryCallState) -> float:
    over_quota = attempt.outcome and isinstance(attempt.outcome.exception(), OverQuotaError)
    first = QUOTA_BACKOFF_SECONDS if over_quota else BACKOFF_SECONDS
    return tenacity.wait_exponential(multiplier=first)(attempt)
