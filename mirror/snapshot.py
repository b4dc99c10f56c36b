"""What the mirror answers from, which each process keeps until a sync changes it."""

import gzip
import json
from collections.abc import Callable
from hashlib import sha256
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache

from catalog.models import Commodity, CommodityPriceHistory, GameRelease, GameVersion, Repricing
from catalog.queries.cache import until_changed
from etl.models import StoredReply
from mirror.records import Records

Result = TypeVar("Result")
CACHED_BYTES = 16 * 2**20  # Of the replies that each process keeps.


class Reply(NamedTuple):
    gzipped: bytes
    etag: str

    def size(self) -> int:
        """Return about how many bytes the reply and its key take in the cache."""
        return min(len(self.gzipped) + 1000, CACHED_BYTES)


class Snapshot:
    """A snapshot reads each stored reply on first use, and keeps what is worked out from it."""

    def __init__(self) -> None:
        self.endpoints = set(StoredReply.objects.values_list("endpoint", flat=True))
        self._results: dict[tuple[Any, ...], Any] = {}
        self._replies: LRUCache[bytes, Reply] = LRUCache(CACHED_BYTES, getsizeof=Reply.size)
        self._lock = Lock()  # After a sync, one thread reads each list and the others wait for it.

    def reply(self, call: str, make_body: Callable[[], bytes]) -> Reply:
        """Return the reply that is cached for the call, making it first if there is none."""
        # A call's parameters can be far longer than its reply.
        key = sha256(call.encode()).digest()
        with self._lock:
            if key not in self._replies:
                body = make_body()
                etag = f'W/"{sha256(body).hexdigest()[:32]}"'  # Weak, as it serves both encodings.
                self._replies[key] = Reply(gzip.compress(body, compresslevel=3, mtime=0), etag)
            return self._replies[key]

    def once(self, build: Callable[..., Result], *arguments: Any) -> Result:
        """Return `build(snapshot, *arguments)`, which is called only the first time."""
        key = (build, *arguments)
        if key not in self._results:
            self._results[key] = build(self, *arguments)
        result: Result = self._results[key]
        return result

    def json(self, endpoint: str) -> bytes:
        """Return the endpoint's records as a JSON list, which is empty if none are stored."""
        reply = StoredReply.objects.filter(endpoint=endpoint).first()
        return reply.json if reply else b"[]"

    def records(self, endpoint: str) -> Records:
        return self.once(read_records, endpoint)


def read_records(snapshot: Snapshot, endpoint: str) -> Records:
    return Records(json.loads(snapshot.json(endpoint)))


current_snapshot = until_changed(
    Snapshot, StoredReply, Commodity, CommodityPriceHistory, GameRelease, GameVersion, Repricing
)
