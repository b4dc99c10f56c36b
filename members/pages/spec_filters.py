"""The form that filters and sorts a sheet of items or ships. Its fields follow from the sheet."""

from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any, cast

from django import forms
from django.http import QueryDict

from catalog.pages.forms import ANY, LongSelect, search_box
from catalog.queries.spec_values import Value
from catalog.queries.specs import MAKER, Entry, Spec, SpecSheet
from planner.fields import AmountField
from toolkit.matching import NameIndex

LARGEST_LIMIT = 10**15
USUAL_FILTERS = ("size", "role", "price")
NUMERIC_ORDERS = ("lowest first", "highest first")

choice_field = partial(forms.ChoiceField, required=False, widget=LongSelect)


@dataclass(frozen=True)
class Filter:
    spec: Spec
    fields: list[forms.BoundField]  # One choice, or the two ends of a range.

    @property
    def label(self) -> str:
        unit = getattr(self.fields[0].field, "unit", "")
        return f"{self.spec.label} ({unit})" if unit else self.spec.label


class LimitField(AmountField):
    """This field takes one end of a range, which may be below zero and may have its unit."""

    def __init__(self, spec: Spec, end: str, unit: str) -> None:
        super().__init__(most=LARGEST_LIMIT, hint=end, label=f"{spec.label}, {end}")
        self.widget.attrs["aria-label"] = self.label
        self.unit = unit

    def read(self, typed: str) -> Decimal:
        figure = typed.lower().removesuffix(self.unit.lower()).strip() or typed
        amount = super().read(figure[1:] if figure[0] in "+-" else figure)
        return -amount if figure[0] == "-" else amount


class SpecFilters(forms.Form):
    """This form reads the query string. A field in error says so, and filters nothing."""

    q = search_box("Name or maker")
    sort = choice_field(label="Sort by")

    def __init__(self, query: QueryDict, sheet: SpecSheet) -> None:
        super().__init__(query, label_suffix="")
        self.sheet, orders = sheet, [("", "Name")]
        self.filters: list[Filter] = []
        for spec in sheet.specs:
            fields = fields_for(spec, sheet)
            self.fields |= fields
            self.filters.append(Filter(spec, [self[name] for name in fields]))
            up, down = NUMERIC_ORDERS if sheet.is_numeric(spec) else ("A to Z", "Z to A")
            orders += [(spec.key, f"{spec.label}, {up}"), (f"-{spec.key}", f"{spec.label}, {down}")]
        cast(forms.ChoiceField, self.fields["sort"]).choices = orders
        self.is_valid()

    def usual_filters(self) -> list[Filter]:
        return [each for each in self.filters if each.spec.key in USUAL_FILTERS]

    def other_filters(self) -> list[Filter]:
        return [each for each in self.filters if each.spec.key not in USUAL_FILTERS]

    def uses_other_filters(self) -> bool:
        return any(field.data for each in self.other_filters() for field in each.fields)

    def conditions_on(self, spec: Spec) -> tuple[str | None, Decimal | None, Decimal | None]:
        """Return the choice, the least and the most that are asked of a specification."""
        given, key = self.cleaned_data, spec.key
        return given.get(key) or None, given.get(f"min-{key}"), given.get(f"max-{key}")

    @property
    def filtered_by(self) -> list[Spec]:
        return [spec for spec in self.sheet.specs if self.conditions_on(spec) != (None, None, None)]

    @property
    def sorted_by(self) -> Spec | None:
        key = self.cleaned_data.get("sort", "").removeprefix("-")
        return next((spec for spec in self.sheet.specs if spec.key == key), None)

    def entries(self) -> list[Entry]:
        """Return the entries that pass every filter, in order. An unknown value passes none."""
        entries = self.sheet.entries
        if typed := self.cleaned_data.get("q"):
            meant = set(NameIndex((each, [with_maker(each)]) for each in entries).meant_by(typed))
            entries = [each for each in entries if each in meant]
        for spec in self.filtered_by:
            asked = self.conditions_on(spec)
            entries = [each for each in entries if passes(each.values.get(spec.key), *asked)]
        if not (order := self.sorted_by):
            return entries
        is_descending = self.cleaned_data["sort"] != order.key
        return in_order(entries, order, self.sheet.is_numeric(order), is_descending)


def in_order(entries: list[Entry], spec: Spec, by_number: bool, is_descending: bool) -> list[Entry]:
    """Return the entries by their value, with those that have none last in either direction."""
    ranks: dict[Entry, Any] = {}
    for entry in entries:
        value = entry.values.get(spec.key)
        if value and not (by_number and value.number is None):
            ranks[entry] = value.number if by_number else value.text.casefold()
    ranked = sorted(ranks, key=ranks.__getitem__, reverse=is_descending)
    return ranked + [entry for entry in entries if entry not in ranks]


def fields_for(spec: Spec, sheet: SpecSheet) -> dict[str, forms.Field]:
    """Return the fields that filter by a specification, by their names in an address."""
    values = sheet.values_of(spec)
    if spec.is_choice or not sheet.is_numeric(spec):
        choices = ANY + [(text, text) for text in choices_among(values)]
        return {spec.key: choice_field(label=spec.label, choices=choices)}
    unit = next((value.unit for value in values if value.unit), "")
    return {f"{end}-{spec.key}": LimitField(spec, end, unit) for end in ("min", "max")}


def choices_among(values: list[Value]) -> list[str]:
    """Return each different choice, by its number if it has one and otherwise by the alphabet."""
    numbers = {value.text: value.number or 0 for value in values if not value.parts}
    choices = {choice for value in values for choice in value.choices}
    return sorted(
        choices, key=lambda c: (numbers.get(c, int(c) if c.isdecimal() else 0), c.casefold())
    )


def with_maker(entry: Entry) -> str:
    maker = entry.values.get(MAKER.key)
    return f"{maker.text} {entry.good.name}" if maker else entry.good.name


def passes(
    value: Value | None,
    choice: str | None,
    least: Decimal | None = None,
    most: Decimal | None = None,
) -> bool:
    if value is None or choice is not None:
        return value is not None and choice in value.choices
    number = value.number
    return not (
        number is None
        or (least is not None and number < least)
        or (most is not None and number > most)
    )
