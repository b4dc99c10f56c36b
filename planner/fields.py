"""Form fields that take amounts, choices and names as people type them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError

from catalog.models import Commodity
from catalog.queries.facilities import FACILITY_NAMES, facility_label, facility_named
from catalog.queries.kinds import KINDS, Named
from catalog.queries.names import (
    MOST_LISTED,
    AmbiguousNameError,
    NoMatchError,
    Tables,
    resolve,
    search,
    spellings_of,
    whereabouts,
)
from toolkit.matching import LONGEST_QUERY, squeezed

MULTIPLES = {
    **dict.fromkeys(["k", "thousand"], 10**3),
    **dict.fromkeys(["m", "mn", "mil", "mill", "mio", "million", "millions"], 10**6),
    **dict.fromkeys(["b", "bn", "bil", "billion", "billions"], 10**9),
}
SWITCHES = dict.fromkeys(["on", "true", "1", "yes"], True)
SWITCHES |= dict.fromkeys(["off", "false", "0", "no", ""], False)
# The ways to write a figure, each as its whole part and its fraction.
FIGURES = (
    re.compile(r"(?P<whole>[1-9]\d{0,2}([,' _])\d{3}(?:\2\d{3})*)(?:\.(?P<fraction>\d+))?"),
    re.compile(r"(?P<whole>[1-9]\d{0,2}([.' _])\d{3}(?:\2\d{3})*)(?:,(?P<fraction>\d+))?"),
    re.compile(r"(?P<whole>\d+|(?=.\d))(?:[.,](?P<fraction>\d+))?"),
)
# Such as 250.000 or 2000,000. Thousands that are marked well, as in 250,000, are read first.
THOUSANDS_OR_FRACTION = re.compile(r"[1-9]\d*\.\d{3}|[1-9]\d{3,},\d{3}|[1-9]\d*,\d{4,}")
HOURS = re.compile(r"(\d+(?:\.\d+)?) ?(?:h|hrs?|hours?|:) ?(?:(\d+) ?(?:m|mins?|minutes)?)?", re.I)
# A good and its SCU, as in "Gold=20", "gold 20" or "20 SCU of gold".
CARGO_LINES = (
    re.compile(r"(?P<good>.+?) ?= ?(?P<scu>[^=]+)"),
    re.compile(r"(?P<good>[^=]+?) (?P<scu>\d[\d,.]*(?: ?scu)?)", re.I),
    re.compile(r"(?P<scu>\d[\d,.]*(?: ?scu)?) (?:of )?(?P<good>[^=]+)", re.I),
)


class TypedField(forms.CharField):
    """Text that stands for something else. Left blank, it stands for the field's `initial`."""

    longest = LONGEST_QUERY

    def __init__(self, *, required: bool = False, hint: str = "", **options: Any) -> None:
        """A page shows the `hint` while the field is empty."""
        super().__init__(required=required, max_length=self.longest, **options)
        if hint:
            self.widget.attrs["placeholder"] = hint

    def clean(self, value: Any) -> Any:
        typed = " ".join(super().clean(value).split())
        return self.read(typed) if typed else self.initial

    def read(self, typed: str) -> Any:
        raise NotImplementedError


class AmountField(TypedField):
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
        parts = self.pattern.fullmatch(typed.lower().removeprefix("-").replace("\u2019", "'"))
        figure = parts and next(filter(None, (f.fullmatch(parts["figure"]) for f in FIGURES)), None)
        if not parts or not figure:
            raise ValidationError(f"“{typed}” is not a number such as 46, 250,000 or 1.5m.")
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
        amount *= MULTIPLES.get(parts["multiple"], 1)
        if typed.startswith("-") or not self.least <= amount <= self.most:
            raise ValidationError(f"This must be from {self.least:,} to {self.most:,}.")
        return amount


class MinutesField(AmountField):
    """It takes hours too, as in "2h" or "1:30". Here "90m" is no million."""

    def read(self, typed: str) -> Decimal:
        if parts := HOURS.fullmatch(typed):
            typed = f"{Decimal(parts[1]) * 60 + int(parts[2] or 0):.2f}"
        return super().read(re.sub(r"(?i)(?<=\d) ?(m|mins?|minutes)$", "", typed))


class Suggestion(NamedTuple):
    value: str  # What goes in the field.
    name: str
    detail: str = ""


class UnclearName(ValidationError):
    """This error keeps the rows that a name may mean, so that a page can offer them."""

    def __init__(self, cause: AmbiguousNameError | NoMatchError) -> None:
        super().__init__(str(cause))
        self.typed, self.found = cause.typed, cause.found
        # A page shows this above the rows, in place of the message that lists them.
        self.question = (
            f"“{self.typed}” has {len(self.found):,} matches. Which one?"
            if isinstance(cause, AmbiguousNameError)
            else str(cause)
        )


