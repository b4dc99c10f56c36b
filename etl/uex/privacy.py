"""Keys that can hold a player's name, which Station stores nowhere."""

from typing import Any

PRIVATE_PREFIXES = ("screenshot", "contact_url", "url_photo")
MAX_DEPTH = 20


def is_private(key: str) -> bool:
    return key.lower().startswith(PRIVATE_PREFIXES)


def public(value: Any, depth: int = 0) -> Any:
    """A copy of decoded JSON without those keys."""
    if not isinstance(value, dict | list):
        return value
    if depth == MAX_DEPTH:
        return ["nested too deeply"]
    if isinstance(value, list):
        return [public(each, depth + 1) for each in value]
    return {key: public(each, depth + 1) for key, each in value.items() if not is_private(key)}
