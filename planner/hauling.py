"""A pilot's situation, as plain values: the ship, the money, the cargo and the limits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from catalog.models import Vehicle
from catalog.queries.atlas import LocationNode
from catalog.queries.kinds import Named
from planner.solver.clock import Timing
from planner.solver.model import START, Quote, Ship
from planner.solver.sessions.problem import MOST_STOPS
from planner.solver.units import to_parts
from planner.stops import StopLimits

LARGEST_HOLD, LARGEST_BUDGET = 1_000_000, 10**12


class Cargo(NamedTuple):
    """One good that is aboard."""

    good: Named
    scu: int
    boxes: Mapping[int, int] | None = None  # Counts by size. None is whatever a buyer accepts.

    def stocks(self) -> list[Quote]:
        """Return the cargo as the solver takes it, which is apart for each size of box."""
        if self.boxes is None:
            return [Quote(START, self.good.uex_id, 0, self.scu)]
        return [
            Quote(START, self.good.uex_id, 0, size * n, (size,)) for size, n in self.boxes.items()
        ]


@dataclass(frozen=True)
class Haul:
    """Everything that decides which offers a plan may use, and how long it takes."""

    hold: int
    budget: Decimal = Decimal(0)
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

    def ship(self) -> Ship:
        sizes = tuple(self.vehicle.container_sizes) if self.vehicle else ()
        stocks = tuple(stock for each in self.cargo for stock in each.stocks())
        return Ship(self.hold, to_parts(self.budget), sizes, stocks)


class Schedule(NamedTuple):
    """The time that a session has, and the places that it must call at."""

    minutes: float
    most_stops: int = MOST_STOPS
    end: LocationNode | None = None
    via: Sequence[LocationNode] = ()
