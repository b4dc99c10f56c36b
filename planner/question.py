"""What every question shares: how it is asked and answered, and a few common fields."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, ClassVar, Self

from django import forms
from django.db.models import Model
from typing_extensions import TypedDict

from catalog.queries.kinds import LOCATIONS
from catalog.queries.market_status import MarketStatus, market_status
from planner.fields import AmountField, CargoField, NameField, PlaceField
from planner.reservations import Asker
from planner.wording import duration, figure
from toolkit import costly

MOST_ANSWERS = 1_000

location_field = partial(NameField, LOCATIONS.values(), "place or terminal")
place_field = partial(PlaceField, LOCATIONS.values(), "place or terminal")
top_field = partial(
    AmountField,
    least=1,
    most=MOST_ANSWERS,
    initial=10,
    label="Results",
    help_text="How many results to list.",
)


class Answer(TypedDict):
    """The keys of every answer."""

    note: str | None
    market_status: MarketStatus


def answer_with(*notes: str | None) -> Answer:
    return {"note": " ".join(filter(None, notes)) or None, "market_status": market_status()}


class Question(forms.Form):
    """A form whose fields are a question's parameters. Its interfaces are made from it."""

    name: ClassVar[str]  # In its addresses, and of its template.
    title: ClassVar[str]
    purpose: ClassVar[str]
    icon: ClassVar[str]
    answer_type: ClassVar[Any]  # A TypedDict that extends Answer, which `--json` and the API send.
    results: ClassVar[str | None] = None  # The answer's key that is empty if nothing was found.
    is_costly: ClassVar[bool] = False  # Whether a server works it out apart from other requests.
    positional: ClassVar[tuple[str, ...]] = ()  # The fields that a command takes with no name.
    usual: ClassVar[int | None] = None  # How many fields a page shows before its "More options".
    needs: ClassVar[tuple[type[Model], ...]]  # The tables that whoever asks must be able to view.

    asker: Asker = None
    spelling: Callable[[str], str] | None = None  # Of a parameter in messages. None uses its label.

    # "from" is a keyword, so its field is declared under another name.
    TYPED_AS: ClassVar = {"origin": "from", "destination": "to"}

    @classmethod
    def asked(cls, given: Mapping[str, Any], asker: Asker = None) -> Self:
        """Return the question with these values, which are given by their typed names.

        Where one is repeated the last counts, or all of them if the field takes several.
        """
        data = dict(given)
        for name, values in given.items():
            if isinstance(values, list):
                field = cls.base_fields.get(name)
                takes_several = getattr(field, "takes_several", False)
                data[name] = ",".join(values if takes_several else values[-1:])
        question = cls(data)
        question.asker = asker
        return question

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the question as it was typed, since its cleaned values belong to this process."""
        return type(self).asked, (dict(self.data), self.asker)

    def add_prefix(self, field_name: str) -> str:
        return self.TYPED_AS.get(field_name, field_name)

    def option(self, name: str) -> str:
        """Return a field's name as the asker knows it, for a message about another field."""
        return self.spelling(self[name].html_name) if self.spelling else f"“{self[name].label}”"

    def usual_fields(self) -> list[forms.BoundField]:
        return list(self)[: self.usual]

    def other_fields(self) -> list[forms.BoundField]:
        return list(self)[len(self.usual_fields()) :]

    def uses_other_fields(self) -> bool:
        return any(is_given(field) or field.errors for field in self.other_fields())

    def in_brief(self) -> str:
        """Return a valid question in one line, with each name as it was understood."""
        return " · ".join(
            field_in_brief(each, self.cleaned_data[each.name]) for each in self if is_given(each)
        )

    def faults(self) -> list[tuple[str, str]]:
        """Return each parameter that is unknown or cannot be used, with the reason."""
        known = [field.html_name for field in self]
        unknown = f"Unknown parameter. This takes: {', '.join(known)}."
        faults = [(name, unknown) for name in self.data if name not in known]
        return faults + [
            (each.html_name, e.messages[0]) for each in self for e in each.errors.as_data()
        ]

    def tables(self) -> list[type[Model]]:
        """Return `needs`, and any more tables that this question's answer would show."""
        return list(self.needs)

    def answer(self) -> Any:
        """Return the answer of a form with no faults, or raise `costly.TooBusy`."""
        if self.is_costly:
            return costly.run(work_out_if_valid, self)
        return self.work_out()

    def work_out(self) -> Any:
        """Return the answer, working it out in this process."""
        raise NotImplementedError

    def lines(self, answer: Any) -> Iterator[str]:
        """Yield the answer as a terminal shows it, less its note."""
        raise NotImplementedError


def is_given(field: forms.BoundField) -> bool:
    return str(field.data or "").strip() not in ("", str(field.initial))


def field_in_brief(field: forms.BoundField, value: Any) -> str:
    label = str(field.label).lower()
    if isinstance(field.field, forms.BooleanField):
        return label
    if field.name == "minutes":
        return duration(float(value))
    if field.name == "rank" and isinstance(select := field.field.widget, forms.Select):
        return f"{label} {dict(select.choices)[value]}".lower()
    if isinstance(field.field, CargoField):
        return ", ".join(f"{figure(line.scu)} {line.good.name}" for line in value)
    names = [
        getattr(each, "name", "")
        for each in (value if isinstance(value, tuple | list) else [value])
    ]
    text = ", ".join(names) if all(names) else str(field.data)
    if field.name == "scu":
        return f"{figure(value)} SCU"
    return text if field.name in ("at", "ship", "budget") else f"{label} {text}"


def work_out_if_valid(question: Question) -> Any:
    """Return a question's answer. One that came from another process is first validated again."""
    if not question.is_valid():  # A sync has just taken away something that it names.
        raise costly.TooBusy
    return question.work_out()
