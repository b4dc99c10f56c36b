"""Reading UEX's free text, such as "+10", "3,5" or "900-3600", into values that can be sorted."""

import re
from decimal import Decimal
from typing import NamedTuple

GROUPED = r"[1-9]\d{0,2}(?:,\d{3}){1,5}(?:\.\d{1,9})?"
NUMBER = rf"[+-]?(?:{GROUPED}|\d{{1,18}}(?:[.,]\d{{1,9}})?)"
MEASURE = re.compile(
    rf"(?P<first>{NUMBER})(?: ?(?P<between>[-/]) ?(?P<last>{NUMBER}))? ?(?P<unit>[^\d\s.,+-]*)"
)
SIZE = re.compile(r"S(?=\d+$)", re.IGNORECASE)  # "S0" is size 0.


class Value(NamedTuple):
    """A value is what one good has for one specification."""

    text: str  # As it is shown, with its unit.
    number: Decimal | int | None = None  # What it is sorted and filtered by.
    unit: str = ""
    caution: str = ""  # A word for a badge beside it.
    parts: tuple[str, ...] = ()  # Of a list, such as a ship's roles.

    @property
    def choices(self) -> tuple[str, ...]:
        """Return the choices of a filter that this value satisfies."""
        return self.parts or (self.text,)


def measured(number: Decimal | int | None, unit: str = "") -> Value | None:
    """Return the value of a number, or None if it is unknown."""
    return None if number is None else Value(with_unit(written(number), unit), number, unit)


def read_value(text: str, unit: str = "") -> Value:
    """Return the value of UEX's text. A range counts as its upper end, and words have no number."""
    parts = MEASURE.fullmatch(SIZE.sub("", text))
    if not parts:
        return Value(text)
    ends = [end for end in (parts["first"], parts["last"]) if end]
    numbers = [read_number(end) for end in ends]
    figures = ["+" * end.startswith("+") + written(n) for end, n in zip(ends, numbers, strict=True)]
    unit = parts["unit"] or unit
    between = " to " if parts["between"] == "-" else " / "
    return Value(with_unit(between.join(figures), unit), max(numbers), unit)


def read_number(text: str) -> Decimal:
    """Return the number, whose comma marks thousands in "10,387" and a fraction in "0,125"."""
    is_grouped = re.fullmatch(GROUPED, text.lstrip("+-"))
    return Decimal(text.replace(",", "" if is_grouped else "."))


def written(number: Decimal | int) -> str:
    return f"{Decimal(number).normalize():,f}"


def with_unit(figure: str, unit: str) -> str:
    return figure + unit if unit in ("", "%", "°") else f"{figure} {unit}"
