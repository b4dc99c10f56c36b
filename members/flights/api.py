"""Every step of a flight, for members' own tools."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query, Router, Status
from ninja.errors import HttpError
from pydantic import BaseModel, ConfigDict, Field

from catalog.models import CommodityPrice
from members.api import Refusal, member_calling, refusals
from members.flights import log, service, setbacks
from members.flights.progress import Aboard, Change, Deal, Number, Stop, Visit
from members.flights.situation import asked
from members.flights.steps import Report, Resources
from members.flights.written import WrittenPlan
from members.models import Flight
from members.reservations.claims import TakenError
from toolkit.api.access import OPERATORS
from toolkit.api.formats import ListQuery, listed
from toolkit.api.parameters import DEFAULT_PAGE, Limit
from toolkit.permissions import require_view

router = Router(tags=["flights"], auth=OPERATORS)


class FlightToStart(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: Literal["trade", "session", "sell"]
    parameters: dict[str, str | bool | int | float | list[str]] = Field(
        description="Those that /api/plan/QUESTION was given.", max_length=100
    )
    plan: WrittenPlan | None = Field(None, description="One that it gave. Null takes its best.")


class Versioned(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: int | None = Field(
        None, description="The flight's, as you last read it. If it has moved on you get a 409."
    )


class VersionedReport(Versioned, Report):
    pass


class VersionedResources(Versioned, Resources):
    pass


class LogPage(ListQuery):
    limit: Limit | None = Field(None, description=f"{DEFAULT_PAGE} unless given.")
    offset: int = Field(0, ge=0, lt=2**31)


class FlightSummary(BaseModel):
    id: int
    by: str
    question: str
    route: str
    started_at: datetime
    ended_at: datetime | None
    outcome: Literal["finished", "ended early", "cancelled"] | None
    planned: float
    earned: float
    unsold_scu: float = Field(description="What is aboard, or was when the flight ended.")


class SetbackFigures(BaseModel):
    planned: Number = Field(description="What the rest was to earn.")
    now: Number
    more_unsold_scu: Number
    causes: list[str] = Field(description="What has changed and who saw or took it, in sentences.")


class FlightInFull(FlightSummary):
    version: int
    expected: Number
    cash: Number | None = Field(description="Only its pilot is told.")
    aboard: list[Aboard]
    stops: list[Stop] = Field(description="The stops ahead, from the current one.")
    deals: list[Deal] = Field(description="The trades made so far at the current stop.")
    visited: list[Visit]
    due_at: datetime
    deadline: datetime | None
    change: Change | None
    setback: SetbackFigures | None = Field(
        description="Set if the market has spoilt the rest. `stops` then has today's figures."
    )


class FlightLog(BaseModel):
    flights: int = Field(description="The count and the sums leave out cancelled flights.")
    planned: float
    earned: float
    results: list[FlightSummary]


STEP: dict[str, Any] = {"response": {200: FlightInFull, 400: Refusal, 409: Refusal}}


def summary_of(flight: Flight) -> dict[str, Any]:
    columns = FlightSummary.model_fields.keys() - {"by"}
    found = {name: getattr(flight, name) for name in columns}
    return found | {"by": flight.owner.username, "outcome": flight.outcome or None}


def in_full(request: HttpRequest, flight: Flight) -> dict[str, Any]:
    progress, reservations = service.progress_of(flight), service.reservations_limiting(flight)
    setback = setbacks.setback(flight, progress, reservations)
    return {
        **dict(setbacks.as_shown(progress, setback, reservations)),
        **summary_of(flight),
        "version": flight.version,
        "cash": progress.cash if flight.owner_id == request.user.pk else None,
        "setback": setback and setback._asdict(),
    }


def one_of(flights: QuerySet[Flight], pk: int) -> Flight:
    if (flight := flights.filter(pk=pk).first()) is None:
        raise HttpError(404, f"You have no flight {pk}.")
    return flight


def step(request: HttpRequest, pk: int, take: Callable[..., Flight], *arguments: Any) -> Any:
    flight = one_of(member_calling(request).flights.all(), pk)
    with refusals():
        return in_full(request, take(flight, *arguments))


def best_plan(answer: dict[str, Any]) -> WrittenPlan:
    plans = answer.get("trades") or answer.get("sessions") or [answer.get("split")]
    if best := plans[0] or answer.get("single"):
        return WrittenPlan.model_validate(best)
    raise TakenError(answer["note"] or "There is nothing to fly.")


@router.get("", response=list[FlightSummary], operation_id="list_flights")
def list_flights(request: HttpRequest, query: Query[ListQuery]) -> Any:
    """List everyone's current flights."""
    require_view(request, CommodityPrice)
    flights = list(map(summary_of, service.current_flights().defer("progress")))
    return listed(query, "flights", FlightSummary, flights)


