"""What a ship would earn in an hour, which is the best session of that length."""

from typing import NamedTuple

from django.contrib.auth.models import User
from django.urls import reverse

from catalog.models import Vehicle
from catalog.queries.kinds import named
from catalog.queries.ships import has_ore_hold
from planner.questions.session import SessionQuestion
from planner.solver.units import Number

MINUTES = 60


class Earnings(NamedTuple):
    profit: Number | None  # After fees. None is no plan, and `note` says why.
    lean_profit: Number | None = None
    note: str = ""
    plan_url: str = ""


def hourly_earnings(ship: Vehicle, at: str, budget: str, user: User) -> Earnings:
    """Return the ship's best hour of trading from a place, with the place and budget as typed."""
    if ship.is_ground_vehicle:
        return Earnings(None, note="It is a ground vehicle.")
    if has_ore_hold(ship) or ship.scu < 1:
        return Earnings(None, note="It has no hold for boxes.")
    label = f"{ship.name[:100]} ({named(ship).reference})"
    given = {"at": at, "ship": label, "budget": budget, "minutes": str(MINUTES), "top": "1"}
    question, url = SessionQuestion.asked(given, user), reverse("members:plan-session", query=given)
    if faults := question.faults():
        return Earnings(None, note=faults[0][1], plan_url=url)
    if not (sessions := question.answer()["sessions"]):
        return Earnings(None, note="No trade pays within an hour.", plan_url=url)
    return Earnings(sessions[0]["net_profit"], sessions[0]["lean_profit"], plan_url=url)
