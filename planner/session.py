"""I am here, with this ship and this money, for so long. What do I fly?"""

from collections.abc import Iterator, Mapping
from functools import partial

from django.core.exceptions import ValidationError

from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import LOCATIONS, Named
from catalog.queries.offers import missing_prices
from planner.fields import AmountField, CargoField, MinutesField, NamesField, SwitchField
from planner.flight_plan import (
    GoodAboard,
    PlannedSession,
    good_aboard,
    goods_list,
    planned_session,
    session_lines,
)
from planner.hauling import (
    LARGEST_HOLD,
    HaulQuestion,
    HaulTerms,
    budget_field,
    hold_field,
    illegal_field,
    position_of,
    timing_terms,
)
from planner.market import OfferFilter, why_no_trade
from planner.question import location_field, place_field, top_field
from planner.solver.sessions.board import MOST_STOPS, Brief
from planner.solver.sessions.plans import best_sessions
from planner.wording import duration, figure, keeping_to, tally

MOST_MINUTES, MOST_VIAS, MOST_SESSIONS = 480, 4, 10

at_field = partial(place_field, required=True, label="I am at", help_text="where you are")
cargo_field = partial(CargoField, most=LARGEST_HOLD, label="Cargo aboard")
minutes_field = partial(
    MinutesField,
    least=1,
    most=MOST_MINUTES,
    initial=120,
    help_text="the time that you have, such as 90 or 2h",
)
stops_field = partial(
    AmountField,
    least=1,
    most=MOST_STOPS,
    initial=MOST_STOPS,
    label="Most stops",
    help_text="the most terminals to call at",
)


class UnsoldGood(GoodAboard):
    reason: str


class CargoTerms(HaulTerms):
    minutes: float
    cargo: list[GoodAboard]
    unsold: list[UnsoldGood]  # Of that cargo, by the best plan.


class SessionPlan(CargoTerms):
    sessions: list[PlannedSession]
    destination: str | None
    via: list[str]


class CargoQuestion(HaulQuestion):
    """One that begins somewhere, perhaps with cargo aboard, and has a time to keep to."""

    @property
    def aboard(self) -> Mapping[Named, int]:
        return dict(self.cleaned_data["cargo"])

    @property
    def offer_filter(self) -> OfferFilter:
        return super().offer_filter._replace(aboard={good.id for good in self.aboard})

    @property
    def brief(self) -> Brief:
        given = self.cleaned_data
        return Brief(
            position_of(given["at"]),
            self.limits,
            float(given["minutes"]) * 60,
            {good.uex_id: scu for good, scu in self.aboard.items()},
            most_stops=int(given["stops"]),
        )

    def cargo_terms(self, best: PlannedSession | None, note: str | None = None) -> CargoTerms:
        cargo = [good_aboard(good, scu) for good, scu in self.aboard.items()]
        goods = {good.uex_id: good for good in self.aboard}
        unsold: list[UnsoldGood] = [
            {**each, "reason": self.why_unsold(goods[each["commodity"]])}
            for each in (best["unsold"] if best else cargo)
        ]
        notes = (f"{goods_list([each])} cannot be sold. {each['reason']}" for each in unsold)
        minutes = float(self.cleaned_data["minutes"])
        return {**self.terms(note, *notes), "minutes": minutes, "cargo": cargo, "unsold": unsold}

    def why_unsold(self, good: Named) -> str:
        buyers = [o for o in self.haulage.offers if o.good.id == good.id and o.side == "sell"]
        if not buyers:
            return missing_prices(good) or "No terminal is known to buy it."
        restrictions = list(self.offer_filter.restrictions(self.haulage))
        reasons = [
            next((each.reason for each in restrictions if not each.allows(offer)), None)
            for offer in buyers
        ]
        if None in reasons:
            time = duration(float(self.cleaned_data["minutes"]))
            return f"No buyer that fits into {time} has room for it, in boxes that it takes."
        return f"Every buyer is left out: {tally(reasons)}."


