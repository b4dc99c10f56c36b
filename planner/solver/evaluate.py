"""The exact time, fees, cash and hold of any itinerary. Every plan is built and checked here."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from math import inf
from operator import attrgetter
from typing import NamedTuple

from planner.solver.boxes import NO_BOXES, Boxes
from planner.solver.clock import FEE_PER_GOOD, Clock, Handling, Passage, Pile, pile_of
from planner.solver.model import START, UNLIMITED, Lot, Quote, Ship, Spread, Tour

NO_HANDLING = Handling()
Traded = Iterable[tuple[Quote, int]]  # With the SCU of each.


class Parcel(NamedTuple):
    """All of one good that is sold at a stop, or bought."""

    quote: Quote
    scu: int  # A part-full SCU counts as one.
    cscu: int  # The exact quantity, in hundredths of an SCU.
    boxes: Mapping[int, int]  # Counts by size, largest first.
    traded_before: int  # SCU, on earlier visits to this terminal.


class Visit(NamedTuple):
    """One stop of an itinerary. The last three figures are those on leaving."""

    terminal: int
    passage: Passage | None  # From the stop before. None if there is no known way.
    arrives: float
    sell: list[Parcel]
    unloading: Handling
    buy: list[Parcel]
    loading: Handling
    leaves: float
    cash: int
    aboard: int


class Itinerary:
    """A tour and its cargo. Lots are added one by one, and never past a limit.

    Its lists have an entry for each stop of the tour, and give the figures on leaving that stop.
    """

    def __init__(
        self, clock: Clock, ship: Ship, tour: Tour, time_value: float = 0, taken: Traded = ()
    ) -> None:
        """Start with no lots. A second is worth `time_value`, and `taken` is already used up."""
        self.clock, self.ship, self.tour = clock, ship, tour
        self.time_value, self.taken = time_value, taken
        self.seconds = clock.empty_tour(tour)
        self.lots: list[Lot] = []
        self.traded = dict(taken)
        self.free = [ship.hold - sum(quote.scu for quote in ship.cargo)] * len(tour)
        self.cash = [ship.cash] * len(tour)
        self.loading, self.unloading = [NO_HANDLING] * len(tour), [NO_HANDLING] * len(tour)
        self._parcels: set[tuple[int, Quote]] = set()  # Each pays auto-load's fee for a good once.

    def with_lots(self, tour: Tour, lots: Iterable[Lot] = (), deadline: float = inf) -> "Itinerary":
        """Return another itinerary on the same terms, with as much of these lots as fits."""
        new = Itinerary(self.clock, self.ship, tour, self.time_value, self.taken)
        for lot in sorted(lots, key=attrgetter("bought")):
            new.add(*lot, deadline)
        return new

    def extended(self, terminal: int) -> "Itinerary":
        """Return a copy that goes on to one more stop."""
        new = Itinerary.__new__(Itinerary)
        new.clock, new.ship, new.time_value = self.clock, self.ship, self.time_value
        new.tour, new.taken = (*self.tour, terminal), self.taken
        new.seconds = self.seconds + self.clock.hop(self.tour[-1], terminal)
        new.lots, new.traded, new._parcels = [*self.lots], {**self.traded}, {*self._parcels}
        new.free, new.cash = [*self.free, self.free[-1]], [*self.cash, self.cash[-1]]
        new.loading, new.unloading = [*self.loading, NO_HANDLING], [*self.unloading, NO_HANDLING]
        return new

    @property
    def net(self) -> int:
        """Return what the cash grows by. The cargo aboard at the start counts as free."""
        return self.cash[-1] - self.ship.cash

    @property
    def fees(self) -> int:
        return int(sum(handling.fee for handling in self.loading + self.unloading))

    def left(self, quote: Quote) -> int:
        return quote.scu - self.traded.get(quote, 0)

    def capacity(self, spread: Spread, bought: int, sold: int, most: int = UNLIMITED) -> int:
        """Return the most SCU that stock, room, hold and cash allow between these two stops."""
        supply, demand, _, boxes = spread
        traded = self.traded
        scu = min(most, supply.scu - traded.get(supply, 0), demand.scu - traded.get(demand, 0))
        if bought:
            cash = min(self.cash[bought:sold])
            scu = min(scu, cash // supply.price, *self.free[bought:sold])
        return boxes.at_most(scu) if scu > 0 else 0

    def add(self, spread: Spread, bought: int, sold: int, scu: int, deadline: float = inf) -> int:
        """Add as much of a lot as every limit allows, and return how many SCU that is."""
        supply, demand, margin, boxes = spread
        scu = self.capacity(spread, bought, sold, scu)
        was_on, was_off = self.loading[bought], self.unloading[sold]
        while scu:
            pile = pile_of(boxes, scu)
            on = self._joined(was_on, bought, supply, pile) if bought else was_on
            off = self._joined(was_off, sold, demand, pile)
            seconds = on.seconds - was_on.seconds + off.seconds - was_off.seconds
            outlay = supply.price * scu + int(on.fee - was_on.fee)
            net = margin * scu - int(on.fee - was_on.fee + off.fee - was_off.fee)
            if outlay > (cash := min(self.cash[bought:sold])):
                scu = boxes.at_most(scu * cash // outlay)
            elif seconds > 0 and self.seconds + seconds > deadline:
                scu = fewer_boxes(boxes, scu, (deadline - self.seconds) / seconds)
            elif net < 0 and min(self.cash[sold:]) + net < 0:
                return 0
            else:
                self.lots.append(Lot(spread, bought, sold, scu))
                self.loading[bought], self.unloading[sold] = on, off
                self.seconds += seconds
                self._parcels.update(((bought, supply), (sold, demand)))
                for quote in (supply, demand):
                    self.traded[quote] = self.traded.get(quote, 0) + scu
                for stop in range(bought, sold) if bought else ():
                    self.cash[stop] -= outlay
                    self.free[stop] -= scu
                for stop in range(sold, len(self.tour)):
                    self.cash[stop] += net
                    self.free[stop] += 0 if bought else scu
                break
        return scu

    def _joined(self, handling: Handling, stop: int, quote: Quote, more: Pile) -> Handling:
        """Return a stop's loading or unloading with more boxes of one good."""
        if not more.boxes:
            return handling
        if handling is not NO_HANDLING:
            boxes, seconds, fee = handling.pile
            fee -= FEE_PER_GOOD * ((stop, quote) in self._parcels)
            more = Pile(boxes + more.boxes, seconds + more.seconds, fee + more.fee)
        return self.clock.best_handling(self.tour[stop], more, self.time_value)

    def set_handling(self, side: list[Handling], stop: int, *, is_auto: bool) -> None:
        """Change how one stop's boxes are moved. `side` is `loading` or `unloading`."""
        old = side[stop]
        new = side[stop] = self.clock.handling(old.pile, is_auto)
        self.seconds += new.seconds - old.seconds
        self.cash[stop:] = [cash + int(old.fee - new.fee) for cash in self.cash[stop:]]

    def save_fees(self, deadline: float) -> None:
        """Use time that is to spare to load by hand, where that saves the most a second."""
        savings = [
            (self.clock.handling(each.pile, False).seconds - each.seconds, each.fee, stop, side)
            for side in (self.loading, self.unloading)
            for stop, each in enumerate(side)
            if each.is_auto
        ]
        for seconds, _, stop, side in sorted(savings, key=lambda each: each[0] / each[1]):
            if self.seconds + seconds <= deadline:
                self.set_handling(side, stop, is_auto=False)

    def visits(self) -> Iterator[Visit]:
        """Yield the stops as a pilot flies them."""
        traded: Counter[Quote] = Counter()

        def parcels(lots: list[tuple[Quote, Lot]]) -> list[Parcel]:
            found = []
            for quote in dict(lots):
                scu, cscu, counts = 0, 0, Counter[int]()
                for (supply, _, _, boxes), _, _, more in (lot for q, lot in lots if q is quote):
                    scu, cscu = scu + more, cscu + more * supply.cscu
                    counts.update(None if boxes is NO_BOXES else boxes.pack(more))
                largest_first = dict(sorted(counts.items(), reverse=True))
                found.append(Parcel(quote, scu, cscu, largest_first, traded[quote]))
                traded[quote] += scu
            return sorted(found, key=lambda parcel: -parcel.cscu * parcel.quote.price)

        seconds, before = 0.0, START
        for stop, terminal in enumerate(self.tour[1:], 1):
            off, on = self.unloading[stop], self.loading[stop]
            arrives = seconds + sum(self.clock.flight_and_jumps(before, terminal))
            seconds += self.clock.hop(before, terminal) + off.seconds + on.seconds
            sell = parcels([(lot.spread.demand, lot) for lot in self.lots if lot.sold == stop])
            buy = parcels([(lot.spread.supply, lot) for lot in self.lots if lot.bought == stop])
            passage, aboard = self.clock.passage(before, terminal), self.ship.hold - self.free[stop]
            cash, before = self.cash[stop], terminal
            yield Visit(terminal, passage, arrives, sell, off, buy, on, seconds, cash, aboard)


def fewer_boxes(boxes: Boxes, scu: int, share: float) -> int:
    """Return a smaller quantity that goes halfway from its number of boxes to `share` of that."""
    counts = boxes.pack(scu)
    surplus = max(1, int(sum(counts.values()) * (1 - share) / 2))
    for size in sorted(counts):
        dropped = min(surplus, counts[size])
        scu, surplus = scu - dropped * size, surplus - dropped
    return scu
