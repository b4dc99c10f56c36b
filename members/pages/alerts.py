"""A member's watches, and the alerts that they made."""

from decimal import Decimal
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from catalog.queries.atlas import LocationNode
from catalog.queries.kinds import GOODS
from catalog.queries.offers import MARKETS
from members.accounts import LimitError
from members.alerts import watches
from members.alerts.conditions import place_of, with_offers
from members.alerts.wording import condition_of, obstacle_to, standing_of
from members.models import Alert, Channel, Watch
from members.pages.faults import faults_in
from members.pages.site import member_page, show, suggestions, taking_part, user_of
from planner.fields import AmountField, NameField
from planner.question import location_field
from toolkit.permissions import require_view

MOST_ALERTS = 20
HEADINGS = {
    Watch.Kind.SELLS_ABOVE: "To sell",
    Watch.Kind.COSTS_BELOW: "To buy",
    Watch.Kind.IN_STOCK: "Supply",
}


def why_impossible(kind: str | None, good_kind: str) -> str | None:
    """Return why a watch of this kind could never fire for such a good, or None if it could."""
    if kind == Watch.Kind.IN_STOCK and good_kind != "commodity":
        return "UEX reports stock only for commodities."
    if kind == Watch.Kind.SELLS_ABOVE and good_kind == "vehicle":
        return "No terminal buys ships."
    return None


class WatchForm(forms.Form):
    good = NameField(GOODS.values(), "commodity, item or ship", required=True)
    kind = forms.ChoiceField(label="When it", choices=Watch.Kind)
    price = AmountField(least=Decimal("0.01"), most=10**12, units=["auec"], label="Price (aUEC)")
    place = location_field(label="Within", hint="Anywhere")
    channel = forms.ModelChoiceField(
        Channel.objects.filter(for_members=True).order_by(Lower("name")),
        label="Tell me on",
        empty_label=None,
    )

    def clean(self) -> None:
        given = self.cleaned_data
        good, kind = given.get("good"), given.get("kind")
        if kind == Watch.Kind.IN_STOCK:
            given["price"] = None
            self.errors.pop("price", None)  # The page hides that field, so it cannot be mended.
        elif "price" in given and given["price"] is None:
            self.add_error("price", "Give the price to watch for.")
        if good and (reason := why_impossible(kind, good.kind)):
            self.add_error("kind", reason)

    def watch(self, **more: Any) -> Watch:
        given = self.cleaned_data
        price = given["price"] and round(given["price"], 4)
        return self._draft(kind=given["kind"], price=price, channel=given["channel"], **more)

    def today(self) -> dict[str, str]:
        """Return today's prices and stock by heading, even if other fields have errors."""
        if not self.is_bound or {"good", "place"} & self.errors.keys():
            return {}
        good = self.cleaned_data["good"]
        drafts = [
            self._draft(kind=kind) for kind in HEADINGS if not why_impossible(kind, good.kind)
        ]
        lines: dict[str, str] = {}
        for draft, offers in with_offers(drafts):
            if (standing := standing_of(draft, offers)) not in lines.values():
                lines[HEADINGS[Watch.Kind(draft.kind)]] = standing
        return lines

    def _draft(self, **fields: Any) -> Watch:
        good, place = self.cleaned_data["good"], self.cleaned_data["place"]
        return Watch(place=place and place.id, **{f"{good.kind}_id": good.id}, **fields)


class WatchRow(NamedTuple):
    watch: Watch
    condition: str
    place: LocationNode | None
    standing: str
    cannot_fire: bool


def rows_of(own: list[Watch]) -> list[WatchRow]:
    return [
        WatchRow(
            watch,
            condition_of(watch),
            place_of(watch),
            standing_of(watch, offers),
            bool(obstacle_to(watch, offers)),
        )
        for watch, offers in with_offers(own)
    ]


def confirm_watch(request: HttpRequest, watch: Watch) -> None:
    """Tell the member how their new watch was understood, and warn them if it cannot fire."""
    [row] = rows_of([watch])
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
    typed = QueryDict(urlencode({name: request.POST.get(name, "") for name in form.fields}))
    sent = Alert.objects.filter(watch__owner=user).select_related("channel").order_by("-pk")
    return show(
        request,
        "alerts",
        "Alerts",
        form=form,
        faults=list(faults_in(form, typed)),
        today=(form if form.is_bound else WatchForm(request.GET or None)).today(),
        has_channels=Channel.objects.filter(for_members=True).exists(),
        watches=rows_of(list(watches.watches().filter(owner=user).order_by("pk"))),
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
