"""The route question: what is the shortest way between two places?"""

from collections.abc import Iterator

from typing_extensions import TypedDict

from catalog.models import StarSystem, Terminal
from catalog.queries.atlas import LocationNode, atlas
from planner.fields import NamesField
from planner.question import Answer, Question, answer_with, location_field
from planner.solver.legs import ROUNDING, Kind, Leg
from planner.solver.routes import StarMap, Way
from planner.solver.units import Number
from planner.travel import Navigator, Waypoint, length_of, waypoint, waypoint_name
from planner.wording import distance, indented_table, keeping_to
from toolkit.columns import Column

LEG_KINDS = {
    "flight": "fly",
    "derived_flight": "fly",
    "jump": "jump",
    "synthetic_jump": "jump",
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
    purpose = "Find the shortest way between two places or terminals."
    answer_type, needs, positional = RoutePlan, (Terminal,), ("from", "to")

    origin = location_field(
        required=True, label="From", help_text="The place or terminal to start from."
    )
    destination = location_field(
        required=True, label="To", help_text="The place or terminal to go to."
    )
    avoid = NamesField(
        [StarSystem],
        "star system",
        help_text="Stay out of these star systems. Put commas between them.",
    )

    def work_out(self) -> RoutePlan:
        start, end = self.cleaned_data["origin"], self.cleaned_data["destination"]
        navigator = Navigator(self.cleaned_data["avoid"])
        if "star_system" in (start.kind, end.kind) and start.system is end.system:
            system = start if start.kind == "star_system" else end
            way, note = None, f"{system.name} is a whole star system. Name a place in it."
        else:
            way = navigator.way(start, end)
            note = note_on(way) if way else why_no_route(navigator, start, end)
        closed = [
            f"{node.name} is not in the live game." for node in (start, end) if not node.is_live
        ]
        return {
            "from": waypoint(start),
            "to": waypoint(end),
            **length_of(way),
            "legs": [route_leg(leg, navigator.star_map) for leg in way.legs] if way else [],
            "avoid": [system.name for system in navigator.avoid],
            **answer_with(*closed, note),
        }

    def lines(self, answer: RoutePlan) -> Iterator[str]:
        ends = f"{waypoint_name(answer['from'])} → {waypoint_name(answer['to'])}"
        yield f"{ends}{keeping_to(answer)}: {route_length(answer)}"
        rows = [
            [leg_kind(leg), waypoint_name(leg["from"]), waypoint_name(leg["to"]), distance(leg)]
            for leg in answer["legs"]
        ]
        yield from indented_table(["leg", "from", "to", Column("distance", align="right")], rows)


def route_leg(leg: Leg, star_map: StarMap) -> RouteLeg:
    known = atlas().by_kind

    def named(orbit: int) -> Waypoint:
        if orbit in known["orbit"]:
            return waypoint(known["orbit"][orbit])
        system = known["star_system"][star_map.systems[orbit]]
        return waypoint(system) | {"name": "an unknown orbit"}

    length = length_of(star_map.way_along(leg))
    return {"from": named(leg.start), "to": named(leg.end), "kind": leg.kind, **length}


def note_on(way: Way) -> str:
    if not way.legs:
        return "Both are in the same place or orbit, which UEX counts as 0 Gm."
    if way.distance is None:
        return "UEX has no distance for part of this way, so its length is unknown." + (
            " The estimate counts that part as a flight of typical length." if way.estimate else ""
        )
    lengths = [leg.distance for leg in way.legs if leg.kind != "unlisted"]
    gap = abs(sum(filter(None, lengths)) - way.distance)
    if None in lengths or gap > ROUNDING:
        return "UEX gives the total distance, but does not say which way it was measured."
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


def route_length(plan: RoutePlan) -> str:
    """Return the end of a route's heading: its length, or why it has none."""
    if plan["distance_gm"] is not None or plan["estimated_gm"] is not None:
        return distance(plan)
    return "distance not known" if plan["legs"] else "no route found"
