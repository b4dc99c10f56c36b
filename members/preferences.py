"""Remembering the ship, the money and the place that someone last planned with."""

from typing import Any, TypeGuard

from django.contrib.auth.models import User

from catalog.models import Vehicle
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import LOCATIONS, named
from catalog.queries.names import spellings_of
from catalog.queries.ships import has_ore_hold
from members.models import Preferences
from planner.question import Question
from planner.questions.refine import RefineQuestion


def place_field_of(question: type[Question]) -> str:
    """Return the field that says where the pilot is. A trade's `origin` is only where to buy."""
    return "at" if "at" in question.base_fields else "origin"


def is_start(place: LocationNode | None) -> TypeGuard[LocationNode]:
    """Return whether every planner can start at the place. Only a route starts at a system."""
    return place is not None and place.kind != "star_system"


def remember(user: User, form: Question) -> None:
    """Store the form's ship, money and place. Where it gives none, the earlier one stays.

    A mining ship is kept apart, since it hauls nothing and makes a metal's name mean its ore.
    """
    given, said = form.cleaned_data, dict[str, Any]()
    if given.get("ship") and has_ore_hold(given["ship"]):
        said["mining_ship"] = given["ship"]
    elif given.get("ship"):
        said |= {"ship": given["ship"], "scu": None}
    elif given.get("scu"):
        said |= {"ship": None, "scu": int(given["scu"])}
    if given.get("budget") is not None:
        said["budget"] = int(given["budget"])
    if is_start(place := given.get(place_field_of(type(form)))):
        said["place"] = place.id
    Preferences.objects.update_or_create(owner=user, defaults=said)


def recall(user: User, question: type[Question]) -> dict[str, Any]:
    """Return the remembered values as they would be typed, by the name of their field."""
    kept = Preferences.objects.select_related("ship", "mining_ship").filter(owner=user).first()
    if kept is None:
        return {}
    typed: dict[str, Any] = {"scu": kept.scu}
    if kept.budget is not None:
        typed["budget"] = f"{kept.budget:,}"
    ship = (kept.mining_ship or kept.ship) if question is RefineQuestion else kept.ship
    if ship and not ship.retired_at:
        [typed["ship"]] = spellings_of([named(ship)], [Vehicle]).values()
    if kept.place and is_start(place := atlas().nodes.get(kept.place)):
        [typed[place_field_of(question)]] = spellings_of([place], LOCATIONS.values()).values()
    return typed
