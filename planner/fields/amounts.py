"""The field for a number."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError

from planner.fields.base import TypedField

MULTIPLES = {
    **dict.fromkeys(["k", "thousand"], 10**3),
    **dict.fromkeys(["m", "mn", "mil", "mill", "mio", "million", "millions"], 10**6),
    **dict.fromkeys(["b", "bn", "bil", "billion", "billions"], 10**9),
}
# The ways to write a figure, each as its whole part and its fraction.
FIGURES = (
    re.compile(r"(?P<whole>[1-9]\d{0,2}([,' _])\d{3}(?:\2\d{3})*)(?:\.(?P<fraction>\d+))?"),
    re.compile(r"(?P<whole>[1-9]\d{0,2}([.' _])\d{3}(?:\2\d{3})*)(?:,(?P<fraction>\d+))?"),
    re.compile(r"(?P<whole>\d+|(?=.\d))(?:[.,](?P<fraction>\d+))?"),
)
# Such as 250.000 or 2000,000. Thousands that are marked well, as in 250,000, are read first.
THOUSANDS_OR_FRACTION = re.compile(r"[1-9]\d*\.\d{3}|[1-9]\d{3,},\d{3}|[1-9]\d*,\d{4,}")


class AmountField(TypedField):
    """This field takes a number such as "250,000" or "1.5m", which one of `units` may follow."""

    expected = "a number such as 46, 250,000 or 1.5m"

    def __init__(
        self, *, most: int, least: Decimal | int = 0, units: Iterable[str] = (), **options: Any
    ) -> None:
        super().__init__(**options)
        self.least, self.most = least, most
        self.pattern = re.compile(
            rf"(?P<figure>[\d.,][\d.,' _]*?) ?(?P<multiple>{'|'.join(MULTIPLES)})?"
            rf" ?(?:{'|'.join(units)})?",
            re.ASCII,
        )
        self.widget.attrs = {"size": 10, "placeholder": self.initial or False} | self.widget.attrs

    def read(self, typed: str) -> Decimal:
        amount = self.number_in(typed.lower().removeprefix("-"), typed)
        if typed.startswith("-") or not self.least <= amount <= self.most:
            raise ValidationError(f"This must be from {self.least:,} to {self.most:,}.")
        return amount

    def unreadable(self, typed: str) -> ValidationError:
        return ValidationError(f"“{typed}” is not {self.expected}.")

    def number_in(self, text: str, typed: str) -> Decimal:
        """Return the number that `text` is. Errors quote `typed`, of which it is a part."""
        parts = self.pattern.fullmatch(text.replace("\u2019", "'"))
        figure = parts and next(filter(None, (f.fullmatch(parts["figure"]) for f in FIGURES)), None)
        if not parts or not figure:
            raise self.unreadable(typed)
        if THOUSANDS_OR_FRACTION.fullmatch(figure[0]):
            before, after = re.split("[.,]", figure[0])
            shortest = f"{before}.{after}".rstrip("0").rstrip(".")
            if THOUSANDS_OR_FRACTION.fullmatch(shortest):
                shortest += "0"
            multiple = parts["multiple"] or ""
            raise ValidationError(
                f"In “{typed}” the mark could be for thousands or for a fraction. Write "
                f"{int(before + after):,}{multiple} or {shortest}{multiple}."
            )
        whole = re.sub(r"\D", "", figure["whole"])
        amount = Decimal(f"0{whole}.{figure['fraction'] or 0}")
        return amount * MULTIPLES.get(parts["multiple"], 1)
