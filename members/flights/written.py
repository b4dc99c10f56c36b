"""Reading a plan that a planner gave, and working out how much of it can still be flown."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, inf
from typing import Annotated, Any, Literal, Self

from django.db.models import Max
from pydantic import BaseModel, Field, field_validator, model_validator

from catalog.models import Vehicle
from catalog.queries.offers import Side
from members.kiosk import UexId
from members.reservations.claims import Quantities
from members.reservations.offers import offers_for, terminals_for
from planner.hauling import LARGEST_BUDGET, LARGEST_HOLD, Haul
from planner.market import Market
from planner.reservations import OfferKey, Reservations
from planner.solver.boxes import LARGEST_BOX, accepted_by
from planner.solver.clock import SPEEDS, Clock, Timing
from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Quote, Ship, spread_of
from planner.solver.sessions.problem import MOST_STOPS

UNKNOWN_MINUTES, LONGEST_MINUTES = 60, 8 * 60
MOST_LINES = 100
HULL_C_SCU = 4_608  # The largest hold in the game, for a catalog that lists none so large.
FASTEST = Timing(speed=max(SPEEDS.values()), jump_minutes=0, stop_minutes=0, loading="ignore")

QuoteFinder = Callable[[OfferKey], Quote | None]
Finite = Annotated[float, Field(allow_inf_nan=False)]
BoxSize = Annotated[int, Field(ge=1, le=LARGEST_BOX)]
BoxCount = Annotated[int, Field(ge=0, le=LARGEST_HOLD)]


class UnflyableError(Exception):
    """No ship could fly a plan."""


class WrittenLine(BaseModel):
    commodity: UexId
    scu: int | Finite = Field(ge=0.01, le=LARGEST_HOLD)
    boxes: dict[BoxSize, BoxCount] = {}


class WrittenHandling(BaseModel):
    by: Literal["hand", "auto"] | None = None


class WrittenStop(BaseModel):
    terminal: UexId
    sell: Sequence[WrittenLine] = Field(default=[], max_length=MOST_LINES)
    buy: Sequence[WrittenLine] = Field(default=[], max_length=MOST_LINES)
    unloading: WrittenHandling = WrittenHandling()
    loading: WrittenHandling = WrittenHandling()

    @field_validator("sell", "buy")
    @classmethod
    def one_line_a_good(cls, lines: Sequence[WrittenLine]) -> list[WrittenLine]:
        merged: dict[int, WrittenLine] = {}
        for line in lines:
            if (first := merged.setdefault(line.commodity, line)) is not line:
                first.scu += line.scu
                first.boxes = dict(Counter(first.boxes) + Counter(line.boxes))
        return list(merged.values())

    def keyed_lines(self) -> Iterator[tuple[OfferKey, WrittenLine]]:
        """Yield each line with its offer, in the order of trading."""
        sides: dict[Side, Sequence[WrittenLine]] = {"sell": self.sell, "buy": self.buy}
        for side, lines in sides.items():
            yield from ((OfferKey(self.terminal, each.commodity, side), each) for each in lines)


class WrittenPlan(BaseModel):
    """A written plan is a trade, a session or a sale as a planner gave it.

    Its other keys are ignored. In place of `stops`, a trade may have `from`, `to` and `cargo`.
    """

    stops: list[WrittenStop] = Field(max_length=MOST_STOPS)
    minutes: Annotated[Finite, Field(ge=0)] | None = Field(
        None, description="A claim lasts this long: 8 hours at most, and one hour if it is null."
    )
    net_profit: Finite | None = None

    @model_validator(mode="before")
    @classmethod
    def trade_as_stops(cls, given: Any) -> Any:
        """Read a trade's `from`, `to` and `cargo` as two stops."""
        if not (isinstance(given, dict) and {"from", "to", "cargo"} <= given.keys()):
            return given
        cargo, loading, unloading = (given.get(k, {}) for k in ("cargo", "loading", "unloading"))
        seller = {"terminal": given["from"], "buy": cargo, "loading": loading}
        buyer = {"terminal": given["to"], "sell": cargo, "unloading": unloading}
        return given | {"stops": [seller, buyer]}

    @model_validator(mode="after")
    def has_cargo(self) -> Self:
        if not quantities(self.stops):
            raise ValueError("the plan has no cargo")
        return self

    @property
    def claimed_minutes(self) -> float:
        minutes = UNKNOWN_MINUTES if self.minutes is None else self.minutes
        return min(max(minutes, 1), LONGEST_MINUTES)


def quantities(stops: Sequence[WrittenStop]) -> Quantities:
    """Return the whole SCU that these stops take from each offer."""
    total = Counter[OfferKey]()
    for stop in stops:
        for key, line in stop.keyed_lines():
            total[key] += ceil(line.scu)
    return dict(total)


