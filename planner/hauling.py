"""What the questions about cargo share: the ship, what to keep out of, and the clock."""

from collections.abc import Hashable, Iterable, Mapping
from decimal import Decimal
from functools import cached_property, partial
from typing import Any, Literal, cast

from django.core.exceptions import ValidationError
from typing_extensions import TypedDict

from catalog.models import Commodity, CommodityPrice, Vehicle
from catalog.queries.atlas import LocationNode
from catalog.queries.kinds import LOCATIONS
from catalog.queries.offers import Offer
from catalog.queries.ships import has_ore_hold, pad_needed, why_no_haul
from planner.fields import AmountField, ChoiceField, NameField, NamesField, SwitchField
from planner.market import Haulage, OfferFilter, count_matches, current_haulage
from planner.question import StopsQuestion, max_age_field
from planner.reservations import Claimed
from planner.solver.timing import (
    SHORTEST_TRIP,
    SPEEDS,
    STOP_MINUTES,
    Berth,
    Clock,
    Handling,
    Loading,
    Pace,
    Passage,
    Setting,
)
from planner.solver.trades import Limits
from planner.solver.units import PARTS, from_parts, to_parts
from planner.travel import Number
from planner.wording import figure

LARGEST_HOLD, LARGEST_BUDGET, MOST_MATCHES = 1_000_000, 10**12, 150_000
OLD_AFTER_DAYS = 7
USUAL = Pace()

hold_field = partial(
    AmountField,
    most=LARGEST_HOLD,
    units=["scu"],
    label="Hold (SCU)",
    hint="All of the ship's",
    help_text="a hold with no ship, or the part of the ship's that is free to use",
)
budget_field = partial(
    AmountField,
    most=LARGEST_BUDGET,
    units=["auec", "uec", "credits"],
    required=True,
    hint="Such as 250k",
    help_text="such as 250000, 250,000 or 250k",
)
illegal_field = partial(SwitchField, label="Illegal goods", help_text="carry illegal goods too")


class TimingTerms(TypedDict):
    """The figures that an answer's times and fees rest on."""

    speed: float
    jump_minutes: float
    stop_minutes: dict[str, float]  # By the kind of place.
    box_seconds: float
    loading: Loading


class HandlingLine(TypedDict):
    """The loading at a stop, or the unloading."""

    by: Literal["hand", "auto"] | None  # None if there is nothing to move, or it is not counted.
    boxes: int
    minutes: float
    fee: Number


class HaulTerms(TypedDict):
    """The question as it was understood."""

    ship: str | None
    hold: int
    budget: Number
    at: str | None
    avoid: list[str]
    only: list[str]
    timing: TimingTerms
    claimed: list[Claimed]
    note: str | None


