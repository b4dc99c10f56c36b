"""Prices and distances have four decimal places, so the planners count in ten-thousandths."""

from decimal import Decimal

PARTS = 10_000


def to_parts(amount: Decimal | int) -> int:
    return int(amount * PARTS)


def from_parts(parts: int) -> int | float:
    return parts / PARTS if parts % PARTS else parts // PARTS
