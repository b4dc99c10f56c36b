"""The ratios by which prices are judged. `station_offers` is made with the same numbers."""

from decimal import Decimal

SUSPECT_RATIO = Decimal("2.5")  # A price over this many times better than its reference is suspect.
MOVE_RATIO = Decimal("1.5")  # A price that changes by over this many times has moved.


def is_jump(one: Decimal | None, other: Decimal | None, ratio: Decimal = SUSPECT_RATIO) -> bool:
    """Return whether both are prices, and one is over `ratio` times the other."""
    return bool(one and other and (one > other * ratio or other > one * ratio))
