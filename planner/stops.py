"""Where a pilot is willing to stop, and where a ship is able to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from catalog.models import Vehicle
from catalog.queries.atlas import LocationNode, atlas
from catalog.queries.kinds import Named
from catalog.queries.ships import pad_needed
from planner.travel import Navigator


class StopRule(NamedTuple):
    """One test that every stop of a plan must pass."""

    option: str  # The field that sets it.
    reason: str  # Ends "a stop that is ...". Any detail follows a colon.
    allows: Callable[[LocationNode], bool]

    @property
    def short_reason(self) -> str:
        return self.reason.partition(":")[0]


def is_at_station(node: LocationNode) -> bool:
    return node.place_kind == "space_station"


def has_auto_load(node: LocationNode) -> bool:
    """Return whether a terminal, or any live terminal of a place, offers auto-load."""
    return any(each.is_auto_load and each.is_live for each in node.walk())


# The kinds of stop that a pilot may keep to, by the name that an answer gives each.
ONLY = {
    "stations": StopRule("stations_only", "not at a space station", is_at_station),
    "auto-load": StopRule("auto_load_only", "without auto-load", has_auto_load),
    "monitored space": StopRule(
        "monitored_only", "outside monitored space", lambda node: node.is_monitored
    ),
}


@dataclass(frozen=True)
class StopLimits:
    """What a pilot keeps away from, and the only kinds of stop that they accept."""

    avoid: Sequence[Named] = ()  # Locations and goods.
    only: Sequence[str] = ()  # Keys of ONLY.

    @cached_property
    def navigator(self) -> Navigator:
        places = (each for each in self.avoid if isinstance(each, LocationNode))
        return Navigator([each for each in places if each.kind == "star_system"])

    @cached_property
    def rules(self) -> list[StopRule]:
        rules = [ONLY[kind] for kind in self.only]
        if places := [each for each in self.avoid if isinstance(each, LocationNode)]:
            within = {node for place in places for node in place.walk()}
            avoided = within.union(*map(atlas().terminals_in, places))
            rules.insert(0, StopRule("avoid", "avoided", lambda node: node not in avoided))
        return rules


def ship_rules(ship: Vehicle | None, *, moves_cargo: bool = True) -> Iterator[StopRule]:
    """Yield the rules that a ship's size and its need for a loading dock make."""
    if ship and (pad := pad_needed(ship)):
        reason = f"too small to land at: no pad takes the {ship}, which needs size {pad}"
        yield StopRule("ship", reason, lambda stop: stop.may_land(pad))
    if ship and ship.is_loading_dock and moves_cargo:
        reason = f"without a loading dock: the {ship} needs one"
        yield StopRule("ship", reason, lambda stop: "has_loading_dock" in stop.facilities)
