"""The rules for what flying, stopping and loading cost, in seconds and in parts of a credit."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache, lru_cache
from itertools import pairwise
from math import inf
from typing import Literal, NamedTuple

from planner.solver.boxes import NO_BOXES, Boxes
from planner.solver.model import START, Tour
from planner.solver.units import PARTS

Loading = Literal["auto", "hand", "ignore"]
PlaceKind = Literal["space_station", "city", "other"]

SPEEDS = {"XS": 0.165, "S": 0.165, "M": 0.231, "L": 0.282, "XL": 0.344}  # Gm a second, by pad.
STOP_MINUTES: dict[PlaceKind, float] = {"space_station": 4, "city": 10, "other": 6}
SHORTEST_TRIP = 1  # What a trip counts as in a rate, if the pilot says that it takes no time.
LEAST_GAIN = 0.001 / 60  # The share of a sale's takings that each extra second must add.
AUTO_LOAD_SECONDS = 120  # For loading at a stop, and again for unloading.
FEE_PER_GOOD = 150 * PARTS
# The seconds and the credits for auto-loading one box, by its size.
AUTO_LOAD_SECONDS_BY_SIZE = {1: 2, 2: 3, 4: 5, 8: 8, 16: 12, 24: 15, 32: 18}
AUTO_LOAD_CREDITS_BY_SIZE = {1: 30, 2: 55, 4: 100, 8: 190, 16: 360, 24: 495, 32: 680}


class Timing(NamedTuple):
    """The assumptions about time that a pilot may change."""

    speed: float = SPEEDS["M"]
    jump_minutes: float = 5
    stop_minutes: float | None = None  # None goes by the kind of place.
    box_seconds: float = 30
    loading: Loading = "auto"

    def minutes_at(self, kind: PlaceKind) -> float:
        return STOP_MINUTES[kind] if self.stop_minutes is None else self.stop_minutes


class Site(NamedTuple):
    """What the clock needs to know of a terminal, or of where the pilot starts."""

    position: Hashable  # Shared by all that are no distance apart. None is next to everything.
    kind: PlaceKind = "other"
    is_auto_load: bool = False


class Passage(NamedTuple):
    """The way from one position to another."""

    distance: int  # In parts of a Gm, with an estimate for each flight that has no report.
    jumps: int = 0
    is_estimated: bool = False


class Pile(NamedTuple):
    """A number of boxes, with the seconds and the fee that it takes to auto-load them."""

    boxes: float = 0
    seconds: float = 0
    fee: float = 0


class Handling(NamedTuple):
    """The loading or the unloading at one stop."""

    pile: Pile = Pile()
    seconds: float = 0
    fee: float = 0
    is_auto: bool = False


@lru_cache(maxsize=64)
def box_pile(size: int) -> Pile:
    """Return one box. A size that the game lacks counts as the next one up, or as two of 32."""
    larger = [each for each in AUTO_LOAD_SECONDS_BY_SIZE if each >= size]
    size, times = min(larger, default=32), 1 if larger else 2
    credits = AUTO_LOAD_CREDITS_BY_SIZE[size]
    return Pile(1, AUTO_LOAD_SECONDS_BY_SIZE[size] * times, credits * times * PARTS)


@lru_cache(maxsize=1 << 16)
def pile_of(boxes: Boxes, scu: int) -> Pile:
    """Return this much of one good in the fewest boxes, with auto-load's fee for the good."""
    if boxes is NO_BOXES:
        return Pile()
    counts = boxes.pack(scu).items()
    piles = [Pile(*(count * part for part in box_pile(size))) for size, count in counts]
    return total_of([*piles, Pile(fee=FEE_PER_GOOD if scu else 0)])


@lru_cache(maxsize=256)
def pile_per_scu(boxes: Boxes) -> Pile:
    """Return one SCU's share of the largest box."""
    if boxes is NO_BOXES:
        return Pile()
    return Pile(*(part / boxes.sizes[0] for part in box_pile(boxes.sizes[0])))


