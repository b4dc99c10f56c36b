"""Turning a value as UEX sends it into one that a model field's column accepts."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Context, Decimal, InvalidOperation
from html import unescape
from html.entities import html5
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models

Reader = Callable[[Any], Any]

MAX_INTEGER = 2**31 - 1
MAX_TIME = 2**35  # In the 31st century; a time in milliseconds is larger.
MAX_TEXT = 10_000
MAX_LIST = 1_000
FLAGS = {0: False, 1: True, "0": False, "1": True, "false": False, "true": True}
ENTITY = re.compile(r"&(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w+;)")
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
SEPARATOR = re.compile("[,|]")


class BadValueError(Exception):
    """The message completes the sentence "The value ..."."""


def reader_for(field: "models.Field[Any, Any]") -> Reader:
    """A function from a sent value to a column value. It gives None for blank text and, where
    the column is nullable, for 0, which is how UEX says "none"."""
    match field:
        case models.ForeignKey():
            return read_nonzero
        case models.BooleanField():
            return read_flag
        case models.IntegerField() if field.null:
            return read_nonzero
        case models.IntegerField():
            return read_integer
        case models.DecimalField():
            return decimal_reader(field)
        case models.DateTimeField():
            return read_time
        case ArrayField():
            return list_reader(reader_for(field.base_field))
        case models.CharField() | models.TextField():
            # A field with choices takes any text: the step's rule translates it.
            return text_reader(MAX_TEXT if field.choices else field.max_length or MAX_TEXT)
    raise TypeError(f"No reader for {field}")


def read_number(raw: Any) -> Decimal | None:
    if type(raw) is str and not raw.strip():
        return None
    try:
        number = Decimal(str(raw)) if type(raw) in (int, float, str) else None
    except InvalidOperation:
        number = None
    if number is None or not number.is_finite():
        raise BadValueError("is not a number")
    if number < 0:
        raise BadValueError("is negative")
    return number


def read_integer(raw: Any, most: int = MAX_INTEGER) -> int | None:
    if type(raw) is int and 0 <= raw <= most:
        return raw
    number = read_number(raw)
    if number is None:
        return None
    if number > most:
        raise BadValueError("is too large")
    if number != int(number):
        raise BadValueError("is not a whole number")
    return int(number)


def read_nonzero(raw: Any) -> int | None:
    return read_integer(raw) or None


def read_flag(raw: Any) -> bool | None:
    if type(raw) is str and not (raw := raw.strip().lower()):
        return None
    try:
        return FLAGS[raw]
    except (KeyError, TypeError):
        raise BadValueError("is not 0 or 1") from None


def read_time(raw: Any) -> datetime | None:
    seconds = read_integer(raw, MAX_TIME)
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


def decimal_reader(field: "models.DecimalField[Any, Any]") -> Reader:
    # Rounded as PostgreSQL would, so that a stored value equals the next reading of it.
    rounding = Context(prec=field.max_digits, rounding=ROUND_HALF_UP)
    unit = Decimal(10) ** -field.decimal_places
    limit, zero = 10 ** (field.max_digits - field.decimal_places), None if field.null else 0

    def read(raw: Any) -> Decimal | int | None:
        if type(raw) is int and 0 <= raw < limit:
            return raw or zero
        if (number := read_number(raw)) is None:
            return None
        try:
            number = rounding.quantize(number, unit)
        except InvalidOperation:
            raise BadValueError("is too large") from None
        return number or zero

    return read


def text_reader(longest: int) -> Reader:
    def read(raw: Any) -> str | None:
        if type(raw) is not str:
            if type(raw) not in (int, float):
                raise BadValueError("is not text")
            raw = str(raw)
        text: str = (ENTITY.sub(decode_entity, raw) if "&" in raw else raw).strip()
        if len(text) > longest:
            raise BadValueError(f"is longer than {longest} characters")
        if not text.isprintable() and UNSTORABLE.search(text):
            raise BadValueError("holds a character that cannot be stored")
        return text or None

    return read


def decode_entity(match: re.Match[str]) -> str:
    """Only whole entities: `unescape` alone would also turn "Salt&notes" into "Salt¬es"."""
    return unescape(match[0]) if match[1].startswith("#") else html5.get(match[1], match[0])


def list_reader(read_item: Reader) -> Reader:
    def read(raw: Any) -> list[Any]:
        parts = SEPARATOR.split(raw) if type(raw) is str else raw if type(raw) is list else [raw]
        if len(parts) > MAX_LIST:
            raise BadValueError(f"lists more than {MAX_LIST} values")
        return list(dict.fromkeys(filter(None, map(read_item, parts))))

    return read
