"""How a flight stands: the cash, the cargo aboard, the stops behind and the stops ahead."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby
from math import ceil
from typing import Literal

from pydantic import BaseModel, Field

from members.flights.written import UNKNOWN_MINUTES, WrittenHandling, WrittenLine, WrittenStop
from planner.reservations import OfferKey
from planner.solver.boxes import STANDARD_SIZES, boxes_of

Number = int | float


def tidy(amount: float) -> Number:
    """Return a sum of money or cargo without the noise of floating point."""
    rounded = round(amount, 4)
    return rounded if rounded % 1 else int(rounded)


class Sighting(BaseModel):
    """A sighting is a figure that a member saw at a kiosk, and that replaced UEX's."""

    figure: str
    by: str | None
    at: datetime


class Line(WrittenLine):
    name: str
    price: Number
    available: int | None = Field(
        default=None, description="The stock or the room, if it is known."
    )
    basis: str = "unknown"
    illegal: bool = False
    risks: list[str] = []
    seen: list[Sighting] = []

    @property
    def total(self) -> Number:
        return tidy(self.price * self.scu)

    @property
    def is_short(self) -> bool:
        """Return whether the stock or room is less than this line needs."""
        return self.available is not None and self.available < self.scu

    @property
    def sightings(self) -> list[Sighting]:
        """Return the figures that members saw, joining those of one mark as "price and stock"."""
        return [
            Sighting(figure=" and ".join(each.figure for each in group), by=by, at=at)
            for (by, at), group in groupby(self.seen, lambda each: (each.by, each.at))
        ]


class Handling(WrittenHandling):
    boxes: int = 0
    minutes: float = 0
    fee: Number = 0


class Stop(WrittenStop):
    name: str
    sell: Sequence[Line] = []
    buy: Sequence[Line] = []
    unloading: Handling = Handling()
    loading: Handling = Handling()
    at_risk: Number | None = Field(default=None, description="Money that comes here unmonitored.")
    minute: float | None = Field(
        default=0, description="When it is left, counted from the last planning."
    )

    def line_for(self, key: OfferKey) -> Line | None:
        lines = self.buy if key.side == "buy" else self.sell
        return next((each for each in lines if each.commodity == key.commodity), None)

    def lines_by_offer(self) -> dict[OfferKey, Line]:
        """Return the lines by their offers, in the order of trading."""
        return {key: line for key, _ in self.keyed_lines() if (line := self.line_for(key))}

    @property
    def is_short(self) -> bool:
        return any(line.is_short for line in (*self.sell, *self.buy))

    def handling_for(self, side: str) -> Handling:
        return self.loading if side == "buy" else self.unloading


class Deal(BaseModel):
    """A deal is one purchase or sale that the pilot has made."""

    side: Literal["buy", "sell"]
    commodity: int
    name: str
    scu: Number
    price: Number
    boxes: dict[int, int]


class Visit(BaseModel):
    """A visit is a stop that the pilot has made or skipped."""

    terminal: int
    name: str
    skipped: bool = False
    deals: list[Deal] = []


class Aboard(BaseModel):
    commodity: int
    name: str
    scu: Number = 0
    boxes: dict[int, int] | None = Field(default=None, description="Null if they are not known.")
    cost: Number = 0


class Change(BaseModel):
    """A change says what the last step's replanning did."""

    reason: str
    is_new_plan: bool = Field(description="False if nothing beat carrying on as far as possible.")
    gain: Number = Field(description="The profit over carrying on with the old plan.")
    extra_minutes: int = Field(default=0, description="How much longer it takes than carrying on.")
    expected_before: Number
    differences: list[str]
    note: str | None = None


