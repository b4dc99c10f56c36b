"""The questions, with their defaults and limits, that commands, pages and the API all ask."""

from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from typing import Any, ClassVar, Self

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model

from catalog.models import FACILITIES, PAD_SIZES, CommodityPrice, Terminal, Vehicle
from catalog.queries.filters import Where
from planner.answers import NearestPlan, RoutePlan, TradePlan
from planner.fields import (
    AmountField,
    ChoiceField,
    NameField,
    NamesField,
    SwitchField,
    one_of,
)
from planner.market import Voyage, has_more_matches
from planner.names import find_goods, find_location
from planner.nearest import nearest
from planner.routes import plan_route
from planner.trades import plan_trade

LARGEST_HOLD, LARGEST_BUDGET, MOST_ANSWERS = 1_000_000, 10**12, 1_000
MOST_MATCHES = 150_000

location_field = partial(NameField, find_location, suggests="location")
commodity_field = partial(NameField, partial(find_goods, kind="commodity"), suggests="commodity")
top_field = partial(
    AmountField, least=1, most=MOST_ANSWERS, initial=10, label="Show", help_text="how many to list"
)
avoid_field = partial(
    NamesField,
    partial(find_location, kinds=["star_system"]),
    suggests="star_system",
    help_text="star systems to stay out of, between commas",
)


class Question(forms.Form):
    # "from" is a keyword, so its field is declared under another name.
    TYPED_AS: ClassVar = {"origin": "from", "destination": "to"}

    @classmethod
    def asked(cls, given: Mapping[str, Any]) -> Self:
        """From values by their typed names. Where one is repeated, the last counts, or all of
        them if it takes several."""
        data = dict(given)
        for name, values in given.items():
            if isinstance(values, list):
                takes_several = isinstance(cls.base_fields.get(name), NamesField)
                data[name] = ",".join(values if takes_several else values[-1:])
        return cls(data)

    def faults(self) -> list[tuple[str, str]]:
        return [(field.html_name, str(message)) for field in self for message in field.errors]

    def add_prefix(self, field_name: str) -> str:
        return self.TYPED_AS.get(field_name, field_name)

    def tables(self) -> list[type[Model]]:
        """What someone must be allowed to view to ask this."""
        return [Terminal]

    def answer(self) -> Any:
        """For a valid form."""
        raise NotImplementedError


class RouteForm(Question):
    origin = location_field(required=True, label="From", help_text="a place or terminal")
    destination = location_field(required=True, label="To", help_text="a place or terminal")
    avoid = avoid_field()

    def answer(self) -> RoutePlan:
        return plan_route(**self.cleaned_data)


class NearestForm(Question):
    origin = location_field(required=True, label="From", help_text="a place or terminal")
    pad = ChoiceField(
        {"": "Any"} | {size: size for size in PAD_SIZES},
        help_text=f"a pad of this size or larger: {', '.join(PAD_SIZES)}",
    )
    facility = NamesField(
        one_of(FACILITIES), suggests="facility", help_text="such as refuel, between commas"
    )
    commodity = commodity_field(label="To buy", help_text="a commodity that you can buy there")
    sell = commodity_field(label="To sell", help_text="a commodity that you can sell there")
    avoid = avoid_field()
    top = top_field()

    def tables(self) -> list[type[Model]]:
        shows_prices = self.data.get("commodity") or self.data.get("sell")
        return [Terminal, CommodityPrice] if shows_prices else [Terminal]

    def clean_origin(self) -> Any:
        if (origin := self.cleaned_data["origin"]).kind == "star_system":
            raise ValidationError(f"{origin.name} is a whole star system. Name a place in it.")
        return origin

    def clean(self) -> None:
        if self.cleaned_data.get("commodity") and self.cleaned_data.get("sell"):
            self.add_error("sell", "Give a commodity to buy or one to sell, not both.")

    def answer(self) -> NearestPlan:
        given = self.cleaned_data
        return nearest(
            given["origin"],
            Where(live=True, pad=given["pad"], facilities=given["facility"]),
            commodity=given["commodity"] or given["sell"],
            is_selling=bool(given["sell"]),
            avoid=given["avoid"],
            top=int(given["top"]),
        )


class TradeForm(Question):
    ship = NameField(
        partial(find_goods, kind="vehicle"),
        suggests="vehicle",
        help_text="sets the hold, box sizes, pad size and need for a loading dock",
    )
    scu = AmountField(
        most=LARGEST_HOLD, units=["scu"], label="or hold (SCU)", help_text="a hold, and no ship"
    )
    budget = AmountField(
        most=LARGEST_BUDGET,
        units=["auec", "uec", "credits"],
        required=True,
        help_text="such as 250000, 250,000 or 250k",
    )
    origin = location_field(label="Buy in", help_text="buy at this terminal, or in this place")
    destination = location_field(label="Sell in", help_text="sell there")
    rank = ChoiceField(
        {"profit": "Profit", "per-gm": "Profit per Gm"},
        initial="profit",
        label="Rank by",
        help_text="profit or per-gm",
    )
    stop_gm = AmountField(
        least=Decimal("0.01"),
        most=1_000_000,
        units=["gm"],
        initial=5,
        label="A stop costs (Gm)",
        help_text="what each of the two stops adds to the distance, for profit per Gm",
    )
    max_age = AmountField(
        most=1_000_000,
        units=["d", "day", "days"],
        initial=15,
        label="Max age (days)",
        help_text="leave out prices this many days older than the newest",
    )
    top = top_field()
    illegal = SwitchField(label="Illegal goods", help_text="carry illegal goods too")
    known_demand = SwitchField(
        label="Known demand only", help_text="sell only where the room is known"
    )

    def tables(self) -> list[type[Model]]:
        return [CommodityPrice]

    def clean_ship(self) -> Vehicle | None:
        hit = self.cleaned_data["ship"]
        ship = Vehicle.objects.get(pk=hit.id) if hit else None
        if ship and ship.scu > LARGEST_HOLD:
            raise ValidationError(f"The {ship}'s hold is over the limit of {LARGEST_HOLD:,} SCU.")
        return ship

    def clean(self) -> None:
        given = self.cleaned_data
        if given.keys() >= {"ship", "scu"} and (given["ship"] is None) == (given["scu"] is None):
            self.add_error("ship", "Give either a ship or a hold in SCU.")
        if not self.errors and has_more_matches(self.voyage(), MOST_MATCHES):
            self.add_error(
                "origin",
                f"This market has over {MOST_MATCHES:,} profitable matches of a seller, a buyer "
                "and a good, which is the limit. Say where to buy or to sell.",
            )

    def voyage(self) -> Voyage:
        return Voyage(**{name: self.cleaned_data[name] for name in Voyage._fields})

    def answer(self) -> TradePlan:
        given, voyage = self.cleaned_data, self.voyage()
        return plan_trade(
            voyage,
            hold=int(voyage.ship.scu if voyage.ship else given["scu"]),
            budget=given["budget"],
            top=int(given["top"]),
            per_gm=given["rank"] == "per-gm",
            stop_gm=given["stop_gm"],
        )
