"""A flight's page and its buttons, and the member's log."""

import json
from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from catalog.models import CommodityPrice
from members.accounts import LimitError
from members.flights import log as logs
from members.flights import service
from members.flights.situation import FLYABLE, QuestionError
from members.flights.steps import Report, Resources, StepError
from members.flights.written import UnflyableError, WrittenPlan
from members.kiosk import DoubtError
from members.models import Flight
from members.pages.flight_view import FlightView
from members.pages.kiosk_forms import FiguresForm, ReportForm, ResourcesForm, offer_in
from members.pages.navigation import previous_page
from members.pages.site import member_page, show, taking_part, user_of
from members.reservations.claims import TakenError
from members.reservations.offers import NoSuchOfferError
from toolkit.permissions import require_view
from toolkit.spreadsheets import download

FLIGHTS_A_PAGE = 50
REFUSALS = (NoSuchOfferError, TakenError, LimitError, UnflyableError, QuestionError)
ONE_TAP: dict[str, Callable[[Flight, int], Flight]] = {
    "done": service.finish_stop,
    "skip": service.skip_stop,
    "undo": service.undo,
}


@member_page
@taking_part
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    question = request.POST.get("question", "")
    try:
        plan = WrittenPlan.model_validate_json(request.POST.get("plan", ""))
    except ValidationError:
        raise BadRequest("That is not a plan.") from None
    if question not in FLYABLE:
        raise BadRequest("That planner's answers cannot be flown.")
    parameters = QueryDict(request.POST.get("parameters", "")).dict()
    try:
        made = service.start(user_of(request), question, parameters, plan)
    except REFUSALS as error:
        messages.error(request, str(error))
        return redirect(previous_page(request) or "members:runs")
    return redirect("members:flight", pk=made.pk)


@member_page
def flight(request: HttpRequest, pk: int) -> HttpResponse:
    require_view(request, CommodityPrice)
    if (found := service.readable_by(request.user).filter(pk=pk).first()) is None:
        messages.error(request, "That flight has ended, or a newer one has replaced it.")
        return redirect("members:runs")
    return take_step(request, pk) if request.method == "POST" else page(request, found)


def page(request: HttpRequest, flight: Flight, sent: FiguresForm | None = None) -> HttpResponse:
    view = FlightView(flight, user_of(request), sent)
    context = {"view": view, "flight": flight, "progress": view.progress}
    return show(request, "flight/page", view.title, **context)


@taking_part
def take_step(request: HttpRequest, pk: int) -> HttpResponse:
    """Take the step that a button names. A form with a fault is shown again, as it was typed."""
    flight = get_object_or_404(user_of(request).flights, pk=pk)
    step, sent = request.POST.get("step", ""), request.POST.get("version", "")
    if not (sent.isdecimal() and len(sent) < 10 and step in (*ONE_TAP, "report", "replan")):
        raise BadRequest("That is not a step of a flight.")
    try:
        service.require_version(flight, version := int(sent))
        if step in ONE_TAP:
            ONE_TAP[step](flight, version)
        elif refused := (report if step == "report" else replan)(request, flight, version):
            return page(request, flight, refused)
    except (*REFUSALS, service.StaleError, StepError) as error:
        messages.error(request, str(error))
    return redirect("members:flight", pk=pk)


def report(request: HttpRequest, flight: Flight, version: int) -> FiguresForm | None:
    """Report a good, or return the form with what is wrong."""
    key = offer_in(request.POST.get("offer", ""))
    form = ReportForm(request.POST, key.side)
    if form.is_valid() and (given := form.read(Report, commodity=key.commodity, side=key.side)):
        try:
            service.report(flight, version, given)
            return None
        except DoubtError as error:
            form.doubt = str(error)
        except (StepError, LimitError) as error:
            form.add_error(None, str(error))
    return form


def replan(request: HttpRequest, flight: Flight, version: int) -> FiguresForm | None:
    """Replan, or return the form with what is wrong."""
    form = ResourcesForm(request.POST)
    if form.is_valid() and (left := form.read(Resources)):
        service.replan(flight, version, left)
        return None
    return form


@member_page
def news(request: HttpRequest, pk: int) -> HttpResponse:
    """Answer an open page that asks what has happened to its flight since it was shown."""
    require_view(request, CommodityPrice)
    flight = service.readable_by(request.user).filter(pk=pk).first()
    is_stale = not flight or request.GET.get("version") != str(flight.version)
    view = FlightView(flight, user_of(request)) if flight and not is_stale else None
    context = {"view": view, "flight": flight, "is_stale": is_stale}
    response = render(request, "members/flight/news.html", context)
    if view and view.is_flying:
        response["HX-Trigger"] = json.dumps({"flight-figures": str(view.figures_stamp)})
    return response


@member_page
@require_POST
def end(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    ended = service.end(get_object_or_404(service.endable_by(user), pk=pk))
    if ended.owner_id != user.pk:
        messages.success(request, "The rest of that flight is back in everyone's plans.")
        return redirect("members:runs")
    if "again" not in request.POST:
        return redirect("members:flight-log")
    planner, parameters = service.next_question(ended)
    return redirect(reverse(f"members:plan-{planner}", query=parameters))


@member_page
def log(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    flights = Paginator(logs.log_of(user), FLIGHTS_A_PAGE).get_page(request.GET.get("page"))
    return show(request, "flight/log", "Flight log", flights=flights, totals=logs.totals_of(user))


@member_page
def log_csv(request: HttpRequest) -> StreamingHttpResponse:
    return download("flights", logs.as_csv(user_of(request)))