class Progress(BaseModel):
    """Progress holds all that changes during a flight. Its methods change it in place."""

    cash: Number
    earned: Number = Field(default=0, description="Sales, less what those goods cost and all fees.")
    expected: Number = Field(
        default=0, description="What the whole flight earns if the rest goes to plan."
    )
    aboard: list[Aboard] = []
    stops: list[Stop] = Field(default=[], description="The stops ahead, from the current one.")
    deals: list[Deal] = Field(default=[], description="The trades made so far at this stop.")
    visited: list[Visit] = []
    change: Change | None = None
    due_at: datetime = Field(description="When the current stop should be finished.")
    deadline: datetime | None = Field(default=None, description="When the pilot's time is up.")
    # Only replanning needs the rest.
    at: int | None = None  # The last terminal that the pilot was at. None is the question's start.
    is_docked: bool = False  # The pilot stands at the current stop's kiosk.
    left_at: datetime
    stop_minutes: float = 0  # What the plan allows for reaching the current stop and finishing it.
    declined: list[OfferKey] = []  # Offers at this kiosk of which the pilot wants no more.
    unsold_scu: Number = 0  # What the plan leaves aboard.
    per_minute: float = 0  # What the first plan earned, which is the price of running late.

    @property
    def route(self) -> str:
        names = [each.name for each in self.visited if not each.skipped]
        names += [each.name for each in self.stops]
        first, *others = names or [each.name for each in self.visited] or ["No stops"]
        return f"{first} → {others[-1]}" if others else first

    @property
    def all_deals(self) -> list[Deal]:
        return [*(deal for visit in self.visited for deal in visit.deals), *self.deals]

    @property
    def scu_aboard(self) -> Number:
        return tidy(sum(each.scu for each in self.aboard))

    @property
    def minutes_after_this_stop(self) -> float:
        return minutes_between(self.stops[0].minute, self.stops[-1].minute) if self.stops else 0

    def minutes_late(self, now: datetime) -> float:
        """Return how long after the deadline the plan ends, from where the pilot has got to."""
        if not (self.deadline and self.stops):
            return 0
        finish = max(now, self.due_at) + timedelta(minutes=self.minutes_after_this_stop)
        return max((finish - self.deadline) / timedelta(minutes=1), 0)

    def held(self, commodity: int) -> Aboard | None:
        return next((each for each in self.aboard if each.commodity == commodity), None)

    def follow(self, stops: list[Stop], profit: Number, unsold_scu: Number, now: datetime) -> None:
        """Take these stops as the rest of the flight."""
        self.stops, self.unsold_scu, self.expected = stops, unsold_scu, tidy(self.earned + profit)
        self.start_clock(now, 0)

    def dock(self) -> None:
        self.at, self.is_docked = self.stops[0].terminal, True

    def record(self, deal: Deal) -> None:
        """Move a deal's cargo and money."""
        if (held := self.held(deal.commodity)) is None:
            self.aboard.append(held := Aboard(commodity=deal.commodity, name=deal.name, boxes={}))
        total = deal.price * deal.scu
        if deal.side == "buy":
            self.cash, held.cost = tidy(self.cash - total), tidy(held.cost + total)
            held.scu, boxes = tidy(held.scu + deal.scu), Counter(held.boxes) + Counter(deal.boxes)
        else:
            cost = held.cost * deal.scu / held.scu
            self.cash, self.earned = tidy(self.cash + total), tidy(self.earned + total - cost)
            held.scu, held.cost = tidy(held.scu - deal.scu), tidy(held.cost - cost)
            boxes = Counter(held.boxes) - Counter(deal.boxes)
            if boxes and not deal.boxes and not held.scu % 1:  # The boxes were not those assumed.
                no_larger = tuple(size for size in STANDARD_SIZES if size <= max(boxes))
                boxes = Counter(dict(boxes_of(no_larger).pack(int(held.scu))))
        adds_up = sum(size * count for size, count in boxes.items()) == ceil(held.scu)
        held.boxes = dict(boxes) if adds_up else None
        self.aboard = [each for each in self.aboard if each.scu > 0]
        self.deals.append(deal)

    def pay(self, fee: Number) -> None:
        self.cash, self.earned = tidy(self.cash - fee), tidy(self.earned - fee)

    def leave(self, now: datetime, *, skipped: bool = False) -> None:
        """Put the current stop behind the pilot."""
        stop = self.stops.pop(0)
        visit = Visit(terminal=stop.terminal, name=stop.name, skipped=skipped, deals=self.deals)
        self.visited.append(visit)
        if not skipped:
            self.at, self.left_at = stop.terminal, now
        self.is_docked, self.deals, self.declined = False, [], []
        self.start_clock(now, stop.minute)

    def start_clock(self, now: datetime, minute: float | None) -> None:
        """Set when the current stop is due, given that it is now this minute of the plan."""
        self.stop_minutes = minutes_between(minute, self.stops[0].minute) if self.stops else 0
        self.due_at = now + timedelta(minutes=self.stop_minutes)


def minutes_between(first: float | None, last: float | None) -> float:
    """Return the time between two of a plan's minutes, which are None past an unknown way."""
    return UNKNOWN_MINUTES if first is None or last is None else last - first
