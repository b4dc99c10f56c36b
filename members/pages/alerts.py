"""A member's watches, and the alerts that they made."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from catalog.queries.atlas import atlas
from catalog.queries.kinds import GOODS
from catalog.queries.offers import MARKETS
from members.accounts import LimitError
from members.alerts import watches
from members.models import Alert, Channel, Watch
from members.pages.site import member_page, show, suggestions, taking_part, user_of
from planner.fields import AmountField, NameField
from planner.question import location_field
from toolkit.permissions import require_view

MOST_ALERTS = 20


class WatchForm(forms.Form):
    good = NameField(GOODS.values(), "commodity, item or ship", required=True)
    kind = forms.ChoiceField(label="When it", choices=Watch.Kind)
    price = AmountField(least=Decimal("0.01"), most=10**12, units=["auec"], label="Price (aUEC)")
    place = location_field(label="Within", hint="Anywhere")
    channel = forms.ModelChoiceField(
        Channel.objects.filter(for_members=True), label="Tell me on", empty_label=None
    )

    def clean(self) -> None:
        given = self.cleaned_data
        good, kind = given.get("good"), given.get("kind")
        if kind == Watch.Kind.IN_STOCK:
            given["price"] = None
            if good and good.kind != "commodity":
                self.add_error("kind", "UEX reports stock only for commodities.")
        elif "price" in given and given["price"] is None:
            self.add_error("price", "Give the price to watch for.")
        if kind == Watch.Kind.SELLS_ABOVE and good and good.kind == "vehicle":
            self.add_error("kind", "No terminal buys ships.")

    def watch(self, **more: Any) -> Watch:
        given = self.cleaned_data
        return Watch(
            kind=given["kind"],
            price=given["price"] and round(given["price"], 4),
            place=given["place"] and given["place"].id,
            channel=given["channel"],
            **{f"{given['good'].kind}_id": given["good"].id},
            **more,
        )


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
            already = " That is so already, so you will hear when it next happens."
            within = f" in {place.name}" if (place := watches.place_of(watch)) else ""
            said = f"Watching for when {watch.good} {watches.condition_of(watch)}{within}."
            messages.success(request, said + already if watch.is_met else said)
            return redirect("members:alerts")
    places = atlas().nodes
    own = [
        (watch, watches.condition_of(watch), watch.place and places.get(watch.place))
        for watch in watches.watches().filter(owner=user).order_by("pk")
    ]
    sent = Alert.objects.filter(watch__owner=user).select_related("channel").order_by("-pk")
    return show(
        request,
        "alerts",
        "Alerts",
        form=form,
        has_channels=Channel.objects.filter(for_members=True).exists(),
        watches=own,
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
    get_object_or_404(user_of(request).watches, pk=pk).delete()
    messages.success(request, "The watch is removed.")
    return redirect("members:alerts")
