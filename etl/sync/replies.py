"""Storing each step's last completed reply, which the mirror serves."""

import zlib
from hashlib import sha256

from etl.models import StoredReply


def stored_digests() -> dict[str, str]:
    """Return the digest of each stored reply, by endpoint."""
    return dict(StoredReply.objects.values_list("endpoint", "digest"))


def store(endpoint: str, records_json: bytes, digests: dict[str, str]) -> dict[str, str]:
    """Store a reply unless its digest is among those stored, and return the digests after that."""
    digest = sha256(records_json).hexdigest()
    if digest != digests.get(endpoint):
        reply = StoredReply(endpoint, zlib.compress(records_json, level=1), digest)
        reply.save(force_insert=endpoint not in digests)
    return digests | {endpoint: digest}
