"""Turning a value as UEX sends it into one that a model field's column accepts."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Context, Decimal, InvalidOperation
from functools import lru_cache
from html import unescape
from html.entities import html5
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MinValueValidator
from django.db import connection, models

Reader = Callable[[Any], Any]
Values = dict[str, Any]  # A row, by column.

MAX_TIME = 2**35  # In the 31st century; a time in milliseconds is larger.
MAX_TEXT = 10_000
MAX_LIST = 1_000
FLAGS = {0: False, 1: True, "0": False, "1": True, "false": False, "true": True, "": None}
ENTITY = re.compile(r"&(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w+;)")
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
SEPARATOR = re.compile("[,|]")


class BadValueError(Exception):
    """The message completes the sentence "The value ..."."""


def reader_for(field: "models.Field[Any, Any]") -> Reader:
    """Return a function that turns a sent value into one for this field's column.

    It gives None for blank text. Where the column is nullable and not signed, it also gives None
    for 0, which is how UEX says "none".
    """
    match field:
        case models.ForeignKey():
            return read_id
        case models.BooleanField():
            return read_flag
        case models.IntegerField():
            least, most = connection.ops.integer_field_range(field.get_internal_type())
            return integer_reader(least, most, zero_is_none=field.null and least == 0)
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


def reading(read: Reader, raw: Any) -> Any:
    """Return the value that is read or, for a bad one, an object that equals nothing else."""
    try:
        return read("" if raw is None else raw)
    except BadValueError:
        return object()


def read_number(raw: Any, least: int) -> Decimal | None:
    if type(raw) is str and not raw.strip():
        return None
    try:
        number = Decimal(str(raw)) if type(raw) in (int, float, str) else None
    except InvalidOperation:
        number = None
    if number is None or not number.is_finite():
        raise BadValueError("is not a number")
    if number < least:
        raise BadValueError("is too small" if least else "is negative")
    return number


def json_number(number: Decimal | float) -> float:
    """Return a number as UEX writes it, which is without a fraction if it is whole."""
    return int(number) if number == int(number) else float(number)


def integer_reader(least: int, most: int, *, zero_is_none: bool) -> Reader:
    zero = None if zero_is_none else 0

    def read(raw: Any) -> int | None:
        if type(raw) is int and least <= raw <= most:
            return raw or zero
        if (number := read_number(raw, least)) is None:
            return None
        if number > most:
            raise BadValueError("is too large")
        if number != int(number):
            raise BadValueError("is not a whole number")
        return int(number) or zero

    return read


read_id = integer_reader(0, 2**31 - 1, zero_is_none=True)
read_seconds = integer_reader(0, MAX_TIME, zero_is_none=True)


def read_flag(raw: Any) -> bool | None:
    try:
        return FLAGS[raw.strip().lower() if type(raw) is str else raw]
    except (KeyError, TypeError):
        raise BadValueError("is not 0 or 1") from None


def read_time(raw: Any) -> datetime | None:
    seconds = read_seconds(raw)
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


def decimal_reader(field: "models.DecimalField[Any, Any]") -> Reader:
    # Rounded as PostgreSQL would, so that a stored value equals the next reading of it.
    rounding = Context(prec=field.max_digits, rounding=ROUND_HALF_UP)
    unit = Decimal(10) ** -field.decimal_places
    limit = 10 ** (field.max_digits - field.decimal_places)
    # A decimal is signed only if a validator says how low it goes.
    lows = [each.limit_value for each in field.validators if isinstance(each, MinValueValidator)]
    least = max(lows, default=0)
    zero = None if field.null and least >= 0 else 0

    def read(raw: Any) -> Decimal | int | None:
        if type(raw) is int and least <= raw < limit:
            return raw or zero
        if (number := read_number(raw, least)) is None:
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
    """Decode a whole HTML entity. `unescape` alone would turn "Salt&notes" into "Salt¬es"."""
    return unescape(match[0]) if match[1].startswith("#") else html5.get(match[1], match[0])


def list_reader(read_item: Reader) -> Reader:
    def read_parts(parts: list[Any]) -> list[Any]:
        if len(parts) > MAX_LIST:
            raise BadValueError(f"lists more than {MAX_LIST} values")
        return list(dict.fromkeys(filter(None, map(read_item, parts))))

    @lru_cache(maxsize=64)  # Thousands of prices share a few lists of box sizes.
    def read_text(text: str) -> list[Any]:
        return read_parts(SEPARATOR.split(text))

    def read(raw: Any) -> list[Any]:
        if type(raw) is str:
            return read_text(raw).copy()
        return read_parts(raw if type(raw) is list else [raw])

    return read
