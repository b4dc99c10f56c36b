"""The values that the solvers share. Money is in parts of a credit, and terminals are UEX ids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from planner.solver.boxes import Boxes, Sizes, accepted_by

START = -1  # Stands in for a terminal: where the pilot is, and the source of the cargo aboard.
UNLIMITED = 10**9  # The SCU of a stock or room that nobody has reported.

Tour = tuple[int, ...]  # START, and then the terminal of each stop in order.


@dataclass(frozen=True, slots=True, eq=False)
class Quote:
    """A terminal's offer to sell a commodity, or to buy it."""

    terminal: int
    commodity: int
    price: int
    scu: int = UNLIMITED  # The seller's stock or the buyer's room.
    sizes: Sizes = ()
    cscu: int = 100  # The hundredths in each SCU. A fraction aboard is one SCU that is part full.


class Ship(NamedTuple):
    """The hold, the cash and the cargo that the pilot starts with."""

    hold: int
    cash: int
    sizes: Sizes = ()
    cargo: tuple[Quote, ...] = ()  # What is aboard, as free stock at START.


class Spread(NamedTuple):
    """A seller's stock of one good, and another terminal that buys it."""

    supply: Quote
    demand: Quote
    margin: int
    boxes: Boxes  # Those that both terminals and the ship accept.


def spread_of(supply: Quote, demand: Quote, boxes: Boxes) -> Spread:
    return Spread(supply, demand, demand.price * supply.cscu // 100 - supply.price, boxes)


class Lot(NamedTuple):
    """A lot is boxes that are bought at one stop and sold at a later one."""

    spread: Spread
    bought: int  # The stop's index in the tour. It is 0 for cargo that was aboard at the start.
    sold: int
    scu: int


class OrderBook:
    """The quotes that a plan may use, and the profitable spreads between them."""

    def __init__(self, supply: Iterable[Quote], demand: Iterable[Quote]) -> None:
        self.sellers: dict[int, list[Quote]] = defaultdict(list)  # By terminal.
        self.buyers: dict[int, list[Quote]] = defaultdict(list)  # By commodity, dearest first.
        # A search favours earlier goods, so that a tie tends to go to the cheaper load.
        for quote in sorted(supply, key=lambda quote: (quote.price, quote.commodity)):
            self.sellers[quote.terminal].append(quote)
        for quote in sorted(demand, key=lambda quote: -quote.price):
            self.buyers[quote.commodity].append(quote)

    def bids_for(self, supply: Quote) -> Iterator[Quote]:
        """Yield other terminals' quotes that pay more than this stock costs, best first."""
        for demand in self.buyers[supply.commodity]:
            if demand.price <= supply.price:
                return
            if demand.terminal != supply.terminal:
                yield demand

    def spreads_by_buyer(self, stocks: Iterable[Quote], sizes: Sizes) -> dict[int, list[Spread]]:
        """Return the spreads from these stocks that a ship with these box sizes can carry."""
        spreads = defaultdict(list)
        for supply in stocks:
            for demand in self.bids_for(supply):
                if boxes := accepted_by(supply.sizes, demand.sizes, sizes):
                    spreads[demand.terminal].append(spread_of(supply, demand, boxes))
        return spreads
