"""The page that lists who is flying what, with members' claims and marks."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from catalog.models import CommodityPrice
from members.flights import service
from members.pages.site import member_page, show, user_of
from members.reservations.claims import claims_in_full
from members.reservations.marks import current_mark_ids, marks_in_full
from toolkit.permissions import require_view

MARKS_A_PAGE = 50


@member_page
def board(request: HttpRequest) -> HttpResponse:
    require_view(request, CommodityPrice)
    flights = sorted(service.current_flights(), key=lambda each: each.owner != request.user)
    claims = claims_in_full().filter(flight=None).order_by("-pk")
    newest_first: list[Any] = current_mark_ids()[::-1]
    marks = Paginator(newest_first, MARKS_A_PAGE).get_page(request.GET.get("page"))
    marks.object_list = marks_in_full(list(marks))
    return show(
        request,
        "flight/board",
        "Flights",
        flights=[(flight, service.progress_of(flight)) for flight in flights],
        claims=sorted(claims, key=lambda claim: claim.owner != request.user),
        marks=marks,
    )


@member_page
@require_POST
def end_claim(request: HttpRequest, pk: int) -> HttpResponse:
    if service.end_claim(user_of(request), pk):
        messages.success(request, "That claim has ended, so its cargo is back in everyone's plans.")
    return redirect("members:runs")
