"""Who is flying what, and the buttons that claim a run and mark an offer."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.signing import BadSignature
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from catalog.models import CommodityPrice
from catalog.pages.offers import Remark
from catalog.queries.offers import Offer
from members import runs
from members.accounts import LimitError
from members.flights import OfferToMark, flight_in, unsealed
from members.models import Claim, Mark
from members.pages.navigation import previous_page
from members.pages.site import member_page, show, taking_part, user_of
from planner.reservations import USED_UP, OfferKey, Reservations, key_of
from toolkit.pages.display import badge, joined
from toolkit.permissions import TAKE_PART, require_view

REFUSALS = (runs.NoSuchOfferError, runs.TakenError, LimitError)
MARK_BUTTON = (
    '<button class="st-button site-small" form="mark" name="offer" value="{} {} {}">{}?</button>'
)


@member_page
def board(request: HttpRequest) -> HttpResponse:
    require_view(request, CommodityPrice)
    newest_first = runs.claims_in_full().order_by("-pk")
    claims = sorted(newest_first, key=lambda claim: claim.owner != request.user)
    return show(request, "runs", "Shared runs", claims=claims, marks=runs.current_marks())


def back(request: HttpRequest) -> HttpResponse:
    """Redirect to the page that the button was on."""
    return redirect(previous_page(request) or "members:runs")


@member_page
@taking_part
@require_POST
def claim(request: HttpRequest) -> HttpResponse:
    try:
        plan = unsealed(request.POST.get("flight", ""))
        flight = flight_in(plan)
        runs.claim(user_of(request), flight.cargo(), flight.minutes, plan)
    except BadSignature:
        raise BadRequest("That is not a run.") from None
    except REFUSALS as error:
        messages.error(request, str(error))
        return back(request)
    messages.success(request, "It is yours. Its stock and room are out of everyone else's plans.")
    return redirect("members:runs")


@member_page
@taking_part
@require_POST
def mark(request: HttpRequest) -> HttpResponse:
    try:
        parts = zip(OfferKey._fields, request.POST.get("offer", "").split(), strict=False)
        made = runs.mark(user_of(request), OfferToMark.model_validate(dict(parts)).key())
    except ValidationError:
        raise BadRequest("That is not an offer.") from None
    except REFUSALS as error:
        messages.error(request, str(error))
    else:
        said = f"{made} is marked {USED_UP[made.side]}. You can take that back under Runs."
        messages.success(request, said)
    return back(request)


@member_page
@require_POST
def remove(request: HttpRequest, model: type[Claim] | type[Mark], pk: int) -> HttpResponse:
    removed, _ = runs.removable_by(user_of(request), model).filter(pk=pk).delete()
    if removed:
        messages.success(request, "That is back in everyone's plans.")
    return redirect("members:runs")


def remarks(request: HttpRequest, about: Q) -> Remark:
    """Return a function that shows who claimed or marked an offer, and the button to mark it."""
    reserved = Reservations(runs.reservations(about))
    may_mark = request.user.has_perm(TAKE_PART)

    def remark(offer: Offer) -> str:
        if (key := key_of(offer)) is None:
            return ""
        parts = [
            badge(f"{each.scu:,} SCU claimed by {each.by}", "info")
            if each.scu
            else badge(f"{USED_UP[offer.side]}, says {each.by}", "warn")
            for each in reserved.on(offer)
        ]
        if may_mark and offer.scu != 0 and all(each.scu for each in reserved.on(offer)):
            parts.append(format_html(MARK_BUTTON, *key, USED_UP[offer.side].capitalize()))
        return joined(parts)

    return remark
