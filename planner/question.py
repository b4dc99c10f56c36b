"""What every question shares: how it is asked, and the fields that several have."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, ClassVar, Self

from django import forms
from django.db.models import Model

from catalog.models import StarSystem
from catalog.queries.kinds import LOCATIONS
from planner.fields import AmountField, NameField, NamesField

MOST_ANSWERS = 1_000

location_field = partial(NameField, LOCATIONS.values(), "place or terminal")
top_field = partial(
    AmountField, least=1, most=MOST_ANSWERS, initial=10, label="Show", help_text="how many to list"
)
avoid_field = partial(
    NamesField, [StarSystem], "star system", help_text="star systems to stay out of, between commas"
)
max_age_field = partial(
    AmountField,
    most=1_000_000,
    units=["d", "day", "days"],
    label="Max age (days)",
    help_text="leave out prices this many days older than the newest "
    "(default: 15, or 60 for items and ships)",
)


class Question(forms.Form):
    """Its fields are its parameters, and their defaults and limits."""

    name: ClassVar[str]  # In its addresses, and of its template.
    title: ClassVar[str]
    purpose: ClassVar[str]
    icon: ClassVar[str]
    answer_type: ClassVar[Any]  # A TypedDict with a `note`, which `--json` and the API send.
    positional: ClassVar[tuple[str, ...]] = ()  # On the command line.
    needs: ClassVar[tuple[type[Model], ...]]  # The tables that whoever asks must be able to view.

    # "from" is a keyword, so its field is declared under another name.
    TYPED_AS: ClassVar = {"origin": "from", "destination": "to"}

    @classmethod
    def asked(cls, given: Mapping[str, Any]) -> Self:
        """From values by their typed names. Where one is repeated, the last counts, or all of
        them if it takes several."""
        data = dict(given)
        for name, values in given.items():
            if isinstance(values, list):
                field = cls.base_fields.get(name)
                takes_several = getattr(field, "takes_several", False)
                data[name] = ",".join(values if takes_several else values[-1:])
        return cls(data)

    def add_prefix(self, field_name: str) -> str:
        return self.TYPED_AS.get(field_name, field_name)

    def faults(self) -> list[tuple[str, str]]:
        """Every parameter that is unknown or cannot be used, each with a message."""
        known = [field.html_name for field in self]
        unknown = f"Unknown parameter. This takes: {', '.join(known)}."
        faults = [(name, unknown) for name in self.data if name not in known]
        return faults + [(field.html_name, str(error)) for field in self for error in field.errors]

    def tables(self) -> list[type[Model]]:
        """`needs`, and any more that this question's answer would show."""
        return list(self.needs)

    def answer(self) -> Any:
        """For a form with no faults."""
        raise NotImplementedError

    def lines(self, answer: Any) -> Iterator[str]:
        """The answer as a terminal shows it, less its note."""
        raise NotImplementedError
