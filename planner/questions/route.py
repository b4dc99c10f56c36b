"""How do I get there?"""

from collections.abc import Iterator

from typing_extensions import TypedDict

from catalog.models import StarSystem, Terminal
from catalog.queries.atlas import LocationNode, atlas
from planner.fields import NamesField
from planner.question import Answer, Question, answer_with, location_field
from planner.solver.legs import ROUNDING, Kind, Leg
from planner.solver.routes import StarMap, Way
from planner.travel import Navigator, Number, Waypoint, length_of, waypoint, waypoint_name
from planner.wording import distance, indented_table, keeping_to
from toolkit.columns import Column

LEG_KINDS = {
    "flight": "fly",
    "derived_flight": "fly (derived)",
    "jump": "jump",
    "synthetic_jump": "jump (synthetic)",
    "unlisted": "way not listed",
}

# Spelt as a call because "from" is a keyword.
Journey = TypedDict(
    "Journey",
    {"from": Waypoint, "to": Waypoint, "distance_gm": Number | None, "estimated_gm": Number | None},
)


class RouteLeg(Journey):
    kind: Kind


class RoutePlan(Journey, Answer):
    legs: list[RouteLeg]
    avoid: list[str]


class RouteQuestion(Question):
    name, title, icon = "route", "Plan a route", "route"
    purpose = "The shortest way between two places or terminals."
    answer_type, needs, positional = RoutePlan, (Terminal,), ("from", "to")

    origin = location_field(required=True, label="From", help_text="a place or terminal")
    destination = location_field(required=True, label="To", help_text="a place or terminal")
    avoid = NamesField(
        [StarSystem], "star system", help_text="star systems to stay out of, between commas"
    )

    def work_out(self) -> RoutePlan:
        start, end = self.cleaned_data["origin"], self.cleaned_data["destination"]
        navigator = Navigator(self.cleaned_data["avoid"])
        if "star_system" in (start.kind, end.kind) and start.system is end.system:
            way, note = None, "One is a whole star system, and the other is in it. Name a place."
        else:
            way = navigator.way(start, end)
            note = remark_on(way) if way else why_no_route(navigator, start, end)
        closed = [
            f"{node.name} is not in the live game." for node in (start, end) if not node.is_live
        ]
        return {
            "from": waypoint(start),
            "to": waypoint(end),
            **length_of(way),
            "legs": [described(leg, navigator.star_map) for leg in way.legs] if way else [],
            "avoid": [system.name for system in navigator.avoid],
            **answer_with(*closed, note),
        }

    def lines(self, answer: RoutePlan) -> Iterator[str]:
        ends = f"{waypoint_name(answer['from'])} → {waypoint_name(answer['to'])}"
        yield f"{ends}{keeping_to(answer)}: {distance(answer)}"
        rows = [
            [leg_kind(leg), waypoint_name(leg["from"]), waypoint_name(leg["to"]), distance(leg)]
            for leg in answer["legs"]
        ]
        yield from indented_table(["leg", "from", "to", Column("distance", align="right")], rows)


def described(leg: Leg, star_map: StarMap) -> RouteLeg:
    known = atlas().by_kind

    def named(orbit: int) -> Waypoint:
        if orbit in known["orbit"]:
            return waypoint(known["orbit"][orbit])
        system = known["star_system"][star_map.systems[orbit]]
        return waypoint(system) | {"name": "an unknown orbit"}

    length = length_of(star_map.way_along([leg]))
    return {"from": named(leg.start), "to": named(leg.end), "kind": leg.kind, **length}


def remark_on(way: Way) -> str:
    if not way.legs:
        return "They share a place or an orbit, which UEX counts as 0 Gm."
    if way.distance is None:
        return "UEX has no distance for part of this way, so its length is unknown." + (
            " The estimate counts that part as the median flight." if way.estimate else ""
        )
    lengths = [leg.distance for leg in way.legs if leg.kind != "unlisted"]
    gap = abs(sum(filter(None, lengths)) - way.distance)
    if None in lengths or gap > ROUNDING:
        return "The total was reported from end to end, without saying by which way."
    return "UEX rounds each figure, so the legs do not quite add up." if gap else ""


def why_no_route(navigator: Navigator, start: LocationNode, end: LocationNode) -> str:
    if Navigator().way(start, end):
        return navigator.why_no_way(start, end)
    for node in (start, end):
        if not (node.system or node.orbit):
            return f"UEX does not say where {node.name} is."
    return f"No live jump point is known to link {start.name} to {end.name}."


def leg_kind(leg: RouteLeg) -> str:
    return LEG_KINDS[leg["kind"]]
