"""A backfill's share of UEX's quota, which it gives up whenever a sync runs."""

from datetime import timedelta

from django.conf import settings

from etl.models import Backfill, Run
from etl.sync.lock import is_syncing
from etl.uex.api import checked_host, last_requests
from etl.uex.quota import WINDOW_MS, Quota


class SyncIsRunningError(Exception):
    pass


class StoppedError(Exception):
    """An operator has stopped the backfill."""


def calls_a_minute() -> int:
    """Return half of the quota, so that a sync can always start at once."""
    return max(int(settings.UEX_REQUESTS_PER_MINUTE) // 2, 1)


def time_for(calls: int) -> timedelta:
    """Return the least time that a backfill takes over that many calls."""
    return timedelta(milliseconds=calls * WINDOW_MS / calls_a_minute())


class BackfillQuota(Quota):
    """A backfill's quota counts every process's syncs too, through the database.

    A backfill stores each request and then looks for a sync. A sync takes its lock and then reads
    the stored requests. So whichever comes first, one of them sees the other.
    """

    def __init__(self, backfill: Backfill) -> None:
        super().__init__(calls_a_minute())
        self._running = Backfill.objects.filter(pk=backfill.pk, status=Backfill.Status.RUNNING)
        self._host = checked_host()
        self._of_last_sync: list[int] = []
        self.remember(last_requests(Backfill, self._host))

    def take(self) -> None:
        """Wait for a turn, or raise `SyncIsRunningError` or `StoppedError`."""
        self._count_last_sync()
        while True:
            super().take()
            if not self._running.update(recent_requests={self._host: self.recent()}):
                raise StoppedError
            if is_syncing():
                raise SyncIsRunningError
            if not self._count_last_sync():  # A whole sync may have run during the wait.
                break
        self.pause(time_for(1).total_seconds())  # An even pace, and so even progress.

    def _count_last_sync(self) -> bool:
        """Count the last sync's requests, and return whether they are new."""
        times = last_requests(Run, self._host)
        if times == self._of_last_sync:
            return False
        self._of_last_sync = times
        self.remember(times)
        return True
