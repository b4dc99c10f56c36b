"""Keeping to UEX's quota, across threads and from one run to the next."""

import logging
import time
from threading import Event, Lock
from typing import cast

from pyrate_limiter import InMemoryBucket, Rate, RateItem

from etl.uex.source import SourceError

WINDOW_MS = 61_000  # A second to spare, since UEX counts a request when it arrives.
NOTICEABLE_SECONDS = 5

logger = logging.getLogger(__name__)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Quota:
    def __init__(self, per_minute: int) -> None:
        self._bucket = InMemoryBucket([Rate(per_minute, WINDOW_MS)])
        self._turn = Lock()
        self._closed = Event()
        self._paused_until = 0.0

    def remember(self, times: list[int]) -> None:
        """Count an earlier run's requests, which another machine's clock may have timed."""
        now = now_ms()
        self._bucket.items = [RateItem("uex", min(then, now)) for then in times]

    def recent(self) -> list[int]:
        self._bucket.leak(now_ms())
        return [item.timestamp for item in self._bucket.items]

    def take(self) -> None:
        """Wait until one more request may go out."""
        with self._turn:
            while not self._closed.is_set():
                if (pause := self._paused_until - time.monotonic()) > 0:
                    self._wait(pause)
                elif self._bucket.put(item := RateItem("uex", now_ms())):
                    return
                else:
                    self._wait(cast(int, self._bucket.waiting(item)) / 1000)
        raise SourceError("the run has ended")

    def _wait(self, seconds: float) -> None:
        if seconds > NOTICEABLE_SECONDS:
            logger.info("Waiting %.0f seconds, to keep to UEX's quota.", seconds)
        self.sleep(seconds)

    def pause(self, seconds: float) -> None:
        """Hold back every connection, not only the one that was told to wait."""
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def sleep(self, seconds: float) -> None:
        self._closed.wait(seconds)

    def close(self) -> None:
        self._closed.set()
