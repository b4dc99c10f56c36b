"""The groups of fields that several questions have, and reading them into plain values."""

from decimal import Decimal
from functools import cached_property, partial
from typing import ClassVar

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model

from catalog.models import Commodity, CommodityPrice, Vehicle
from catalog.queries.kinds import LOCATIONS
from catalog.queries.ships import has_ore_hold, pad_needed, why_no_haul
from planner.fields import (
    AmountField,
    CargoField,
    ChoiceField,
    NameField,
    NamesField,
    SwitchField,
)
from planner.fields.durations import DAYS, MINUTES, SECONDS, DurationField, play_time_field
from planner.fields.ores import as_ore
from planner.hauling import LARGEST_BUDGET, LARGEST_HOLD, Haul, space_for
from planner.market import Market, cargo_offers, count_matches
from planner.question import Question, place_field
from planner.reservations import reservations_binding
from planner.solver.clock import SPEEDS, Timing
from planner.solver.sessions.problem import MOST_STOPS
from planner.stops import ONLY, StopLimits

MOST_MINUTES, MOST_MATCHES = 480, 150_000
USUAL = Timing()

at_field = partial(
    place_field, required=True, label="I am at", help_text="The place or terminal where you are."
)
hold_field = partial(
    AmountField,
    most=LARGEST_HOLD,
    units=["scu"],
    label="Hold (SCU)",
    hint="All of the ship's",
    help_text="How many SCU of cargo you can carry. Leave it out to use all of your ship's hold.",
)
budget_field = partial(
    AmountField,
    most=LARGEST_BUDGET,
    units=["auec", "uec", "credits"],
    required=True,
    hint="Such as 250k",
    help_text="The money that you have, such as 250000, 250,000 or 250k.",
)
reserve_field = partial(
    budget_field,
    required=False,
    label="Keep in reserve",
    hint="Nothing",
    help_text="The part of the budget that the plan must never spend.",
)
only_field = partial(
    NamesField,
    [Commodity],
    "commodity",
    label="Only these goods",
    help_text="Buy nothing but these goods. Put commas between them.",
)
avoid_places_field = partial(
    NamesField,
    LOCATIONS.values(),
    "place or terminal",
    help_text="Keep away from these star systems, places and terminals. Put commas between them.",
)
cargo_field = partial(CargoField, most=LARGEST_HOLD, label="Cargo aboard")
illegal_field = partial(
    SwitchField, label="Illegal goods", help_text="Let the plan buy illegal goods too."
)
minutes_field = partial(
    play_time_field,
    most=MOST_MINUTES,
    initial=120,
    help_text="The time that you have, such as 90 or 2h.",
)
short_minutes_field = partial(
    DurationField, MINUTES, "4, 90s or 4m30", before_colon=MINUTES, most=600
)
stops_field = partial(
    AmountField,
    least=1,
    most=MOST_STOPS,
    initial=MOST_STOPS,
    label="Most stops",
    help_text="The most terminals that the plan may stop at.",
)


class StopOptions(forms.Form):
    """The fields that say where to stop, and how old a price may be."""

    avoid = NamesField(
        [*LOCATIONS.values(), Commodity],
        "place or commodity",
        help_text="Keep away from these star systems, places, terminals and goods. "
        "Put commas between them.",
    )
    stations_only = SwitchField(help_text="Stop only at space stations.")
    auto_load_only = SwitchField(
        label="Auto-load only", help_text="Stop only where boxes can be loaded for you, for a fee."
    )
    monitored_only = SwitchField(
        help_text="Stop only in monitored space, where crimes are reported."
    )
    max_age = DurationField(
        DAYS,
        "3, 12h or 2 weeks",
        most=1_000_000,
        label="Oldest price (days)",
        help_text="Leave out prices that are this many days older than the newest. "
        "The default is 15, or 60 for items and ships.",
    )

    @cached_property
    def stop_limits(self) -> StopLimits:
        only = [kind for kind, rule in ONLY.items() if self.cleaned_data.get(rule.option)]
        return StopLimits(self.cleaned_data.get("avoid", ()), only)