@router.post(
    "", response={201: FlightInFull, 400: Refusal, 409: Refusal}, operation_id="start_flight"
)
def start_a_flight(request: HttpRequest, given: FlightToStart) -> Any:
    """Start flying a plan. 409 if too little is left, or its profit has fallen by over a tenth."""
    member = member_calling(request)
    typed = {k: v if isinstance(v, list) else str(v) for k, v in given.parameters.items()}
    with refusals():
        plan = given.plan or best_plan(asked(given.question, typed, member).answer())
        return Status(201, in_full(request, service.start(member, given.question, typed, plan)))


@router.get("/log", response=FlightLog, operation_id="read_flight_log")
def read_your_log(request: HttpRequest, page: Query[LogPage]) -> Any:
    """List your ended flights, the latest first, and their totals."""
    member = member_calling(request)
    flights = log.log_of(member)[page.offset :][: page.most_rows(DEFAULT_PAGE)]
    if page.is_csv:
        return listed(page, "flights", FlightSummary, map(summary_of, flights))
    return log.totals_of(member) | {"results": list(map(summary_of, flights))}


@router.get("/{int:flight_id}", response=FlightInFull, operation_id="read_flight")
def read_a_flight(request: HttpRequest, flight_id: int) -> Any:
    """Read anyone's current flight, or an ended one of your own."""
    require_view(request, CommodityPrice)
    return in_full(request, one_of(service.readable_by(request.user), flight_id))


@router.post("/{int:flight_id}/done", operation_id="finish_stop", **STEP)
def finish_the_stop(request: HttpRequest, flight_id: int, given: Versioned) -> Any:
    """Trade what is left of the current stop as `stops` shows it, and go on to the next."""
    return step(request, flight_id, service.finish_stop, given.version)


@router.post("/{int:flight_id}/report", operation_id="report_good", **STEP)
def report_a_good(request: HttpRequest, flight_id: int, given: VersionedReport) -> Any:
    """Correct a line of the current stop, or add a good. After any difference, it replans."""
    return step(request, flight_id, service.report, given.version, given)


@router.post("/{int:flight_id}/skip", operation_id="skip_stop", **STEP)
def skip_the_stop(request: HttpRequest, flight_id: int, given: Versioned) -> Any:
    """Replan without the current stop's terminal."""
    return step(request, flight_id, service.skip_stop, given.version)


@router.post("/{int:flight_id}/replan", operation_id="replan_flight", **STEP)
def replan_the_rest(request: HttpRequest, flight_id: int, given: VersionedResources) -> Any:
    """Replan in today's market, and optionally correct the time or the cash that is left."""
    return step(request, flight_id, service.replan, given.version, given)


@router.post("/{int:flight_id}/undo", operation_id="undo_step", **STEP)
def undo_the_last_step(request: HttpRequest, flight_id: int, given: Versioned) -> Any:
    """Take back the last step, with the mark that it made and what it traded."""
    return step(request, flight_id, service.undo, given.version)


@router.post("/{int:flight_id}/end", response=FlightInFull, operation_id="end_flight")
def end_a_flight(request: HttpRequest, flight_id: int) -> Any:
    """Put the flight in its pilot's log, and free the stock and room that it has not used."""
    flight = one_of(service.endable_by(member_calling(request)), flight_id)
    return in_full(request, service.end(flight))
