"""Keeping to UEX's quota, across threads and from one run to the next."""

import logging
import time
from collections import Counter, deque
from threading import Event, Lock

from etl import notices
from etl.uex.source import SourceError

WINDOW_MS = 61_000  # A second to spare, since UEX counts a request when it arrives.
NOTICEABLE_SECONDS = 3
RUN_HAS_ENDED = "the run has ended"

logger = logging.getLogger(__name__)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Quota:
    def __init__(self, per_minute: int) -> None:
        self._sent: deque[int] = deque(maxlen=per_minute)  # When the latest requests went out.
        self._turn = Lock()
        self._paused_until = 0.0
        self.closed = Event()

    def remember(self, times: list[int]) -> None:
        """Count another run's requests, which another machine's clock may have timed. Those
        that are counted already, because that run remembered them too, count once."""
        now = now_ms()
        known = Counter(self._sent) | Counter(min(then, now) for then in times)
        self._sent = deque(sorted(known.elements()), self._sent.maxlen)

    def recent(self) -> list[int]:
        """Return when the requests of the last minute went out."""
        since = now_ms() - WINDOW_MS
        return [then for then in self._sent.copy() if then > since]

    def take(self) -> None:
        """Wait until one more request may go out."""
        with self._turn:
            while not self.closed.is_set():
                seconds = self._seconds_to_wait()
                if seconds <= 0:
                    self._sent.append(now_ms())
                    return
                self._wait(seconds)
        raise SourceError(RUN_HAS_ENDED)

    def pause(self, seconds: float) -> None:
        """Hold back every connection, not only the one that was told to wait."""
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def sleep(self, seconds: float) -> None:
        self.closed.wait(seconds)

    def _seconds_to_wait(self) -> float:
        paused = self._paused_until - time.monotonic()
        if len(self._sent) != self._sent.maxlen:
            return paused
        return max(paused, (self._sent[0] + WINDOW_MS - now_ms()) / 1000)

    def _wait(self, seconds: float) -> None:
        if seconds <= NOTICEABLE_SECONDS:
            self.sleep(seconds)
            return
        logger.info("Waiting %.0f seconds, to keep to UEX's quota.", seconds)
        with notices.own_connection() as cursor:
            notices.post(cursor, notices.WAITING_FOR_QUOTA, seconds)
            self.sleep(seconds)
