"""What the mirror answers from, which each process keeps until a sync changes it."""

import gzip
import json
from collections.abc import Callable
from hashlib import sha256
from threading import Lock
from typing import NamedTuple, Self

from cachetools import LRUCache

from catalog.queries.cache import until_changed
from catalog.queries.offers import tables_of_offers
from etl.engine.memo import Memo, once
from etl.models import StoredReply
from etl.sync.replies import stored_json
from mirror.records import Records

CACHED_BYTES = 16 * 2**20  # Of the replies that each process keeps.


class Reply(NamedTuple):
    """A reply is the body that answers one call, ready to be sent."""

    gzipped: bytes
    etag: str

    @classmethod
    def of(cls, body: bytes) -> Self:
        etag = f'W/"{sha256(body).hexdigest()[:32]}"'  # Weak, as it serves both encodings.
        return cls(gzip.compress(body, compresslevel=3, mtime=0), etag)

    def size(self) -> int:
        """Return about how many bytes the reply and its key take in the cache."""
        return min(len(self.gzipped) + 1000, CACHED_BYTES)


class Snapshot(Memo):
    """A snapshot reads each stored reply on first use, and keeps what is worked out from it."""

    def __init__(self) -> None:
        super().__init__()
        self.endpoints = set(StoredReply.objects.values_list("endpoint", flat=True))
        self._replies: LRUCache[bytes, Reply] = LRUCache(CACHED_BYTES, getsizeof=Reply.size)
        self._cache_lock = Lock()
        # Replies are made one at a time, so that after a sync each list is read only once.
        self._making_lock = Lock()

    def reply(self, call: str, make_body: Callable[[], bytes]) -> Reply:
        """Return the reply that is cached for the call, making it first if there is none."""
        key = sha256(call.encode()).digest()  # Parameters can be far longer than their reply.
        if reply := self._cached(key):
            return reply
        with self._making_lock:
            reply = self._cached(key) or Reply.of(make_body())
            with self._cache_lock:
                self._replies[key] = reply
        return reply

    def _cached(self, key: bytes) -> Reply | None:
        with self._cache_lock:
            return self._replies.get(key)

    @once
    def records(self, endpoint: str) -> Records:
        return Records(json.loads(stored_json(endpoint)))


# The categories of commodities, the history and the checks of routes come from the offers' tables.
current_snapshot = until_changed(Snapshot, StoredReply, *tables_of_offers("commodity"))