class HaulQuestion(StopsQuestion):
    needs = (CommodityPrice,)

    ship = NameField(
        [Vehicle],
        "ship",
        help_text="sets the hold, box sizes, pad size, speed and need for a loading dock",
    )
    avoid = NamesField(
        [*LOCATIONS.values(), Commodity],
        "place or commodity",
        help_text="star systems, places, terminals and goods to keep away from, between commas",
    )
    known_demand = SwitchField(
        label="Known demand only", help_text="sell only where the room was reported"
    )
    max_age = max_age_field()
    loading = ChoiceField(
        {"auto": "Auto, where quicker", "hand": "By hand", "ignore": "Not counted"},
        initial=USUAL.loading,
        help_text="auto, hand or ignore",
    )
    box_seconds = AmountField(
        most=3_600,
        initial=USUAL.box_seconds,
        label="Seconds a box",
        help_text="to move one box by hand",
    )
    stop_minutes = AmountField(
        most=600,
        label="Minutes a stop",
        help_text="for each terminal visited (default: 4 at a station, 10 in a city, else 6)",
    )
    jump_minutes = AmountField(
        most=600, initial=USUAL.jump_minutes, label="Minutes a jump", help_text="for each jump"
    )
    speed = AmountField(
        least=Decimal("0.001"),
        most=1_000,
        label="Speed (Gm/s)",
        help_text="in Gm a second (default: 0.165 to 0.344, by the ship's pad size)",
    )

    def clean_ship(self) -> Vehicle | None:
        named = self.cleaned_data["ship"]
        ship = Vehicle.objects.get(pk=named.id) if named else None
        if ship and ship.scu > LARGEST_HOLD:
            raise ValidationError(f"The {ship}'s hold is over the limit of {LARGEST_HOLD:,} SCU.")
        return ship

    def clean(self) -> None:
        given = self.cleaned_data
        if given.keys() >= {"ship", "scu"}:
            self.check_hold(given["ship"], given["scu"])
        if given.get("at") and "avoid" in given and self.navigator.is_avoided(given["at"]):
            self.add_error("avoid", self.navigator.why_no_way(given["at"]))

    def check_hold(self, ship: Vehicle | None, scu: Decimal | None) -> None:
        if ship is None:
            if scu is None:
                self.add_error("ship", "Give a ship, or a hold in SCU.")
        elif fault := why_no_haul(ship, is_hold_given=scu is not None):
            self.add_error("ship", fault)
        elif scu and scu > ship.scu and not has_ore_hold(ship):
            self.add_error("scu", f"The {ship} holds only {figure(float(ship.scu))} SCU.")

    def check_size(self, field: str, advice: str) -> None:
        is_large = not self.errors and self.haulage.matches > MOST_MATCHES
        if is_large and count_matches(self.offers) > MOST_MATCHES:
            self.add_error(
                field,
                f"This market has over {MOST_MATCHES:,} profitable matches of a seller, a buyer "
                f"and a good, which is the limit. {advice}",
            )

    @cached_property
    def whole_haulage(self) -> Haulage:
        return current_haulage()

    @cached_property
    def haulage(self) -> Haulage:
        return self.whole_haulage.less(self.reserved)

    def spoken_for(self) -> list[Offer]:
        """The offers that this question could have used in full, but for a claim or a mark."""
        offers = self.whole_haulage.under(self.reserved)
        return self.offer_filter.allowed(offers, self.whole_haulage) if offers else []

    @property
    def offer_filter(self) -> OfferFilter:
        given = self.cleaned_data
        return OfferFilter(
            given["ship"],
            self.stop_rules,
            given["max_age"],
            given.get("illegal", False),
            given["known_demand"],
            avoided_goods=[each for each in given["avoid"] if each.kind == "commodity"],
        )

    @cached_property
    def offers(self) -> list[Offer]:
        return self.offer_filter.allowed(self.haulage.offers, self.haulage)

    @property
    def limits(self) -> Limits:
        ship, scu = self.cleaned_data["ship"], self.cleaned_data["scu"]
        hold = int(ship.scu if scu is None else scu)
        return Limits(hold, to_parts(self.cleaned_data["budget"]), self.box_sizes)

    @property
    def box_sizes(self) -> tuple[int, ...]:
        ship = self.cleaned_data["ship"]
        return tuple(ship.container_sizes) if ship else ()

    @property
    def pad(self) -> str | None:
        ship = self.cleaned_data["ship"]
        return pad_needed(ship) if ship else None

    @property
    def pace(self) -> Pace:
        given = self.cleaned_data
        return Pace(
            float(given["speed"] or SPEEDS[self.pad or "M"]),
            float(given["jump_minutes"]),
            None if given["stop_minutes"] is None else float(given["stop_minutes"]),
            float(given["box_seconds"]),
            given["loading"],
        )

    def clock_for(self, others: Iterable[LocationNode] = ()) -> Clock:
        """It knows the terminals of the offers, and these."""
        terminals = {*others, *(offer.terminal for offer in self.offers)}
        return Clock(self.pace, {each.uex_id: berth_of(each) for each in terminals}, self._passage)

    def _passage(self, start: Hashable, end: Hashable) -> Passage | None:
        ends = cast(tuple[LocationNode, LocationNode], (start, end))
        if way := self.navigator.way(*ends):
            return Passage(way.estimate / PARTS, way.jumps, way.distance is None)
        if all(each.system for each in ends):
            return None
        return Passage(self.navigator.star_map.usual_flight / PARTS, 0, True)

    def terms(self, *notes: str | None) -> HaulTerms:
        given, pace = self.cleaned_data, self.pace
        hold, budget, _ = self.limits
        if given["at"] and not given["at"].is_live:
            notes = (f"{given['at'].name} is not in the live game.", *notes)
        return {
            "ship": given["ship"].name if given["ship"] else None,
            "hold": hold,
            "budget": from_parts(budget),
            "at": given["at"].name if given["at"] else None,
            "avoid": [each.name for each in given["avoid"]],
            "only": self.only,
            "timing": {
                "speed": pace.speed,
                "jump_minutes": pace.jump_minutes,
                "stop_minutes": {kind: pace.minutes_at(kind) for kind in STOP_MINUTES},
                "box_seconds": pace.box_seconds,
                "loading": pace.loading,
            },
            "claimed": self.reserved.described(self.spoken_for()),
            "note": " ".join(filter(None, notes)) or None,
        }


