"""A pilot's situation, as plain values: the ship, the money, the cargo and the limits."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil
from typing import NamedTuple

from catalog.models import Vehicle
from catalog.queries.atlas import LocationNode
from catalog.queries.commodities import families
from catalog.queries.kinds import Named
from planner.solver.boxes import IN_PODS
from planner.solver.clock import Timing
from planner.solver.model import START, Quote, Ship
from planner.solver.sessions.problem import MOST_STOPS
from planner.solver.units import to_parts
from planner.stops import StopLimits

LARGEST_HOLD, LARGEST_BUDGET = 1_000_000, 10**12


def is_ore(good: Named) -> bool:
    lineage = families().lineages.get(good.id)
    return bool(lineage and lineage.commodity.is_raw)


class Cargo(NamedTuple):
    """One good that is aboard. A fraction of an SCU is in a box of 1 SCU, unless it is ore."""

    good: Named
    scu: Decimal | int  # In whole hundredths.
    boxes: Mapping[int, int] | None = None  # Counts by size. None is whatever a buyer accepts.
    paid: Decimal | None = None  # For each SCU. None is unknown, and counts as free.

    def stocks(self, is_ore: Callable[[Named], bool] = is_ore) -> Iterator[Quote]:
        """Yield this cargo for the solver: a quote for each box size, and one for a fraction."""
        good, (whole, cscu) = self.good.uex_id, divmod(int(self.scu * 100), 100)
        sizes = IN_PODS if not self.boxes and is_ore(self.good) else ()
        if self.boxes:
            full = Counter(self.boxes) - Counter({1: bool(cscu)})
            yield from (Quote(START, good, 0, size * n, (size,)) for size, n in full.items())
        elif whole:
            yield Quote(START, good, 0, whole, sizes)
        if cscu:
            yield Quote(START, good, 0, 1, sizes or (1,), cscu)


def space_for(cargo: Iterable[Cargo]) -> int:
    """Return how many SCU of a hold this cargo takes up."""
    return sum(ceil(each.scu) for each in cargo)


@dataclass(frozen=True)
class Haul:
    """Everything that decides which offers a plan may use, and how long it takes."""

    hold: int
    budget: Decimal = Decimal(0)  # All of the pilot's cash, with the reserve.
    vehicle: Vehicle | None = None
    at: LocationNode | None = None  # None is wherever the first seller is.
    is_docked: bool = False  # `at` is a terminal, and the pilot already stands at its kiosk.
    cargo: Sequence[Cargo] = ()
    stops: StopLimits = StopLimits()  # noqa: RUF009  It is frozen.
    timing: Timing = Timing()  # noqa: RUF009
    max_age: Decimal | None = None
    illegal: bool = False
    known_demand: bool = False
    may_buy: bool = True
    buy_in: LocationNode | None = None
    sell_in: LocationNode | None = None
    reserve: Decimal = Decimal(0)  # Cash that is never spent.
    only_goods: Sequence[Named] = ()  # If there are any, nothing else is bought.

    def ship(self) -> Ship:
        sizes = tuple(self.vehicle.container_sizes) if self.vehicle else ()
        stocks = tuple(stock for each in self.cargo for stock in each.stocks())
        return Ship(
            self.hold, to_parts(self.budget - min(self.reserve, self.budget)), sizes, stocks
        )


class Schedule(NamedTuple):
    """The time that a session has, and the places that it must call at."""

    minutes: float
    most_stops: int = MOST_STOPS
    end: LocationNode | None = None
    via: Sequence[LocationNode] = ()
