"""Making a backfill's calls, and storing their reports together with its progress."""

import time
from collections import deque
from collections.abc import Callable

from django.db import transaction

from catalog.models import CommodityPriceHistory
from etl.history.calls import MOST_TRIES, REQUEST, Call, calls_left, current_pairs, read_reports
from etl.history.quota import BackfillQuota
from etl.history.writer import add_earlier_reports
from etl.models import Backfill, BackfillCall
from etl.uex.client import Client
from etl.uex.source import SourceError

# Each write makes pages draw anew, so there are few. A kill loses at most this many calls.
CALLS_A_WRITE = 20
MOST_FAILURES_IN_A_ROW = 5


class OutageError(Exception):
    """UEX answers no call at present. The message says why, in an operator's terms."""


class Fetcher:
    """A fetcher resumes a backfill wherever it was left. Its caller holds the backfill's lock."""

    def __init__(self, backfill: Backfill) -> None:
        self.backfill = backfill
        self.client = Client(BackfillQuota(backfill))
        self.failures_in_a_row = 0
        # What has not been written yet.
        self.tries: dict[tuple[object, ...], BackfillCall] = {}
        self.reports: list[CommodityPriceHistory] = []

        pairs = current_pairs()
        left = calls_left(backfill, pairs)
        self.queue = deque(call for call in left if call.failures < MOST_TRIES)
        backfill.calls = len(pairs) * len(backfill.versions)
        backfill.calls_done = backfill.calls - len(left)

    def fetch(self, watch: Callable[[Backfill], None], until: float) -> bool:
        """Make calls until that `time.monotonic()`, and return whether none is left to try.
        What was fetched is stored however this ends."""
        try:
            self._write()
            while self.queue and time.monotonic() < until:
                watch(self.backfill)
                self._try(self.queue.popleft())
                if len(self.tries) >= CALLS_A_WRITE:
                    self._write()
        finally:
            self.client.close()
            self._write()
        return not self.queue

    def _try(self, call: Call) -> None:
        try:
            reports, unreadable = read_reports(call.pair, self.client.get(REQUEST, call.query))
        except SourceError as error:
            self._note_failure(call, str(error))
        else:
            self.reports += reports
            self.tries[call.version, call.pair] = call.as_row()
            self.backfill.calls_done += 1
            self.backfill.unreadable += unreadable
            self.backfill.detail, self.failures_in_a_row = "", 0

    def _note_failure(self, call: Call, error: str) -> None:
        """Put the call last, so that a pair that UEX always refuses holds up no other."""
        if self.client.outage:
            raise OutageError(error)
        call.failures += 1
        self.tries[call.version, call.pair] = call.as_row(error)
        if call.failures < MOST_TRIES:
            self.queue.append(call)
        self.failures_in_a_row += 1
        if self.queue and self.failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
            raise OutageError(f"{self.failures_in_a_row} calls in a row failed. {error}")

    def _write(self) -> None:
        """Store what was fetched. It is kept until the commit, in case a signal cuts this short."""
        backfill = self.backfill
        with transaction.atomic():
            added = backfill.added + (add_earlier_reports(self.reports) if self.reports else 0)
            BackfillCall.objects.bulk_create(
                self.tries.values(),
                update_conflicts=True,
                unique_fields=["version", "commodity", "terminal"],
                update_fields=["tried_at", "covers_until", "failures", "error"],
            )
            Backfill.objects.filter(pk=backfill.pk).update(
                calls=backfill.calls,
                calls_done=backfill.calls_done,
                added=added,
                unreadable=backfill.unreadable,
                detail=backfill.detail,
            )
        backfill.added, self.tries, self.reports = added, {}, []
