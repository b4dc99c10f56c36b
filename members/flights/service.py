"""Starting a flight, taking and undoing its steps, and ending it.

A step is worked out, and the rest replanned, outside any transaction. It is then stored at once
with its mark, its trades and the new claim, unless the flight has moved on meanwhile.
"""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django.contrib.auth.models import User
from django.core import serializers
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from catalog.queries.atlas import atlas
from members.accounts import removable_by
from members.flights import claims, setbacks, steps
from members.flights.progress import Aboard, Progress, tidy
from members.flights.replan import is_much_worse, replanned, valued
from members.flights.situation import FLYABLE, Situation, asked
from members.flights.steps import Report, Resources, Step, StepError
from members.flights.written import WrittenPlan, quantities, require_flyable
from members.models import Claim, Flight, FlightStep, Mark, participants
from members.reservations.claims import TakenError, lock_claims
from members.reservations.in_force import reservations_in_force
from members.reservations.marks import make_mark, marks_replaced, sighting
from members.reservations.offers import offers_for
from planner.reservations import Reservation, Reservations
from planner.wording import figure
from toolkit import costly

MOST_STEPS, MOST_UNDONE = 1_000, 20


class StaleError(Exception):
    """A tap came from a page that no longer shows the flight as it is."""

    def __init__(self, flight: Flight) -> None:
        what = "has ended" if flight.ended_at else "has moved on since you last saw it"
        super().__init__(f"This flight {what}, so that was not done.")


def current_flights() -> QuerySet[Flight]:
    flights = Flight.objects.filter(ended_at=None, owner__in=participants())
    return flights.select_related("owner").order_by("-pk")


def readable_by(user: Any) -> QuerySet[Flight]:
    """Return everyone's current flights, and the user's own ended ones."""
    current = Q(ended_at=None, owner__in=participants())
    return Flight.objects.filter(current | Q(owner=user.pk)).select_related("owner")


def progress_of(flight: Flight) -> Progress:
    return Progress.model_validate(flight.progress)


def start(owner: User, name: str, parameters: Mapping[str, Any], plan: WrittenPlan) -> Flight:
    """Start flying a plan that this question gave, after checking it against today's market."""
    question, now = asked(name, parameters, owner), timezone.now()
    require_flyable(plan)
    haul, minutes = question.haul(), question.cleaned_data.get("minutes")
    progress = Progress(cash=tidy(float(haul.budget)), due_at=now, left_at=now)
    progress.deadline = now + timedelta(minutes=float(minutes)) if minutes else None
    for each in haul.cargo:
        scu, cost = tidy(float(each.scu)), tidy(float(each.scu * (each.paid or 0)))
        good = each.good
        progress.aboard.append(Aboard(commodity=good.uex_id, name=good.name, scu=scu, cost=cost))
    with transaction.atomic():
        claims.make_way(owner, quantities(plan.stops))
        situation = Situation(name, parameters, progress, reservations_in_force(), now)
        rest = valued(plan.stops, situation.market, situation.required_terminals)
        stops, profit = rest.described()
        if not rest.itinerary.lots:
            raise TakenError("None of this plan can be flown now. Plan again.")
        if plan.net_profit is not None and is_much_worse(profit, plan.net_profit):
            raise TakenError(
                f"Prices have changed. That plan would now earn {figure(profit)}, "
                f"not {figure(plan.net_profit)}. Plan again."
            )
        progress.follow(stops, profit, rest.unsold_scu, now)
        progress.per_minute = max(profit, 0) / max(rest.minutes, 1)
        flight = Flight(owner=owner, question=name, parameters=dict(question.data), started_at=now)
        flight.planned = Decimal(str(profit))
        store(flight, progress, now)
    return flight


def finish_stop(flight: Flight, version: int | None) -> Flight:
    """Trade the rest of the current stop, and leave it.

    A flight that has had a setback trades at today's prices, since those are what it shows.
    """

    def work_out(progress: Progress, now: datetime) -> Step:
        if setbacks.setback(flight, progress, reservations := reservations_limiting(flight)):
            setbacks.reprice_current_stop(progress, reservations)
        return steps.done(progress, now)

    return take(flight, version, work_out)


def skip_stop(flight: Flight, version: int | None) -> Flight:
    return take(flight, version, steps.skip)


def replan(flight: Flight, version: int | None, left: Resources) -> Flight:
    return take(flight, version, lambda progress, now: steps.replan(progress, now, left))


def report(flight: Flight, version: int | None, given: Report) -> Flight:
    """Take in one good's figures at the current stop. With no price, it is the one shown."""

    def work_out(progress: Progress, now: datetime) -> Step:
        haul = asked(flight.question, flight.parameters).haul()
        reservations = reservations_limiting(flight)
        if given.price is None and setbacks.setback(flight, progress, reservations):
            setbacks.reprice_current_stop(progress, reservations, (given.commodity, given.side))
        return steps.report(progress, given, haul, Reservations(reservations))

    return take(flight, version, work_out)


def reservations_limiting(flight: Flight) -> list[Reservation]:
    """Return the claims, trades and marks that limit a flight, which its own claim does not."""
    return reservations_in_force(except_claims=Q(flight=flight))


def require_version(flight: Flight, version: int | None) -> None:
    if flight.ended_at or version not in (None, flight.version):
        raise StaleError(flight)


