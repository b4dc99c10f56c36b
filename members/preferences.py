"""Remembering the ship, the money and the place that someone last planned with."""

from typing import Any

from django.contrib.auth.models import User

from catalog.models import Vehicle
from catalog.queries.atlas import atlas
from catalog.queries.kinds import LOCATIONS, named
from catalog.queries.names import spellings_of
from members.models import Preferences
from planner.question import Question


def place_field_of(question: type[Question]) -> str:
    """The one that says where the pilot is. A trade's `origin` is only where to buy."""
    return "at" if "at" in question.base_fields else "origin"


def remember(user: User, form: Question) -> None:
    """What the question leaves unsaid is kept."""
    given, said = form.cleaned_data, dict[str, Any]()
    if given.get("ship"):
        said |= {"ship": given["ship"], "scu": None}
    elif given.get("scu"):
        said |= {"ship": None, "scu": int(given["scu"])}
    if given.get("budget") is not None:
        said["budget"] = int(given["budget"])
    if place := given.get(place_field_of(type(form))):
        said["place"] = place.id
    Preferences.objects.update_or_create(owner=user, defaults=said)


def recall(user: User, question: type[Question]) -> dict[str, Any]:
    """As they would be typed, by field."""
    kept = Preferences.objects.select_related("ship").filter(owner=user).first()
    if kept is None:
        return {}
    typed: dict[str, Any] = {"scu": kept.scu}
    if kept.budget is not None:
        typed["budget"] = f"{kept.budget:,}"
    if kept.ship and not kept.ship.retired_at:
        [typed["ship"]] = spellings_of([named(kept.ship)], [Vehicle]).values()
    if kept.place and (place := atlas().nodes.get(kept.place)):
        [typed[place_field_of(question)]] = spellings_of([place], LOCATIONS.values()).values()
    return typed
