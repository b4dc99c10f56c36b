"""The template filters for flights and marks."""

from typing import Any
from urllib.parse import urlencode

from django import template
from pydantic import ValidationError

from members.flights.situation import FLYABLE
from members.flights.written import WrittenPlan
from members.reservations.marks import what_was_seen
from planner.question import Question

register = template.Library()
register.filter(what_was_seen)


@register.filter
def as_written(itinerary: dict[str, Any]) -> str:
    """Return what a page's button sends for a plan, or nothing if it cannot be flown."""
    try:
        return WrittenPlan.model_validate(itinerary).model_dump_json(exclude_defaults=True)
    except ValidationError:
        return ""


@register.filter
def flight_parameters(question: Question) -> str:
    """Return a question's parameters as a query string, or nothing if it has no flights."""
    given = {name: value for name, value in question.data.items() if value}
    return urlencode(given) if question.name in FLYABLE else ""