def total_of(piles: Iterable[Pile]) -> Pile:
    return Pile(*map(sum, zip(*piles, strict=True)))


class Clock:
    """A clock times flights, stops and loading for one pilot among one set of terminals."""

    def __init__(
        self,
        timing: Timing,
        sites: Mapping[int, Site],  # By terminal, and for START.
        passage: Callable[[Hashable, Hashable], Passage | None],  # None if there is no way.
        docked_at: int | None = None,  # A terminal at whose kiosk the pilot already stands.
    ) -> None:
        self.timing, self.sites, self.docked_at = timing, sites, docked_at
        self._passage, self.hop = passage, cache(self._time_hop)
        self.estimate_per_scu = cache(self._estimate_per_scu)
        self._box_seconds = 0 if timing.loading == "ignore" else timing.box_seconds
        offered = {terminal for terminal, site in sites.items() if site.is_auto_load}
        self.auto_loaders = offered if timing.loading == "auto" else set()

    def starting_at(self, terminal: int) -> "Clock":
        """Return a clock for a pilot who starts at one of its terminals."""
        return Clock(self.timing, {**self.sites, START: self.sites[terminal]}, self._passage)

    def passage(self, start: int, end: int) -> Passage | None:
        first, last = self.sites[start].position, self.sites[end].position
        return Passage(0) if first is None else self._passage(first, last)

    def flight_and_jumps(self, start: int, end: int) -> tuple[float, float]:
        """Return the seconds in flight, which are infinite if there is no way, and in jumps."""
        if (passage := self.passage(start, end)) is None:
            return inf, 0
        timing = self.timing
        return passage.distance / PARTS / timing.speed, passage.jumps * timing.jump_minutes * 60

    def stop(self, terminal: int) -> float:
        return 60 * self.timing.minutes_at(self.sites[terminal].kind)

    def _time_hop(self, start: int, end: int) -> float:
        """Return the seconds from leaving one stop to leaving the next, with nothing to load."""
        if start == START and end == self.docked_at:
            return 0
        return sum(self.flight_and_jumps(start, end)) + self.stop(end)

    def empty_tour(self, tour: Tour) -> float:
        return sum(self.hop(start, end) for start, end in pairwise(tour))

    def detours(self, tour: Tour, terminal: int) -> list[float]:
        """Return the seconds that a stop at this terminal would add after each stop of a tour."""
        hop = self.hop
        between = [hop(a, terminal) + hop(terminal, b) - hop(a, b) for a, b in pairwise(tour)]
        return [*between, hop(tour[-1], terminal)]

    def handling(self, pile: Pile, is_auto: bool) -> Handling:
        if is_auto:
            return Handling(pile, AUTO_LOAD_SECONDS + pile.seconds, pile.fee, True)
        return Handling(pile, pile.boxes * self._box_seconds, 0, False)

    def seconds_a_box(self, size: int, is_auto: bool) -> float:
        """Return the seconds that one more box adds."""
        return box_pile(size).seconds if is_auto else self._box_seconds

    def best_handling(self, terminal: int, pile: Pile, time_value: float) -> Handling:
        """Return auto-load if it is offered and saves time worth its fee, or else by hand.

        `time_value` is what a second is worth: 0 loads by hand, and infinity the quicker way.
        """
        by_hand = self.handling(pile, False)
        if terminal in self.auto_loaders and by_hand.seconds > AUTO_LOAD_SECONDS:
            by_auto = self.handling(pile, True)
            if (by_hand.seconds - by_auto.seconds) * time_value > by_auto.fee:
                return by_auto
        return by_hand

    def _estimate_per_scu(
        self, terminal: int, boxes: Boxes, hold: int, time_value: float
    ) -> tuple[float, float]:
        """Return the seconds and the fee to handle one SCU of a hold full of the largest boxes."""
        if terminal == START:
            return 0, 0
        pile = Pile(*(hold * part for part in pile_per_scu(boxes)))
        _, seconds, fee, _ = self.best_handling(terminal, pile, time_value)
        return seconds / hold, fee / hold
