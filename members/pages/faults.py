"""A form's errors as members/faults.html shows them, with links that settle an unclear name."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlencode

from django.forms import Form
from django.http import QueryDict

from planner.fields import NameField, Suggestion, UnclearName


class Fault(NamedTuple):
    name: str
    label: str
    message: str
    choices: list[tuple[str, Suggestion]]  # What an unclear name may mean, each with its address.


def faults_in(form: Form, query: QueryDict, anchor: str = "") -> Iterator[Fault]:
    """Yield the form's errors. A choice links to `query` with one name replaced."""
    for text in form.non_field_errors():
        yield Fault("form", "", str(text), [])
    for bound in form:
        for error in bound.errors.as_data():
            message, choices = error.messages[0], []
            if isinstance(error, UnclearName) and isinstance(bound.field, NameField):
                message = error.question
                for choice in bound.field.choices_for(error, bound.data):
                    settled = query.copy()
                    settled[bound.html_name] = choice.value
                    choices.append((f"?{settled.urlencode()}{anchor}", choice))
            yield Fault(bound.html_name, str(bound.label), message, choices)


def faults_in_posted(form: Form, posted: QueryDict) -> list[Fault]:
    """Return a posted form's errors. A choice's link has the form's fields, and no CSRF token."""
    typed = QueryDict(urlencode({name: posted.get(name, "") for name in form.fields}))
    return list(faults_in(form, typed))
