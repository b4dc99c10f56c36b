"""Prices and distances have four decimal places, so the planners count in ten-thousandths."""

from decimal import Decimal

PARTS = 10_000

Number = int | float  # A figure in an answer, which is an int if it is whole.


def to_parts(amount: Decimal | int) -> int:
    return int(amount * PARTS)


def from_parts(parts: int) -> Number:
    return parts / PARTS if parts % PARTS else parts // PARTS


def as_number(amount: Decimal | int) -> Number:
    return from_parts(to_parts(amount))