def position_of(node: LocationNode) -> LocationNode:
    """One node for all that are no distance apart, so that few ways need finding."""
    return node.orbit or node.place or node


def berth_of(terminal: LocationNode) -> Berth:
    kind = terminal.place_kind
    setting: Setting = kind if kind in STOP_MINUTES else "other"
    return Berth(position_of(terminal), setting, terminal.is_auto_load)


def minutes_of(seconds: float) -> float:
    return round(seconds / 60, 2)


def per_hour(parts: int, seconds: float) -> int:
    return round(parts / PARTS * 3600 / max(seconds, SHORTEST_TRIP))


def handling_line(handling: Handling, boxes: int, clock: Clock) -> HandlingLine:
    is_counted = boxes and clock.pace.loading != "ignore"
    return {
        "by": ("auto" if handling.is_auto else "hand") if is_counted else None,
        "boxes": boxes,
        "minutes": minutes_of(handling.seconds),
        "fee": from_parts(handling.fee),
    }


def marks_of(
    handlings: list[HandlingLine],
    terminals: list[LocationNode],
    buyers: list[Offer],
    *,
    is_estimated: bool,
    age: float | None,
) -> list[str]:
    """What a pilot should know before relying on a plan."""
    bases = {offer.basis for offer in buyers}
    marks = {
        "hand loading": any(each["by"] == "hand" for each in handlings),
        "pads unknown": not all(terminal.pads for terminal in terminals),
        "estimated room": "estimated" in bases,
        "unknown room": "unknown" in bases,
        "estimated distance": is_estimated,
        "old prices": age is None or age > OLD_AFTER_DAYS,
    }
    return [mark for mark, applies in marks.items() if applies]


def timing_terms(plan: Mapping[str, Any]) -> str:
    timing = plan["timing"]
    station, city, other = map(figure, timing["stop_minutes"].values())
    stops = f"{station} min a stop"
    if len({station, city, other}) > 1:
        stops = f"stops of {station} min at a station, {city} in a city and {other} elsewhere"
    by_hand = f"{figure(timing['box_seconds'])} s a box by hand"
    loading = {
        "auto": f"{by_hand} or auto-load where quicker",
        "hand": by_hand,
        "ignore": "no time or fees for loading",
    }
    flying = f"{figure(timing['speed'])} Gm/s, {figure(timing['jump_minutes'])} min a jump"
    return f"Timed at {flying}, {stops}, and {loading[timing['loading']]}."