class SuggestingField(TypedField):
    """Takes a name, or several between commas. A page completes them as they are typed."""

    takes_several = False
    separator = re.compile(",")

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.widget.attrs |= {"data-suggests": True, "data-several": self.takes_several}

    def clean(self, value: Any) -> Any:
        found = super().clean(value)
        return found or () if self.takes_several else found

    def read(self, typed: str) -> Any:
        names = map(str.strip, self.separator.split(typed)) if self.takes_several else [typed]
        found, faults = [], list[ValidationError]()
        for name in filter(None, names):
            try:
                found.append(self.find(name))
            except (AmbiguousNameError, NoMatchError) as error:
                faults.append(UnclearName(error) if error.found else ValidationError(str(error)))
            except ValueError as error:
                faults.append(ValidationError(str(error)))
        if faults:
            raise ValidationError(faults)
        return tuple(found) if self.takes_several else found[0]

    def find(self, name: str) -> Any:
        """What the name stands for, or a ValueError."""
        raise NotImplementedError

    def suggestions(self, typed: str) -> list[Suggestion]:
        raise NotImplementedError


class NameField(SuggestingField):
    def __init__(self, tables: Tables, noun: str, **options: Any) -> None:
        super().__init__(**options)
        self.tables, self.noun = tables, noun

    def find(self, name: str) -> Any:
        return resolve(name, self.tables, self.noun)

    def suggestions(self, typed: str) -> list[Suggestion]:
        return self.offering([hit.row for hit in search(typed, self.tables)[:MOST_LISTED]])

    def offering(self, rows: list[Named]) -> list[Suggestion]:
        spellings = spellings_of(rows, self.tables)
        return [Suggestion(spellings[row], row.name, self.detail(row)) for row in rows]

    def choices_for(self, unclear: UnclearName, value: str) -> list[Suggestion]:
        """The field's whole value, with each match in place of the name that was unclear."""
        name = rf"(?:^|,) ?(?:\d[\d,.]*(?: ?scu)? (?:of )?)??({re.escape(unclear.typed)})"
        value = " ".join(value.split())
        spot = re.search(rf"(?i){name}(?= ?(?:$|[,=\d]))", value)
        start, end = spot.span(1) if spot else (0, len(value))
        return [
            each._replace(value=value[:start] + each.value + value[end:])
            for each in self.offering(unclear.found[:MOST_LISTED])
        ]

    def detail(self, row: Named) -> str:
        kind = str(KINDS[row.kind]._meta.verbose_name) if len(self.tables) > 1 else ""
        return ", ".join(filter(None, [kind, whereabouts(row), "" if row.is_live else "not live"]))


class PlaceField(NameField):
    """Where someone is, which a whole star system does not say."""

    def find(self, name: str) -> Any:
        place = super().find(name)
        if place.kind == "star_system":
            raise ValueError(f"{place.name} is a whole star system. Name a place in it.")
        return place


class NamesField(NameField):
    takes_several = True


class CargoField(NamesField):
    """Goods with their SCU, as in "Gold=20, Iron=1,200". It gives pairs, one for each good."""

    MOST_GOODS = 20
    longest = 1_000
    separator = re.compile(r",(?!\d{3}\b)")

    def __init__(self, *, most: int, **options: Any) -> None:
        super().__init__([Commodity], "commodity", hint="Such as Gold=20, Iron=8", **options)
        self.amount = AmountField(least=1, most=most, units=["scu"], required=True)

    def read(self, typed: str) -> tuple[tuple[Named, int], ...]:
        goods: dict[int, Named] = {}
        totals: Counter[int] = Counter()
        for good, scu in super().read(typed):
            goods[good.uex_id] = good
            totals[good.uex_id] += scu
        if not 1 <= len(goods) <= self.MOST_GOODS:
            raise ValidationError(f"Give from 1 to {self.MOST_GOODS} goods.")
        return tuple((good, totals[uex_id]) for uex_id, good in goods.items())

    def find(self, name: str) -> tuple[Named, int]:
        parts = next(filter(None, (line.fullmatch(name) for line in CARGO_LINES)), None)
        if not parts:
            raise ValueError(f"“{name}” is not a good and its SCU, such as Gold=20.")
        try:
            return super().find(parts["good"]), int(self.amount.clean(parts["scu"]))
        except ValidationError as error:
            raise ValueError(f"In “{name}”: {error.messages[0]}") from None

    def suggestions(self, typed: str) -> list[Suggestion]:
        found = [] if "=" in typed else super().suggestions(typed)
        return [each._replace(value=f"{each.value}=") for each in found]


class FacilitiesField(SuggestingField):
    takes_several = True

    def find(self, name: str) -> str:
        return facility_named(name)

    def suggestions(self, typed: str) -> list[Suggestion]:
        labels = map(facility_label, FACILITY_NAMES.meant_by(typed))
        return [Suggestion(label, label) for label in labels]


class ChoiceField(TypedField):
    def __init__(self, choices: dict[str, str], **options: Any) -> None:
        super().__init__(widget=forms.Select(choices=choices.items()), **options)
        self.by_spelling = {squeezed(choice): choice for choice in choices if choice}

    def read(self, typed: str) -> str:
        if choice := self.by_spelling.get(squeezed(typed)):
            return choice
        raise ValidationError(f"“{typed}” is not one of {', '.join(self.by_spelling.values())}.")

    def prepare_value(self, value: Any) -> Any:
        """So that a page shows the choice, however its address spelt it."""
        return self.by_spelling.get(squeezed(str(value)), value)


class Switch(forms.CheckboxInput):
    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        """Django would take "0" and "no" for on. What is neither, the field refuses."""
        typed = str(data.get(name) or "").strip().lower()
        return SWITCHES.get(typed, typed)


class SwitchField(forms.BooleanField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=Switch, **options)

    def to_python(self, value: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError(f"“{value}” is not true or false.")
        return value
