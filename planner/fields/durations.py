"""The field for a span of time, which reads the same words whatever its own unit is."""

import re
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

from planner.fields.amounts import AmountField


class Unit(NamedTuple):
    name: str
    seconds: int
    abbreviations: str


SECONDS = Unit("seconds", 1, "s sec secs")
MINUTES = Unit("minutes", 60, "m mn min mins")
HOURS = Unit("hours", 3_600, "h hr hrs")
DAYS = Unit("days", 86_400, "d")
WEEKS = Unit("weeks", 7 * DAYS.seconds, "w wk wks")
MONTHS = Unit("months", 30 * DAYS.seconds, "mo mos")
YEARS = Unit("years", 365 * DAYS.seconds, "y yr yrs")
UNITS = {
    word: unit
    for unit in (SECONDS, MINUTES, HOURS, DAYS, WEEKS, MONTHS, YEARS)
    for word in (unit.name, unit.name.removesuffix("s"), *unit.abbreviations.split())
}
# The unit of a last figure that has none, as in "1h30" or "4m30".
NEXT_SMALLER = {MINUTES: SECONDS, HOURS: MINUTES, DAYS: HOURS, WEEKS: DAYS}
WORD = re.compile(r" ?([a-z]+)(?:\.$|[.,]? (?:and )?|,|)")  # With whatever parts it from a figure.
CLOCK = re.compile(r"\d+(?::[0-5]\d){1,2}")


class DurationField(AmountField):
    """This field takes a time such as "90", "2h", "4m30" or "1:30", and gives it in its `unit`."""

    def __init__(
        self, unit: Unit, examples: str, *, before_colon: Unit | None = None, **options: Any
    ) -> None:
        """Make the field. `before_colon` is the unit of the 1 in "1:30", if that is clear."""
        super().__init__(**options)
        self.unit, self.before_colon = unit, before_colon
        self.expected = f"a time such as {examples}"

    def read(self, typed: str) -> Decimal:
        text = typed.lower().removeprefix("-")
        parts = self.clock_parts(text, typed) if ":" in text else self.worded_parts(text, typed)
        seconds = sum(self.number_in(figure, typed) * unit.seconds for figure, unit in parts)
        amount = Decimal(seconds) / self.unit.seconds
        if typed.startswith("-") or not self.least <= amount <= self.most:
            limits = f"This must be from {self.least:,} to {self.most:,} {self.unit.name}."
            reading = f" “{typed}” is read as {' and '.join(unit.name for _, unit in parts)}."
            raise ValidationError(limits + reading * (":" in text))
        return amount

    def clock_parts(self, text: str, typed: str) -> list[tuple[str, Unit]]:
        """Return the figures of "1:30", "1:30 min" or "1:30:00", each with its unit."""
        clock, *words = filter(None, WORD.split(text))
        if not CLOCK.fullmatch(clock) or (words and " ".join(words) not in UNITS):
            raise self.unreadable(typed)
        figures = clock.split(":")
        first = HOURS if len(figures) == 3 else UNITS[words[0]] if words else self.before_colon
        if first not in (HOURS, MINUTES):
            large, small = figures
            raise ValidationError(
                f"“{typed}” could be hours and minutes, or minutes and seconds. "
                f"Write {large}h{small} or {large}m{small}s."
            )
        units = [HOURS, MINUTES, SECONDS] if first == HOURS else [MINUTES, SECONDS]
        return list(zip(figures, units, strict=False))

    def worded_parts(self, text: str, typed: str) -> list[tuple[str, Unit]]:
        """Return the figures of "90", "1h30" or "1 hour and 30 minutes", each with its unit."""
        pieces = WORD.split(text)
        figures, words = pieces[::2], pieces[1::2]
        if UNITS.keys().isdisjoint(words):
            return [(text, self.unit)]
        if not UNITS.keys() >= set(words):
            raise self.unreadable(typed)
        if self.unit == DAYS and words == ["m"] and figures[0]:
            raise ValidationError(
                f"In “{typed}” the m could be minutes or months. "
                f"Write {figures[0]} min or {figures[0]} mo."
            )
        units = [UNITS[word] for word in words]
        if figures[-1] and units[-1] in NEXT_SMALLER:
            units.append(NEXT_SMALLER[units[-1]])
        elif figures[-1]:
            raise self.unreadable(typed)
        if any(larger.seconds <= smaller.seconds for larger, smaller in pairwise(units)):
            raise self.unreadable(typed)
        return list(zip(figures, units, strict=False))


# The time that a player has for a whole trip.
play_time_field = partial(DurationField, MINUTES, "90, 1.5h or 1:30", before_colon=HOURS, least=1)