class SessionQuestion(CargoQuestion):
    name, title, icon = "session", "Plan a session", "schedule"
    purpose = "The best sequences of stops from where you are, for a ship, a budget and a time."
    answer_type = SessionPlan
    field_order = ["at", "ship", "scu", "budget", "minutes", "loop", "destination", "via", "cargo"]
    usual = 6

    at = at_field()
    scu = hold_field()
    budget = budget_field()
    minutes = minutes_field()
    loop = SwitchField(label="End where I began", help_text="end where you began")
    destination = location_field(label="End at", help_text="end at this terminal or in this place")
    via = NamesField(
        LOCATIONS.values(), "place or terminal", help_text="places to call at, in any order"
    )
    cargo = cargo_field(help_text="what is aboard at the start, such as Gold=20")
    illegal = illegal_field()
    stops = stops_field()
    top = top_field(most=MOST_SESSIONS, initial=3)

    def clean_via(self) -> tuple[LocationNode, ...]:
        places = tuple(dict.fromkeys(self.cleaned_data["via"]))
        if len(places) > MOST_VIAS:
            raise ValidationError(f"A session can go by way of at most {MOST_VIAS} places.")
        return places

    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data
        if given.get("loop") and given.get("destination"):
            self.add_error("loop", "End where you began or somewhere else, not both.")
        if self.errors:
            return
        musts = [("via", place) for place in given["via"]]
        musts += [("loop" if given["loop"] else "destination", self.end)] if self.end else []
        aboard, hold = sum(self.aboard.values()), self.limits.hold
        faults = [
            (name, f"{place.name} has no live terminal that this ship may call at.")
            for name, place in musts
            if not self.stops_in(place)
        ]
        if aboard > hold:
            faults.append(("cargo", f"{aboard:,} SCU do not fit in a hold of {hold:,}."))
        for name, message in faults:
            self.add_error(name, message)
        self.check_size("avoid", "Avoid some star systems or goods.")

    @property
    def end(self) -> LocationNode | None:
        given = self.cleaned_data
        end: LocationNode | None = given["at"] if given["loop"] else given["destination"]
        return end

    def stops_in(self, place: LocationNode) -> set[LocationNode]:
        """Those that trade or else, since it must call there, any one that the ship can use."""
        terminals = atlas().terminals_in(place)
        if trading := terminals.intersection(offer.terminal for offer in self.offers):
            return trading
        usable = [
            each
            for each in terminals - self.avoided_stops
            if each.is_live and (not self.pad or each.may_land(self.pad))
        ]
        return set(sorted(usable, key=lambda each: each.uex_id)[:1])

    def answer(self) -> SessionPlan:
        given, end = self.cleaned_data, self.end
        ends = self.stops_in(end) if end else set()
        vias = [self.stops_in(place) for place in given["via"]]
        clock = self.clock_for(ends.union(*vias))
        brief = self.brief._replace(ends=ids_of(ends), vias=list(map(ids_of, vias)))
        found = best_sessions(
            self.haulage.order_book(self.offers), clock, brief, top=int(given["top"])
        )
        sessions = [planned_session(each, self.haulage, clock, self.aboard) for each in found]
        return {
            "sessions": sessions,
            **self.cargo_terms(next(iter(sessions), None), None if sessions else self.why_none()),
            "destination": end.name if end else None,
            "via": [place.name for place in given["via"]],
        }

    def why_none(self) -> str:
        given = self.cleaned_data
        if cause := why_no_trade(self.offer_filter, self.haulage, self.limits):
            return cause
        way = [f"from {given['at'].name}", *(f"by way of {each.name}" for each in given["via"])]
        way += [f"to {self.end.name}"] if self.end else []
        time = duration(float(given["minutes"]))
        stops = f" and {given['stops']} stops" if given["stops"] < MOST_STOPS else ""
        return f"No trade fits into {time}{stops} on a known way {' '.join(way)}."

    def lines(self, answer: SessionPlan) -> Iterator[str]:
        yield session_terms(answer)
        yield timing_terms(answer)
        for place, session in enumerate(answer["sessions"], 1):
            yield from session_lines(f"{f'{place}.':<3}", session)


def ids_of(terminals: set[LocationNode]) -> frozenset[int]:
    return frozenset(terminal.uex_id for terminal in terminals)


def session_terms(plan: SessionPlan) -> str:
    """The question as it was understood."""
    parts = [plan["ship"], f"{plan['hold']:,} SCU", f"budget {figure(plan['budget'])}"]
    parts += [f"{duration(plan['minutes'])} from {plan['at']}"]
    parts += [f"by way of {' and '.join(plan['via'])}" if plan["via"] else None]
    parts += [plan["destination"] and f"ending at {plan['destination']}"]
    parts += [f"with {goods_list(plan['cargo'])} aboard" if plan["cargo"] else None]
    return f"{', '.join(filter(None, parts))}{keeping_to(plan)}."
