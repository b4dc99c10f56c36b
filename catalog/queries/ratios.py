"""The ratios by which prices are judged. `station_offers` is made with the same numbers."""

from decimal import Decimal

SUSPECT_RATIO = Decimal("2.5")  # A price over this many times better than its reference is suspect.
MOVE_RATIO = Decimal("1.5")  # A price that changes by over this many times has moved.
