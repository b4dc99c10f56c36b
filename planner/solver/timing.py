"""What a trip costs in time and in fees. Times are in seconds, and fees in parts of a credit."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache, lru_cache
from math import inf
from typing import Literal, NamedTuple

from planner.solver.boxes import Boxes
from planner.solver.units import PARTS

Loading = Literal["auto", "hand", "ignore"]
Setting = Literal["space_station", "city", "other"]

SPEEDS = {"XS": 0.165, "S": 0.165, "M": 0.231, "L": 0.282, "XL": 0.344}  # Gm a second, by pad.
STOP_MINUTES: dict[Setting, float] = {"space_station": 4, "city": 10, "other": 6}
SHORTEST_TRIP = 1  # What a trip counts as in a rate, if the pilot says that it takes no time.
AUTO_LOAD_SECONDS = 120  # For loading at a stop, and again for unloading.
AUTO_LOAD_CREDITS = 150  # For each good.
# The seconds and the credits for auto-loading one box, by its size.
AUTO_LOAD_BOXES = {
    1: (2, 30),
    2: (3, 55),
    4: (5, 100),
    8: (8, 190),
    16: (12, 360),
    24: (15, 495),
    32: (18, 680),
}
QUICKEST_AUTO_LOAD = min(seconds / size for size, (seconds, _) in AUTO_LOAD_BOXES.items())


class Pace(NamedTuple):
    """The figures that a pilot may change."""

    speed: float = SPEEDS["M"]
    jump_minutes: float = 5
    stop_minutes: float | None = None  # None goes by the kind of place.
    box_seconds: float = 30
    loading: Loading = "auto"

    def minutes_at(self, setting: Setting) -> float:
        return STOP_MINUTES[setting] if self.stop_minutes is None else self.stop_minutes


class Berth(NamedTuple):
    """What the clock needs to know of a terminal."""

    position: Hashable  # One end of a passage.
    setting: Setting = "other"
    is_auto_load: bool = False


class Passage(NamedTuple):
    gm: float  # With an estimate for each flight that has no report.
    jumps: int = 0
    is_estimated: bool = False


class Pile(NamedTuple):
    """Some boxes: how many, and what auto-load would take to move them."""

    boxes: float = 0
    seconds: float = 0
    fee: float = 0

    def plus(self, other: "Pile") -> "Pile":
        return Pile(self.boxes + other.boxes, self.seconds + other.seconds, self.fee + other.fee)

    def repeated(self) -> "Pile":
        """As more of a good whose own fee is already counted."""
        return Pile(self.boxes, self.seconds, self.fee - AUTO_LOAD_CREDITS * PARTS)


NO_PILE = Pile()


class Handling(NamedTuple):
    """The loading at a stop, or the unloading."""

    seconds: float
    fee: int
    is_auto: bool


NO_HANDLING = Handling(0, 0, False)


class TripTime(NamedTuple):
    approach: float  # The empty flight to the seller, with its jumps.
    flight: float
    jumps: float
    stops: float
    loading: float
    unloading: float


@lru_cache(maxsize=64)
def box_pile(size: int) -> Pile:
    """A size that the game does not have counts as the next one up, or as two of its largest."""
    larger = [each for each in AUTO_LOAD_BOXES if each >= size]
    seconds, credits = AUTO_LOAD_BOXES[min(larger, default=32)]
    times = 1 if larger else 2
    return Pile(1, seconds * times, credits * times * PARTS)


@lru_cache(maxsize=1 << 16)
def pile_of(boxes: Boxes, scu: int) -> Pile:
    """This much of one good, in the fewest boxes."""
    if not scu:
        return NO_PILE
    pile = Pile(fee=AUTO_LOAD_CREDITS * PARTS)
    for size, count in boxes.pack(scu).items():
        _, seconds, fee = box_pile(size)
        pile = pile.plus(Pile(count, count * seconds, count * fee))
    return pile


@lru_cache(maxsize=256)
def pile_per_scu(boxes: Boxes) -> Pile:
    """One SCU's share of the largest box."""
    largest = boxes.sizes[0]
    return Pile(*(part / largest for part in box_pile(largest)))


def heaped(piles: Iterable[Pile]) -> Pile:
    return Pile(*map(sum, zip(*piles, strict=True)))


class Clock:
    def __init__(
        self,
        pace: Pace,
        berths: Mapping[int, Berth],  # By terminal.
        passage: Callable[[Hashable, Hashable], Passage | None],  # None if there is no way.
    ) -> None:
        self.pace, self.berths, self.passage = pace, berths, cache(passage)
        self.flight_and_jumps = cache(self._time_passage)
        self.stop = cache(self._time_stop)
        self.box_seconds = 0 if pace.loading == "ignore" else pace.box_seconds
        offered = {terminal for terminal, berth in berths.items() if berth.is_auto_load}
        self.auto_loaders = offered if pace.loading == "auto" else set()

    def position(self, terminal: int) -> Hashable:
        return self.berths[terminal].position

    def _time_passage(self, start: Hashable, end: Hashable) -> tuple[float, float]:
        passage = self.passage(start, end)
        if passage is None:
            return inf, 0
        return passage.gm / self.pace.speed, passage.jumps * self.pace.jump_minutes * 60

    def travel(self, start: Hashable, end: Hashable) -> float:
        """Infinite if there is no way."""
        return sum(self.flight_and_jumps(start, end))

    def _time_stop(self, terminal: int) -> float:
        return 60 * self.pace.minutes_at(self.berths[terminal].setting)

    def handling(self, terminal: int, pile: Pile) -> Handling:
        """By auto-load, where that is offered and quicker."""
        if not pile.boxes:
            return NO_HANDLING
        by_hand, by_auto = pile.boxes * self.box_seconds, AUTO_LOAD_SECONDS + pile.seconds
        if by_auto < by_hand and terminal in self.auto_loaders:
            return Handling(by_auto, int(pile.fee), True)
        return Handling(by_hand, 0, False)

    def trip(self, at: Hashable | None, seller: int, buyer: int, pile: Pile) -> TripTime:
        start, end = self.position(seller), self.position(buyer)
        return TripTime(
            0 if at is None else self.travel(at, start),
            *self.flight_and_jumps(start, end),
            self.stop(seller) + self.stop(buyer),
            self.handling(seller, pile).seconds,
            self.handling(buyer, pile).seconds,
        )
