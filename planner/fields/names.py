"""Fields for the names of places, ships, goods and facilities, which a page completes."""

import re
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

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
from planner.fields.base import TypedField

Span = tuple[int, int]  # Where a name starts and ends in the text of its field.
BETWEEN_COMMAS = re.compile(r"[^, ](?:[^,]*[^, ])?")


class Suggestion(NamedTuple):
    value: str  # What goes in the field.
    name: str
    detail: str = ""


class UnclearName(ValidationError):
    """This error keeps the rows that a name may mean, so that a page can offer them."""

    def __init__(self, cause: AmbiguousNameError | NoMatchError, span: Span) -> None:
        super().__init__(str(cause))
        self.typed, self.found, self.span = cause.typed, cause.found, span
        # A page shows this above the rows, in place of the message that lists them.
        self.question = (
            f"“{self.typed}” has {len(self.found):,} matches. Which one?"
            if isinstance(cause, AmbiguousNameError)
            else str(cause)
        )


def name_error(cause: ValueError, span: Span) -> ValidationError:
    """Return the form's error for a name that could not be read."""
    if isinstance(cause, AmbiguousNameError | NoMatchError) and cause.found:
        return UnclearName(cause, span)
    return ValidationError(str(cause))


class SuggestingField(TypedField):
    """This field takes a name, or several between commas, and suggests names as one is typed."""

    takes_several = False

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.widget.attrs |= {"data-suggests": True, "data-several": self.takes_several}

    def clean(self, value: Any) -> Any:
        found = super().clean(value)
        return found or () if self.takes_several else found

    def read(self, typed: str) -> Any:
        spans = [(0, len(typed))]
        if self.takes_several:
            spans = [name.span() for name in BETWEEN_COMMAS.finditer(typed)]
        found, faults = [], []
        for start, end in spans:
            try:
                found.append(self.find(typed[start:end]))
            except ValueError as error:
                faults.append(name_error(error, (start, end)))
        if faults:
            raise ValidationError(faults)
        return tuple(found) if self.takes_several else found[0]

    def find(self, name: str) -> Any:
        """Return what the name stands for, or raise a ValueError."""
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
        """Return the field's whole value with each match in place of the unclear name."""
        value, (start, end) = self.tidy(value), unclear.span
        return [
            each._replace(value=value[:start] + each.value + value[end:])
            for each in self.offering(unclear.found[:MOST_LISTED])
        ]

    def detail(self, row: Named) -> str:
        kind = str(KINDS[row.kind]._meta.verbose_name) if len(self.tables) > 1 else ""
        return ", ".join(filter(None, [kind, whereabouts(row), "" if row.is_live else "not live"]))


class PlaceField(NameField):
    """This field takes where someone is, so it refuses a whole star system."""

    def find(self, name: str) -> Any:
        place = super().find(name)
        if place.kind == "star_system":
            raise ValueError(f"{place.name} is a whole star system. Name a place in it.")
        return place


class NamesField(NameField):
    takes_several = True


class FacilitiesField(SuggestingField):
    takes_several = True

    def find(self, name: str) -> str:
        return facility_named(name)

    def suggestions(self, typed: str) -> list[Suggestion]:
        labels = map(facility_label, FACILITY_NAMES.meant_by(typed))
        return [Suggestion(label, label) for label in labels]
