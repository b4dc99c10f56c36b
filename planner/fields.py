"""Form fields that take amounts, choices and names as people type them."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from toolkit.matching import LONGEST_QUERY, words_of

MULTIPLES = {"k": 10**3, "m": 10**6, "mil": 10**6, "million": 10**6, "b": 10**9, "bn": 10**9}
AMOUNT = re.compile(
    rf"(?P<figure>[\d.,][\d.,' _]*?) ?(?P<multiple>{'|'.join(MULTIPLES)})? ?(?P<unit>[a-z]*)",
    re.ASCII,
)
# The ways to write a figure, each as its whole part and its fraction.
FIGURES = (
    re.compile(r"(?P<whole>[1-9]\d{0,2}([,' _])\d{3}(?:\2\d{3})*)(?:\.(?P<fraction>\d+))?"),
    re.compile(r"(?P<whole>[1-9]\d{0,2}([.' _])\d{3}(?:\2\d{3})*)(?:,(?P<fraction>\d+))?"),
    re.compile(r"(?P<whole>\d+|(?=.\d))(?:[.,](?P<fraction>\d+))?"),
)
THOUSANDS_OR_FRACTION = re.compile(r"[1-9]\d{0,2}\.\d{3}")


class TextField(forms.CharField):
    """Text that stands for something else. Left blank, it stands for the field's `initial`."""

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, max_length=LONGEST_QUERY, **options)

    def clean(self, value: Any) -> Any:
        typed = " ".join(super().clean(value).split())
        return self.read(typed) if typed else self.initial

    def read(self, typed: str) -> Any:
        raise NotImplementedError


class AmountField(TextField):
    def __init__(
        self, *, most: int, least: Decimal | int = 0, units: Iterable[str] = (), **options: Any
    ) -> None:
        super().__init__(**options)
        self.least, self.most, self.units = least, most, {"", *units}
        self.widget.attrs |= {"size": 10, "placeholder": self.initial or False}

    def read(self, typed: str) -> Decimal:
        parts = AMOUNT.fullmatch(typed.lower().removeprefix("-").replace("\u2019", "'"))
        figure = parts and next(filter(None, (f.fullmatch(parts["figure"]) for f in FIGURES)), None)
        if not parts or not figure or parts["unit"] not in self.units:
            raise ValidationError(f"“{typed}” is not a number such as 46, 250,000 or 1.5m.")
        if THOUSANDS_OR_FRACTION.fullmatch(figure[0]):
            raise ValidationError(
                f"In “{typed}” the dot could mark thousands or a fraction. Write "
                f"{typed.replace('.', ',')} or {typed.replace(figure[0], figure[0] + '0')}."
            )
        whole = re.sub(r"\D", "", figure["whole"])
        amount = Decimal(f"0{whole}.{figure['fraction'] or 0}")
        amount *= MULTIPLES.get(parts["multiple"], 1)
        if typed.startswith("-") or not self.least <= amount <= self.most:
            raise ValidationError(f"This must be from {self.least:,} to {self.most:,}.")
        return amount


class NameField(TextField):
    """`suggests` is the kind of name that the admin's pages complete it with."""

    def __init__(self, find: Callable[[str], Any], *, suggests: str, **options: Any) -> None:
        super().__init__(**options)
        self.find = find
        self.widget.attrs["data-suggests"] = suggests

    def read(self, typed: str) -> Any:
        return self.find(typed)


class NamesField(NameField):
    """Several, between commas."""

    def __init__(self, find: Callable[[str], Any], **options: Any) -> None:
        super().__init__(find, initial=(), **options)
        self.widget.attrs["data-several"] = True

    def read(self, typed: str) -> tuple[Any, ...]:
        return tuple(self.find(name.strip()) for name in typed.split(",") if name.strip())


def one_of(choices: Iterable[str]) -> Callable[[str], str]:
    """Finds a choice in any case and spacing, with or without a leading `has_`."""
    by_spelling = {"".join(words_of(choice.removeprefix("has_"))): choice for choice in choices}

    def find(typed: str) -> str:
        if choice := by_spelling.get("".join(words_of(typed)).removeprefix("has")):
            return choice
        listed = ", ".join(choice.removeprefix("has_") for choice in by_spelling.values())
        raise ValidationError(f"“{typed}” is not one of {listed}.")

    return find


class ChoiceField(TextField):
    def __init__(self, choices: dict[str, str], **options: Any) -> None:
        super().__init__(widget=forms.Select(choices=choices.items()), **options)
        self.find = one_of(filter(None, choices))

    def read(self, typed: str) -> str:
        return self.find(typed)

    def prepare_value(self, value: Any) -> Any:
        """So that a page shows the choice, however its address spelt it."""
        with suppress(ValidationError):
            return self.find(str(value))
        return value


class Switch(forms.CheckboxInput):
    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> bool:
        """Django would take "0" and "no" for on."""
        return str(data.get(name)).lower() in ("on", "true", "1", "yes")


class SwitchField(forms.BooleanField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=Switch, **options)