def locked(flight: Flight) -> Flight:
    """Return the flight afresh with claims locked, if it is still as the caller read it."""
    lock_claims()
    if (fresh := Flight.objects.filter(pk=flight.pk).first()) is None:
        raise StaleError(flight)
    require_version(fresh, flight.version)
    return fresh


def take(
    flight: Flight, version: int | None, work_out: Callable[[Progress, datetime], Step]
) -> Flight:
    """Work a step out, replan if it calls for that, and store it so that it can be undone."""
    require_version(flight, version)
    if flight.version >= MOST_STEPS:
        raise StepError(f"A flight may have {MOST_STEPS:,} steps. End it, and start another.")
    now, before = timezone.now(), progress_of(flight)
    before.change = None
    step = work_out(before, now)
    progress, by = step.progress, flight.owner.username
    if step.needs_replan:
        news = [Reservation(key, scu, by, now, "traded", now) for key, scu in step.traded]
        news += [sighting(*step.seen, by, now)] if step.seen else []
        question = (flight.question, flight.parameters)
        progress = costly.run(
            replanned, *question, progress, reservations_limiting(flight) + news, now, step.summary
        )
    with transaction.atomic():
        flight = locked(flight)
        flight.version += 1
        record = FlightStep(
            flight=flight,
            version=flight.version,
            summary=step.summary,
            progress_before=flight.progress,
        )
        if step.seen:
            key, price, scu = step.seen
            replaced = marks_replaced(flight.owner, offers_for([key])[key], price, scu)
            record.replaced_marks = serializers.serialize("json", replaced)
            record.made_mark = make_mark(flight.owner, key, price, scu, now).pk
        record.save()
        oldest = flight.steps.order_by("-version").values("pk")[MOST_UNDONE:]
        flight.steps.filter(pk__in=oldest).delete()
        claims.use_up(flight, step.traded, now)
        store(flight, progress, now)
    return flight


def last_step(flight: Flight) -> FlightStep | None:
    return flight.steps.defer("progress_before").order_by("version").last()


@transaction.atomic
def undo(flight: Flight, version: int | None) -> Flight:
    """Take back the last step, with the mark that it made and what it traded."""
    require_version(flight, version)
    flight = locked(flight)
    if (step := last_step(flight)) is None:
        raise StepError("There is nothing to undo.")
    flight.traded.filter(version=step.version).delete()
    if Mark.objects.filter(pk=step.made_mark or 0).delete()[0]:
        for replaced in serializers.deserialize("json", step.replaced_marks):
            replaced.save()
    flight.version += 1
    store(flight, Progress.model_validate(step.progress_before), timezone.now())
    step.delete()
    return flight


def store(flight: Flight, progress: Progress, now: datetime) -> None:
    flight.progress, flight.route = progress.model_dump(mode="json"), progress.route
    flight.earned, flight.unsold_scu = (
        Decimal(str(each)) for each in (progress.earned, progress.scu_aboard)
    )
    flight.save()
    claims.claim_rest(flight, progress, now)


@transaction.atomic
def end(flight: Flight) -> Flight:
    """Put a flight in its pilot's log. What it traded stays used up, and the rest is freed."""
    lock_claims()
    if (current := Flight.objects.filter(pk=flight.pk, ended_at=None).first()) is None:
        return flight
    flight, progress = current, progress_of(current)
    is_unfinished = bool(quantities(progress.stops) or progress.aboard)
    flight.outcome = "ended early" if is_unfinished else "finished"
    if not progress.all_deals:
        flight.outcome = "cancelled"
    else:
        if progress.deals:
            progress.leave(timezone.now())
        progress.stops = []
    progress.change, progress.expected = None, progress.earned
    flight.progress, flight.route = progress.model_dump(mode="json"), progress.route
    flight.ended_at, flight.version = timezone.now(), flight.version + 1
    flight.save()
    flight.steps.all().delete()
    Claim.objects.filter(flight=flight).delete()
    return flight


def end_claim(user: User, pk: int) -> bool:
    """End a claim, and its flight if it has one. Return whether the user had such a claim."""
    claim = removable_by(user, Claim).filter(pk=pk).first()
    if claim and claim.flight:
        end(claim.flight)
    elif claim:
        claim.delete()
    return claim is not None


def endable_by(user: User) -> QuerySet[Flight]:
    """Return the user's own flights and, for an operator, everyone's current ones."""
    return readable_by(user) if user.has_perm("members.delete_claim") else user.flights.all()


def next_question(flight: Flight) -> tuple[str, dict[str, str]]:
    """Return a planner and its parameters, with the place, cash and cargo that a flight left.

    A trade starts with an empty hold, so one that ends with cargo aboard leads to a sale.
    """
    progress = progress_of(flight)
    planner = "sell" if flight.question == "trade" and progress.aboard else flight.question
    fields = {field.html_name for field in FLYABLE[planner]()}
    cargo = (
        f"commodity:{each.commodity}={each.scu}" + f"@{each.cost / each.scu:.2f}" * bool(each.cost)
        for each in progress.aboard
    )
    changed = {"budget": str(max(int(progress.cash), 0)), "cargo": ", ".join(cargo)}
    if here := atlas().by_kind["terminal"].get(progress.at or 0):
        changed["at"] = f"{here.name[:100]} ({here.reference})"
    parameters = flight.parameters | changed
    return planner, {name: value for name, value in parameters.items() if value and name in fields}
