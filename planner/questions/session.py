"""The session question: which stops earn the most from here, in the time that a pilot has?"""

from collections.abc import Iterator
from itertools import combinations

from django.core.exceptions import ValidationError

from catalog.queries.atlas import LocationNode
from catalog.queries.kinds import LOCATIONS
from planner.fields import NamesField, SwitchField
from planner.hauling import Schedule, space_for
from planner.itinerary import PlannedItinerary, planned
from planner.itinerary_text import goods_list, itinerary_lines
from planner.market import live_terminals
from planner.question import location_field, top_field
from planner.questions.options import (
    HaulQuestion,
    at_field,
    budget_field,
    cargo_field,
    hold_field,
    illegal_field,
    minutes_field,
    only_field,
    reserve_field,
    stops_field,
)
from planner.reasons import why_no_session
from planner.solver.sessions import find_sessions
from planner.stops import ship_rules
from planner.terms import CargoTerms, cargo_terms, ship_and_budget_phrases, timing_terms
from planner.wording import duration, keeping_to

MOST_VIAS, MOST_SESSIONS = 4, 10


class SessionPlan(CargoTerms):
    sessions: list[PlannedItinerary]
    destination: str | None
    via: list[str]


class SessionQuestion(HaulQuestion):
    name, title, icon = "session", "Plan a session", "schedule"
    purpose = "Find the stops that earn the most from where you are, in the time that you have."
    answer_type, results = SessionPlan, "sessions"
    field_order = ["at", "ship", "scu", "budget", "minutes", "loop", "destination", "via", "cargo"]
    field_order += ["reserve", "only"]
    usual = 6

    at = at_field()
    scu = hold_field()
    budget = budget_field()
    minutes = minutes_field()
    loop = SwitchField(
        label="End where I began", help_text="End the session at the place where it began."
    )
    destination = location_field(
        label="End at", help_text="End the session at this terminal, or in this place."
    )
    via = NamesField(
        LOCATIONS.values(),
        "place or terminal",
        label="By way of",
        help_text="Places that the session must stop at, in any order.",
    )
    cargo = cargo_field(
        help_text="What you carry at the start, in SCU, such as Gold=20. "
        "Write Gold=20@5,800 to say what you paid for each SCU."
    )
    reserve = reserve_field()
    only = only_field()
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
        if self.cleaned_data.get("loop") and self.cleaned_data.get("destination"):
            self.add_error("loop", "End where you began or somewhere else, not both.")
        for name, message in [] if self.errors else list(self.conflicts()):
            self.add_error(name, message)
        self.check_size("avoid", "Avoid some star systems or goods.")

    def conflicts(self) -> Iterator[tuple[str, str]]:
        """Yield each field that the rest of the question makes impossible, and why."""
        haul, schedule = self.haul(), self.schedule()
        if (aboard := space_for(haul.cargo)) > haul.hold:
            yield "cargo", f"{aboard:,} SCU do not fit in a hold of {haul.hold:,}."
        required = [("via", place) for place in schedule.via]
        if schedule.end:
            required.append(("loop" if self.cleaned_data["loop"] else "destination", schedule.end))
        stops = [self.market.stops_in(place) for _, place in required]
        for (name, place), terminals in zip(required, stops, strict=True):
            if not terminals:
                yield name, self.why_no_stop(place)
        if all(stops) and (needed := fewest_stops(stops)) > schedule.most_stops:
            yield "stops", f"The {len(required)} places that you must stop at need {needed} stops."

    def why_no_stop(self, place: LocationNode) -> str:
        terminals = live_terminals(place)
        for option, reason, allows in (
            *self.stop_limits.rules,
            *ship_rules(self.cleaned_data["ship"]),
        ):
            if terminals and not (terminals := set(filter(allows, terminals))):
                why = "" if option == "avoid" else f", which is {reason}"
                return f"{self.option(option)} rules out {place.name}{why}."
        return f"{place.name} has no live terminal to stop at."

    def schedule(self) -> Schedule:
        given = self.cleaned_data
        end = given["at"] if given["loop"] else given["destination"]
        return Schedule(float(given["minutes"]), int(given["stops"]), end, given["via"])

    def work_out(self) -> SessionPlan:
        market, schedule = self.market, self.schedule()
        problem = market.session(schedule)
        found = find_sessions(problem, int(self.cleaned_data["top"])).sessions
        note = None if found else why_no_session(market, schedule, problem)
        return {
            "sessions": [planned(each, market) for each in found],
            **cargo_terms(market, schedule, problem, next(iter(found), None), self.ore_note, note),
            "destination": schedule.end.name if schedule.end else None,
            "via": [place.name for place in schedule.via],
        }

    def lines(self, answer: SessionPlan) -> Iterator[str]:
        yield session_terms(answer)
        yield timing_terms(answer)
        for place, session in enumerate(answer["sessions"], 1):
            yield from itinerary_lines(f"{place}.", session)


def fewest_stops(places: list[set[LocationNode]]) -> int:
    """Return how few terminals it takes to call at one of each set. One can serve several."""
    serves = {
        frozenset(n for n, each in enumerate(places) if one in each) for one in set().union(*places)
    }
    return next(
        count
        for count in range(len(places) + 1)
        if any(len(frozenset().union(*some)) == len(places) for some in combinations(serves, count))
    )


def session_terms(plan: SessionPlan) -> str:
    """Return the question as it was understood."""
    parts = ship_and_budget_phrases(plan)
    parts += [f"{duration(plan['minutes'])} from {plan['at']}"]
    parts += [f"by way of {' and '.join(plan['via'])}" if plan["via"] else None]
    parts += [plan["destination"] and f"ending at {plan['destination']}"]
    parts += [f"with {goods_list(plan['cargo'])} aboard" if plan["cargo"] else None]
    return f"{', '.join(filter(None, parts))}{keeping_to(plan)}."
