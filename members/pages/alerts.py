"""The page of a member's watches, and of the alerts that they made."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from catalog.queries.kinds import GOODS
from catalog.queries.offers import MARKETS
from members.accounts import LimitError
from members.alerts import watches
from members.alerts.forms import WatchForm
from members.alerts.wording import in_words
from members.models import Alert, Channel, Watch
from members.pages.faults import faults_in_posted
from members.pages.site import member_page, show, suggestions, taking_part, user_of
from toolkit.permissions import require_view

MOST_ALERTS = 20


def confirm_watch(request: HttpRequest, watch: Watch) -> None:
    """Tell the member how their new watch was understood, and warn them if it cannot fire."""
    [row] = in_words([watch])
    within = f" in {row.place.name}" if row.place else ""
    said = f"Watching for when {watch.good} {row.condition}{within}. {row.standing}"
    if row.cannot_fire:
        messages.warning(request, f"{said} The watch cannot send an alert until that changes.")
    elif watch.is_met:
        already = "That is already true, so you will get an alert the next time that it happens."
        messages.success(request, f"{said} {already}")
    else:
        messages.success(request, said)


@member_page
@taking_part
def alerts(request: HttpRequest) -> HttpResponse:
    require_view(request, *(market.model for market in MARKETS))
    user = user_of(request)
    form = WatchForm(request.POST if request.method == "POST" else None, initial=request.GET.dict())
    if form.is_valid():
        watch = form.watch(owner=user)
        try:
            watches.start(watch)
        except LimitError as error:
            form.add_error(None, str(error))
        else:
            confirm_watch(request, watch)
            return redirect("members:alerts")
    sent = Alert.objects.filter(watch__owner=user).select_related("channel").order_by("-pk")
    return show(
        request,
        "alerts",
        "Alerts",
        form=form,
        faults=faults_in_posted(form, request.POST),
        today=(form if form.is_bound else WatchForm(request.GET or None)).today(),
        has_channels=Channel.objects.filter(for_members=True).exists(),
        watches=in_words(list(watches.watches().filter(owner=user).order_by("pk"))),
        alerts=sent[:MOST_ALERTS],
    )


@member_page
@taking_part
def suggest(request: HttpRequest) -> HttpResponse:
    require_view(request, *GOODS.values())
    return suggestions(request, WatchForm())


@member_page
@require_POST
def remove_watch(request: HttpRequest, pk: int) -> HttpResponse:
    user_of(request).watches.filter(pk=pk).delete()  # On an old page it may be gone already.
    messages.success(request, "The watch is removed.")
    return redirect("members:alerts")