@dataclass
class Stack:
    """A stack is boxes of one size and origin that are aboard, and not yet matched to a sale."""

    quote: Quote | None  # None if the seller no longer offers it.
    stop: int
    size: int | None  # None is not known.
    scu: int


def as_written(
    stops: Sequence[WrittenStop], clock: Clock, ship: Ship, quote_at: QuoteFinder
) -> Itinerary:
    """Return as much of these stops' trades as the quotes, the hold and the cash allow."""
    itinerary = Itinerary(clock, ship, (START, *(stop.terminal for stop in stops)))
    aboard: dict[int, list[Stack]] = defaultdict(list)
    for own in ship.cargo:
        aboard[own.commodity].append(Stack(own, 0, max(own.sizes, default=None), own.scu))
    lots = Counter[tuple[int, int, Quote | None, Quote | None]]()
    for number, stop in enumerate(stops, 1):
        for key, line in stop.keyed_lines():
            quote, stacks = quote_at(key), aboard[key.commodity]
            if key.side == "sell":
                for stack, scu in unloaded(stacks, line):
                    lots[stack.stop, number, stack.quote, quote] += scu
            else:
                stacks += [Stack(quote, number, size, scu) for size, scu in by_size(line)]
    for (bought, sold, supply, demand), scu in sorted(lots.items(), key=lambda lot: lot[0][:2]):
        if supply and demand and (boxes := accepted_by(supply.sizes, demand.sizes, ship.sizes)):
            itinerary.add(spread_of(supply, demand, boxes), bought, sold, scu)
    for number, stop in enumerate(stops, 1):
        for side, how in ((itinerary.unloading, stop.unloading), (itinerary.loading, stop.loading)):
            if how.by == "auto" and side[number].pile.boxes and stop.terminal in clock.auto_loaders:
                itinerary.set_handling(side, number, is_auto=True)
    return itinerary


def by_size(line: WrittenLine) -> list[tuple[int | None, int]]:
    """Return a line's SCU in each size of box, or all under None if its boxes do not add up."""
    parts: list[tuple[int | None, int]] = [(size, size * n) for size, n in line.boxes.items()]
    return parts if sum(scu for _, scu in parts) == ceil(line.scu) else [(None, ceil(line.scu))]


def unloaded(stacks: list[Stack], line: WrittenLine) -> Iterator[tuple[Stack, int]]:
    """Take a sale out of the stacks: first the boxes that it names, and then any."""
    wanted, is_fractional = ceil(line.scu), bool(line.scu % 1)

    def is_part_full(stack: Stack) -> bool:
        return stack.quote is not None and stack.quote.cscu < 100

    for size, most in [*by_size(line), (None, wanted)]:
        for stack in sorted(stacks, key=lambda each: is_part_full(each) != is_fractional):
            if size in (None, stack.size) and (scu := min(stack.scu, most, wanted)):
                stack.scu, most, wanted = stack.scu - scu, most - scu, wanted - scu
                yield stack, scu


def largest_hold() -> int:
    """Return the SCU of the largest hold of any ship that can be flown."""
    ships = Vehicle.objects.browsable().filter(is_concept=False, scu__lte=LARGEST_HOLD)
    return max(int(ships.aggregate(most=Max("scu"))["most"] or 0), HULL_C_SCU)


def require_flyable(plan: WrittenPlan) -> None:
    """Refuse a plan that the largest and fastest ship could not fly, whatever stock there is."""
    wanted, hold = quantities(plan.stops), largest_hold()
    offers = offers_for(wanted)
    carried, brought = Counter[int](), Counter[int]()  # What is sold unbought was aboard.
    for key, line in (pair for stop in plan.stops for pair in stop.keyed_lines()):
        carried[key.commodity] += ceil(line.scu) * (1 if key.side == "buy" else -1)
        brought[key.commodity] = max(brought[key.commodity], -carried[key.commodity])
    if any(scu + brought[good] for good, scu in carried.items()):
        raise UnflyableError("This plan buys cargo that it never sells.")
    too_much = f"This plan carries more than the largest ship's hold, which is {hold:,} SCU."
    if brought.total() > hold:
        raise UnflyableError(too_much)

    terminals = terminals_for([stop.terminal for stop in plan.stops])
    clock = Market(Haul(hold, timing=FASTEST), Reservations([])).clock_for(terminals)
    cargo = tuple(Quote(START, good, 0, scu) for good, scu in brought.items() if scu)
    quotes = {key: Quote(key.terminal, key.commodity, 1) for key in offers if key in wanted}
    flown = as_written(plan.stops, clock, Ship(hold, LARGEST_BUDGET, cargo=cargo), quotes.get)
    if any(flown.traded.get(quotes[key]) != scu for key, scu in wanted.items()):
        raise UnflyableError(too_much)
    if LONGEST_MINUTES * 60 < flown.seconds < inf:
        raise UnflyableError("No ship could fly this plan in 8 hours.")
