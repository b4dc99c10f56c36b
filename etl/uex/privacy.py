"""Keys that can hold a player's name, which Station stores nowhere."""

from collections.abc import Collection
from typing import Any

PRIVATE_PREFIXES = ("screenshot", "contact_url", "url_photo", "datarunner")
MAX_DEPTH = 20
NESTED = frozenset([dict, list])


def is_private(key: str) -> bool:
    return key.lower().startswith(PRIVATE_PREFIXES)


def public(value: Any, depth: int = 0) -> Any:
    """Return a copy of decoded JSON without the private keys."""
    if not isinstance(value, dict | list):
        return value
    if depth == MAX_DEPTH:
        return ["nested too deeply"]
    if isinstance(value, list):
        return [public(each, depth + 1) for each in value]
    return {key: public(each, depth + 1) for key, each in value.items() if not is_private(key)}


def public_records(records: list[Any], private_keys: Collection[str]) -> list[dict[str, Any]]:
    """Return the records that are objects, without the given keys or any nested private key.

    The given keys are removed in place. Copying each record with `public` would take a tenth of a
    sync, so only the rare record that holds a list or an object is copied.
    """
    objects = [record for record in records if isinstance(record, dict)]
    for key in private_keys:
        for record in objects:
            record.pop(key, None)
    return [r if NESTED.isdisjoint(map(type, r.values())) else public(r) for r in objects]
