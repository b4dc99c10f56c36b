"""Who is flying what, and the buttons and the form that mark an offer."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from catalog.models import CommodityPrice
from catalog.pages.offers import Remark
from catalog.queries.offers import Offer
from members import runs
from members.accounts import LimitError
from members.flights import service
from members.kiosk import DoubtError, OfferToMark
from members.models import Mark
from members.pages.kiosk_forms import ReadingForm, offer_in, offer_text
from members.pages.navigation import local_address, previous_page
from members.pages.site import member_page, show, taking_part, user_of
from planner.reservations import PAST_TENSE, USED_UP, Reservation, Reservations, key_of, kiosk_words
from toolkit.pages.display import badge, joined
from toolkit.permissions import TAKE_PART, require_view

MARKS_A_PAGE = 50
MARK_BUTTON = (
    '<button class="st-button site-small" form="mark" name="offer" value="{}">{}?</button>'
)
CORRECT_LINK = '<a class="st-button site-small" href="{}?offer={}+{}+{}">Correct</a>'


@member_page
def board(request: HttpRequest) -> HttpResponse:
    require_view(request, CommodityPrice)
    flights = sorted(service.current_flights(), key=lambda each: each.owner != request.user)
    claims = runs.claims_in_full().filter(flight=None).order_by("-pk")
    newest_first: list[Any] = runs.current_mark_ids()[::-1]
    marks = Paginator(newest_first, MARKS_A_PAGE).get_page(request.GET.get("page"))
    marks.object_list = runs.marks_in_full(list(marks))
    return show(
        request,
        "runs",
        "Flights",
        flights=[(flight, service.progress_of(flight)) for flight in flights],
        claims=sorted(claims, key=lambda claim: claim.owner != request.user),
        marks=marks,
    )


def announce(request: HttpRequest, made: Mark) -> None:
    saw = kiosk_words(made.side, made.price, runs.scu_seen(made.price, made.scu))
    messages.success(request, f"{made} is marked {saw}. You can take that back under Flights.")


@member_page
@taking_part
@require_POST
def mark(request: HttpRequest) -> HttpResponse:
    """Mark an offer sold out or full."""
    try:
        announce(request, runs.mark(user_of(request), offer_in(request.POST.get("offer", ""))))
    except (runs.NoSuchOfferError, LimitError) as error:
        messages.error(request, str(error))
    return redirect(previous_page(request) or "members:runs")


@member_page
@taking_part
def correct(request: HttpRequest) -> HttpResponse:
    """Show and take the form that marks an offer with a price, a quantity or both."""
    key = offer_in(request.GET.get("offer", ""))
    try:
        offer = runs.offers_for([key])[key]
    except runs.NoSuchOfferError:
        raise Http404 from None
    about = Q(terminal=offer.terminal.id, commodity=offer.good.id)
    left = Reservations(runs.reservations(about)).left_of(offer)
    form = ReadingForm(request.POST or None, side=key.side, price=left.price, scu=left.scu)
    origin = local_address(request, request.POST.get("back", "")) if form.is_bound else None
    if form.is_valid() and (seen := form.read(OfferToMark, **key._asdict())):
        try:
            seen.check_price(offer)
            announce(request, runs.mark(user_of(request), key, seen.price, seen.scu))
            return redirect(origin or "members:runs")
        except DoubtError as error:
            form.doubt = str(error)
        except LimitError as error:
            form.add_error(None, str(error))
    origin = origin if form.is_bound else previous_page(request)
    return show(request, "mark", f"Correct {offer.good.name}", offer=offer, form=form, back=origin)


@member_page
@require_POST
def end_claim(request: HttpRequest, pk: int) -> HttpResponse:
    if service.end_claim(user_of(request), pk):
        messages.success(request, "That claim has ended, so its cargo is back in everyone's plans.")
    return redirect("members:runs")


@member_page
@require_POST
def remove_mark(request: HttpRequest, pk: int) -> HttpResponse:
    if runs.removable_by(user_of(request), Mark).filter(pk=pk).delete()[0]:
        messages.success(request, "That mark is taken back.")
    return redirect("members:runs")


def badge_for(each: Reservation) -> str:
    if each.kind == "mark":
        saw = kiosk_words(each.key.side, each.price, each.scu)
        return badge(f"{saw}, says {each.by}", "warn" if each.scu == 0 else "info")
    did = PAST_TENSE[each.key.side] if each.kind == "traded" else "claimed"
    return badge(f"{each.scu:,} SCU {did} by {each.by}", "info")


def remarks(request: HttpRequest, about: Q) -> Remark:
    """Return a function that shows who claimed or marked an offer, and the buttons to mark it."""
    reserved = Reservations(runs.reservations(about))
    may_mark, form_url = request.user.has_perm(TAKE_PART), reverse("members:correct")

    def remark(offer: Offer) -> str:
        if (key := key_of(offer)) is None:
            return ""
        parts, seen = list(map(badge_for, reserved.on(offer))), reserved.seen(offer).scu
        if may_mark and (seen.scu if seen else offer.scu) != 0:
            label = USED_UP[offer.side].capitalize()
            parts.append(format_html(MARK_BUTTON, offer_text(key), label))
        if may_mark:
            parts.append(format_html(CORRECT_LINK, form_url, *key))
        return joined(parts)

    return remark
