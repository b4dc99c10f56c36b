"""Storing each step's last completed reply, which the mirror serves."""

import zlib
from concurrent.futures import Future, ThreadPoolExecutor
from hashlib import sha256

from etl.models import StoredReply


def stored_digests() -> dict[str, str]:
    """Return the digest of each stored reply, by endpoint."""
    return dict(StoredReply.objects.values_list("endpoint", "digest"))


class PendingReply:
    """A reply that is stored if its step completes, unless it is the one stored already."""

    def __init__(self, endpoint: str, digests: dict[str, str]) -> None:
        self.endpoint, self.digests = endpoint, digests
        self._compressed: Future[bytes] | None = None

    def prepare(self, records_json: bytes) -> None:
        """Start to compress the records on another core, while the step reads them."""
        self._digest = sha256(records_json).hexdigest()
        if self._digest != self.digests.get(self.endpoint):
            pool = ThreadPoolExecutor(1)
            self._compressed = pool.submit(zlib.compress, records_json, level=1)
            pool.shutdown(wait=False)

    def store(self) -> dict[str, str]:
        """Store the reply in the step's transaction, and return every stored reply's digest."""
        if not self._compressed:
            return self.digests
        reply = StoredReply(self.endpoint, self._compressed.result(), self._digest)
        reply.save(force_insert=self.endpoint not in self.digests)
        return self.digests | {self.endpoint: self._digest}