class TimingOptions(forms.Form):
    """The fields that change the assumptions about time."""

    loading = ChoiceField(
        {"auto": "Auto if it pays", "hand": "By hand", "ignore": "Not counted"},
        initial=USUAL.loading,
        help_text="How boxes are moved: by auto-load where that is worth its fee (auto), "
        "always by hand (hand), or with no time or fee counted (ignore).",
    )
    box_seconds = DurationField(
        SECONDS,
        "30, 45s or 1m",
        before_colon=MINUTES,
        most=3_600,
        initial=USUAL.box_seconds,
        label="Seconds per box",
        help_text="How long you take to move one box by hand.",
    )
    stop_minutes = short_minutes_field(
        label="Minutes per stop",
        help_text="How long you take to land, trade and leave. "
        "The default is 4 at a station, 10 in a city and 6 elsewhere.",
    )
    jump_minutes = short_minutes_field(
        initial=USUAL.jump_minutes,
        label="Minutes per jump",
        help_text="How long a jump between star systems takes.",
    )
    speed = AmountField(
        least=Decimal("0.001"),
        most=1_000,
        units=["gm/s"],
        label="Speed (Gm/s)",
        help_text="Your speed in quantum travel, in millions of km (Gm) a second. "
        "The default is from 0.165 to 0.344, by the size of your ship.",
    )

    def timing_for(self, ship: Vehicle | None) -> Timing:
        given = self.cleaned_data
        return Timing(
            float(given["speed"] or SPEEDS[(ship and pad_needed(ship)) or "M"]),
            float(given["jump_minutes"]),
            None if given["stop_minutes"] is None else float(given["stop_minutes"]),
            float(given["box_seconds"]),
            given["loading"],
        )


class HaulQuestion(TimingOptions, StopOptions, Question):
    """A question about cargo. It reads whichever of the usual fields it has into a `market`."""

    needs: ClassVar[tuple[type[Model], ...]] = (CommodityPrice,)
    is_costly = True
    may_buy: ClassVar[bool] = True  # Or else it only sells the cargo, which then fills the hold.
    ore_note: str | None = None  # Says which names in the cargo were read as ore.

    ship = NameField(
        [Vehicle],
        "ship",
        help_text="Your ship, which sets the hold, box sizes and speed, and where you can land.",
    )
    known_demand = SwitchField(
        label="Known demand only",
        help_text="Sell only where players have reported how much the buyer will take.",
    )

    def clean_ship(self) -> Vehicle | None:
        named = self.cleaned_data["ship"]
        ship = Vehicle.objects.get(pk=named.id) if named else None
        if ship and ship.scu > LARGEST_HOLD:
            raise ValidationError(f"The {ship}'s hold is over the limit of {LARGEST_HOLD:,} SCU.")
        return ship

    def clean(self) -> None:
        given, navigator = self.cleaned_data, self.stop_limits.navigator
        if "ship" in given and "scu" not in self.errors:
            is_hold_given = given.get("scu") is not None or "scu" not in self.fields
            if given["ship"] and (fault := why_no_haul(given["ship"], is_hold_given=is_hold_given)):
                self.add_error("ship", fault)
            elif not given["ship"] and not is_hold_given:
                self.add_error("ship", "Give a ship, or a hold in SCU.")
        if (at := given.get("at")) and not at.is_reachable:
            self.add_error("at", f"UEX does not say which star system {at.name} is in.")
        elif at and navigator.is_avoided(at):
            self.add_error("avoid", navigator.why_no_way(at))
        if "budget" in given and (given.get("reserve") or 0) > given["budget"]:
            self.add_error(
                "reserve", f"This is part of {self.option('budget')}, so it cannot be more."
            )
        for good in given.get("only") or ():
            if good.id in {each.id for each in self.stop_limits.avoid}:
                self.add_error("only", f"{self.option('avoid')} rules out {good.name}.")
        if given.get("cargo") and given.get("ship") and has_ore_hold(given["ship"]):
            try:
                given["cargo"], note = as_ore(given["cargo"])
                self.ore_note = self.ore_note or note
            except ValidationError as error:
                self.add_error("cargo", error)

    def check_size(self, field: str, advice: str) -> None:
        """Add an error to a field if the market is too large to search."""
        is_large = not self.errors and cargo_offers().matches > MOST_MATCHES
        if is_large and count_matches(self.market.offers) > MOST_MATCHES:
            self.add_error(
                field,
                f"This market has over {MOST_MATCHES:,} profitable matches of a seller, a buyer "
                f"and a good, which is the limit. {advice}",
            )

    def haul(self) -> Haul:
        """Return the pilot's situation. A subclass adds what only its own fields say."""
        given, ship = self.cleaned_data, self.cleaned_data["ship"]
        cargo = given.get("cargo") or ()
        # UEX's figure for a hold can be too small, and what is aboard evidently fits.
        listed = max(int(ship.scu) if ship and self.may_buy else 0, space_for(cargo))
        return Haul(
            hold=listed if given.get("scu") is None else int(given["scu"]),
            budget=given.get("budget", Decimal(0)),
            vehicle=ship,
            at=given["at"],
            cargo=cargo,
            stops=self.stop_limits,
            timing=self.timing_for(ship),
            max_age=given["max_age"],
            illegal=given.get("illegal", False),
            known_demand=given.get("known_demand", False),
            may_buy=self.may_buy,
            reserve=given.get("reserve") or Decimal(0),
            only_goods=tuple(dict.fromkeys(given.get("only") or ())),
        )

    @cached_property
    def market(self) -> Market:
        return Market(self.haul(), reservations_binding(self.asker))
