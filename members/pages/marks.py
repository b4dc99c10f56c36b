"""Marking an offer, and showing claims and marks beside the offers of a good or a terminal."""

from urllib.parse import quote_plus

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from catalog.pages.offers import Remark
from catalog.queries.offers import Offer
from members.accounts import LimitError, removable_by
from members.kiosk import DoubtError, OfferToMark
from members.models import Mark
from members.pages.kiosk_forms import ReadingForm, offer_in, offer_text
from members.pages.navigation import local_address, previous_page
from members.pages.site import member_page, show, taking_part, user_of
from members.reservations.in_force import reservations_in_force
from members.reservations.marks import make_mark, what_was_seen
from members.reservations.offers import NoSuchOfferError, offers_for
from planner.reservations import PAST_TENSE, USED_UP, Reservation, Reservations, key_of, kiosk_words
from toolkit.pages.display import badge, joined
from toolkit.permissions import TAKE_PART

MARK_BUTTON = (
    '<button class="st-button site-small" form="mark" name="offer" value="{}">{}?</button>'
)
CORRECT_LINK = '<a class="st-button site-small" href="{}?offer={}">Correct</a>'


def announce(request: HttpRequest, made: Mark) -> None:
    saw = what_was_seen(made)
    messages.success(request, f"{made} is marked {saw}. You can take that back under Flights.")


@member_page
@taking_part
@require_POST
def mark(request: HttpRequest) -> HttpResponse:
    """Mark an offer sold out or full."""
    try:
        announce(request, make_mark(user_of(request), offer_in(request.POST.get("offer", ""))))
    except (NoSuchOfferError, LimitError) as error:
        messages.error(request, str(error))
    return redirect(previous_page(request) or "members:runs")


@member_page
@taking_part
def correct(request: HttpRequest) -> HttpResponse:
    """Show and take the form that marks an offer with a price, a quantity or both."""
    key = offer_in(request.GET.get("offer", ""))
    try:
        offer = offers_for([key])[key]
    except NoSuchOfferError:
        raise Http404 from None
    about = Q(terminal=offer.terminal.id, commodity=offer.good.id)
    left = Reservations(reservations_in_force(about)).left_of(offer)
    form = ReadingForm(request.POST or None, side=key.side, price=left.price, scu=left.scu)
    origin = local_address(request, request.POST.get("back", "")) if form.is_bound else None
    if form.is_valid() and (seen := form.read(OfferToMark, **key._asdict())):
        try:
            seen.check_price(offer)
            announce(request, make_mark(user_of(request), key, seen.price, seen.scu))
            return redirect(origin or "members:runs")
        except DoubtError as error:
            form.doubt = str(error)
        except LimitError as error:
            form.add_error(None, str(error))
    origin = origin if form.is_bound else previous_page(request)
    return show(request, "mark", f"Correct {offer.good.name}", offer=offer, form=form, back=origin)


@member_page
@require_POST
def remove_mark(request: HttpRequest, pk: int) -> HttpResponse:
    if removable_by(user_of(request), Mark).filter(pk=pk).delete()[0]:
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
    reserved = Reservations(reservations_in_force(about))
    may_mark, form_url = request.user.has_perm(TAKE_PART), reverse("members:correct")

    def remark(offer: Offer) -> str:
        if (key := key_of(offer)) is None:
            return ""
        parts, seen = list(map(badge_for, reserved.on(offer))), reserved.seen(offer).scu
        if may_mark and (seen.scu if seen else offer.scu) != 0:
            label = USED_UP[offer.side].capitalize()
            parts.append(format_html(MARK_BUTTON, offer_text(key), label))
        if may_mark:
            parts.append(format_html(CORRECT_LINK, form_url, quote_plus(offer_text(key))))
        return joined(parts)

    return remark
