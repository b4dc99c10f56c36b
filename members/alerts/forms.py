"""The form for a watch, which the page and the API share."""

from decimal import Decimal
from typing import Any

from django import forms
from django.db.models.functions import Lower

from catalog.queries.kinds import GOODS
from members.alerts.conditions import with_offers
from members.alerts.wording import standing_of
from members.models import Channel, Watch
from planner.fields import AmountField, NameField
from planner.question import location_field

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
