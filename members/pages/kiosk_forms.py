"""The forms for what a pilot sees at a kiosk, and for what they have left."""

from decimal import Decimal
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import BadRequest
from pydantic import BaseModel, ValidationError

from members.flights.written import LONGEST_MINUTES
from members.kiosk import HIGHEST_PRICE, LOWEST_PRICE, MOST_STOCK, OfferToMark
from planner.fields import AmountField
from planner.fields.durations import play_time_field
from planner.hauling import LARGEST_BUDGET, LARGEST_HOLD
from planner.reservations import OfferKey
from planner.wording import figure

Model = TypeVar("Model", bound=BaseModel)
Amount = Decimal | float | None

CREDITS = ["auec", "uec", "credits"]


def offer_text(key: OfferKey) -> str:
    """Return how a button or a link names an offer, such as "3 1 buy"."""
    return "{} {} {}".format(*key)


def offer_in(text: str) -> OfferKey:
    """Return the offer that `offer_text` wrote, and refuse any other text."""
    try:
        parts = zip(OfferKey._fields, text.split(), strict=False)
        return OfferToMark.model_validate(dict(parts)).key
    except ValidationError:
        raise BadRequest("That is not an offer.") from None


class FiguresForm(forms.Form):
    """A FiguresForm takes optional figures. A blank one keeps the value in its placeholder."""

    doubt: str | None = None  # A question that the member must answer before a figure is used.

    def __init__(self, data: Any, **current: Amount) -> None:
        super().__init__(data, auto_id=False)
        for field in self.fields.values():
            field.widget.attrs |= {"inputmode": "decimal", "autocomplete": "off"}
        self.show_current(**current)

    def show_current(self, **current: Amount) -> None:
        for name, amount in current.items():
            self.fields[name].widget.attrs["placeholder"] = amount is not None and figure(amount)

    def read(self, model: type[Model], **more: Any) -> Model | None:
        """Return the figures as the API would be given them, or None after adding its faults."""
        try:
            return model.model_validate(self.cleaned_data | more)
        except ValidationError as error:
            for fault in error.errors():
                name = next((str(each) for each in fault["loc"] if each in self.fields), None)
                self.add_error(name, fault["msg"].removeprefix("Value error, "))
            return None


class ReadingForm(FiguresForm):
    price = AmountField(
        least=LOWEST_PRICE, most=HIGHEST_PRICE, units=CREDITS, label="Price per SCU"
    )
    scu = AmountField(most=MOST_STOCK, units=["scu"], label="Stock or room")

    def __init__(self, data: Any, side: str | None, **current: Amount) -> None:
        super().__init__(data, **current)
        if side:
            self.fields["scu"].label = "Stock (SCU)" if side == "buy" else "Room (SCU)"

    def clean_scu(self) -> int | None:
        scu = self.cleaned_data["scu"]
        return None if scu is None else int(scu)

    def clean(self) -> None:
        if not self.errors and all(value is None for value in self.cleaned_data.values()):
            self.add_error(None, "Fill in at least one figure.")

    def read(self, model: type[Model], **more: Any) -> Model | None:
        return super().read(model, confirm="confirm" in self.data, **more)


class ReportForm(ReadingForm):
    traded = AmountField(most=LARGEST_HOLD, units=["scu"], label="I traded")

    def __init__(self, data: Any, side: str | None, **current: Amount) -> None:
        super().__init__(data, side, **current)
        if side:
            self.fields["traded"].label = "I bought" if side == "buy" else "I sold"


class ResourcesForm(FiguresForm):
    minutes = play_time_field(most=LONGEST_MINUTES, label="Minutes left")
    cash = AmountField(most=LARGEST_BUDGET, units=CREDITS, label="Cash")
