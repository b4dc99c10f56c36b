"""What every question shares: how it is asked, and the fields that several have."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, Self

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model

from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import LOCATIONS
from planner.fields import AmountField, NameField, PlaceField, SwitchField
from planner.reservations import Asker, Reservations, reservations_binding
from planner.travel import Navigator

MOST_ANSWERS = 1_000

location_field = partial(NameField, LOCATIONS.values(), "place or terminal")
place_field = partial(PlaceField, LOCATIONS.values(), "place or terminal")
top_field = partial(
    AmountField, least=1, most=MOST_ANSWERS, initial=10, label="Show", help_text="how many to list"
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
    usual: ClassVar[int | None] = None  # How many fields a page shows before its "More options".
    needs: ClassVar[tuple[type[Model], ...]]  # The tables that whoever asks must be able to view.

    asker: Asker = None

    # "from" is a keyword, so its field is declared under another name.
    TYPED_AS: ClassVar = {"origin": "from", "destination": "to"}

    @classmethod
    def asked(cls, given: Mapping[str, Any], asker: Asker = None) -> Self:
        """From values by their typed names. Where one is repeated, the last counts, or all of
        them if it takes several."""
        data = dict(given)
        for name, values in given.items():
            if isinstance(values, list):
                field = cls.base_fields.get(name)
                takes_several = getattr(field, "takes_several", False)
                data[name] = ",".join(values if takes_several else values[-1:])
        question = cls(data)
        question.asker = asker
        return question

    @cached_property
    def reserved(self) -> Reservations:
        return reservations_binding(self.asker)

    def add_prefix(self, field_name: str) -> str:
        return self.TYPED_AS.get(field_name, field_name)

    def usual_fields(self) -> list[forms.BoundField]:
        return list(self)[: self.usual]

    def other_fields(self) -> list[forms.BoundField]:
        return list(self)[len(self.usual_fields()) :]

    def uses_other_fields(self) -> bool:
        typed = ((field.data, field.initial) for field in self.other_fields())
        return any(value and value != str(initial) for value, initial in typed)

    def errors_by_name(self) -> list[tuple[str, ValidationError]]:
        """Every parameter that is unknown or cannot be used."""
        known = [field.html_name for field in self]
        unknown = ValidationError(f"Unknown parameter. This takes: {', '.join(known)}.")
        errors = [(name, unknown) for name in self.data if name not in known]
        return errors + [(each.html_name, e) for each in self for e in each.errors.as_data()]

    def faults(self) -> list[tuple[str, str]]:
        return [(name, error.messages[0]) for name, error in self.errors_by_name()]

    def tables(self) -> list[type[Model]]:
        """`needs`, and any more that this question's answer would show."""
        return list(self.needs)

    def answer(self) -> Any:
        """For a form with no faults."""
        raise NotImplementedError

    def lines(self, answer: Any) -> Iterator[str]:
        """The answer as a terminal shows it, less its note."""
        raise NotImplementedError


class StopRule(NamedTuple):
    reason: str  # Ends "a stop that is ...".
    allows: Callable[[LocationNode], bool]


ONLY = {
    "stations_only": "stations",
    "auto_load_only": "auto-load",
    "monitored_only": "monitored space",
}


class StopsQuestion(Question):
    """One that chooses where to stop. Its `avoid` takes any location."""

    stations_only = SwitchField(help_text="stop only at space stations")
    auto_load_only = SwitchField(label="Auto-load only", help_text="stop only where it is offered")
    monitored_only = SwitchField(help_text="stop only in monitored space")

    @cached_property
    def navigator(self) -> Navigator:
        return Navigator(
            [each for each in self.cleaned_data["avoid"] if each.kind == "star_system"]
        )

    @property
    def only(self) -> list[str]:
        return [label for name, label in ONLY.items() if self.cleaned_data[name]]

    @cached_property
    def avoided_stops(self) -> set[LocationNode]:
        places = [each for each in self.cleaned_data["avoid"] if isinstance(each, LocationNode)]
        within = {node for place in places for node in place.walk()}
        return within.union(*map(atlas().terminals_in, places))

    @cached_property
    def stop_rules(self) -> list[StopRule]:
        given, rules = self.cleaned_data, []
        if avoided := self.avoided_stops:
            rules.append(StopRule("avoided", lambda node: node not in avoided))
        if given["stations_only"]:
            rules.append(StopRule("not at a space station", is_at_station))
        if given["auto_load_only"]:
            rules.append(StopRule("without auto-load", has_auto_load))
        if given["monitored_only"]:
            rules.append(StopRule("outside monitored space", lambda node: node.is_monitored))
        return rules


def is_at_station(node: LocationNode) -> bool:
    return node.place_kind == "space_station"


def has_auto_load(node: LocationNode) -> bool:
    """A place has it if any of its live terminals does."""
    return any(each.is_auto_load and each.is_live for each in node.walk())
