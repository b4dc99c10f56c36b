"""Reading from an HTTP response how long its service wants to be left alone."""

from contextlib import suppress

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

USUAL_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 60, 24 * 3600


def pause_asked_by(answer: object) -> float:
    """Return the seconds that an HTTP response asks its client to wait, or else 0."""
    if not isinstance(answer, requests.Response):
        return 0
    headers, pauses = answer.headers, [0.0]
    if asked := headers.get("Retry-After"):
        with suppress(ValueError):
            pauses.append(float(asked))  # Some services give a fraction, which HTTP does not allow.
        with suppress(InvalidHeader):
            pauses.append(Retry().parse_retry_after(asked))  # It may be a date.
    if headers.get("X-RateLimit-Remaining") == "0":
        with suppress(KeyError, ValueError):
            pauses.append(float(headers["X-RateLimit-Reset-After"]))
    return min(max(pauses), LONGEST_PAUSE_SECONDS)
