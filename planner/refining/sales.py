"""Selling ore or metal with one ship, from the pilot's place or from a refinery."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import NamedTuple

from catalog.queries.atlas import LocationNode
from planner.hauling import Cargo, is_ore, space_for
from planner.market import Market
from planner.solver.clock import FEE_PER_GOOD, Handling, Pile, total_of
from planner.solver.evaluate import Itinerary
from planner.solver.model import START
from planner.solver.refining import Buyers, Stocks, worth_of


class Sale(NamedTuple):
    """Some cargo on its way to the buyers that are worth their time."""

    market: Market  # Its haul has the cargo, and starts where the sale does.
    itinerary: Itinerary
    start: int  # A refinery's terminal, or START.
    too_far: set[int]  # The goods that are partly left aboard, since a buyer is too far away.


class SalePlanner:
    """A sale planner serves one ship. A `start` is a refinery, or None for the pilot's place."""

    def __init__(self, market: Market, starts: Iterable[LocationNode]) -> None:
        self.market, self.clock = market, market.clock(starts)
        self.buyers = Buyers(market.book, self.clock, market.ship.sizes)
        self._is_ore = cache(is_ore)  # It asks the database, and every refinery would ask again.
        self._clock_from = cache(self.clock.starting_at)
        self._stocks, self.sale = cache(self._make_stocks), cache(self._plan_sale)

    def _make_stocks(self, cargo: Cargo) -> Stocks:
        return tuple(cargo.stocks(self._is_ore))

    def worth(self, cargo: Iterable[Cargo]) -> int:
        """Return what this cargo fetches from its dearest buyers, however far they are."""
        return sum(worth_of(self.buyers.shares(START, self._stocks(each))) for each in cargo)

    def gain(
        self, sale: Sale, instead_of: Collection[int], cargo: Sequence[Cargo], time_value: float
    ) -> float:
        """Return what this cargo adds to a sale in place of some goods, less its detours."""
        if not cargo:
            return 0
        lots, stops = sale.itinerary.lots, sale.itinerary.tour
        needed = {lot.sold for lot in lots if lot.spread.supply.commodity not in instead_of}
        tour = before = (sale.start, *(stops[n] for n in sorted(needed)))
        takings = 0
        for stocks in map(self._stocks, cargo):
            tour = self.buyers.with_stops_for(stocks, tour, time_value)
            takings += worth_of(self.buyers.shares(sale.start, stocks, tour))
        return takings - time_value * (self.clock.empty_tour(tour) - self.clock.empty_tour(before))

    def _plan_sale(
        self, start: LocationNode | None, cargo: tuple[Cargo, ...], time_value: float
    ) -> Sale:
        goods, terminal = list(map(self._stocks, cargo)), start.uex_id if start else START
        market, hold = copy(self.market), space_for(cargo)  # The copy shares the offers.
        market.haul = replace(market.haul, at=start or market.haul.at, cargo=cargo, hold=hold)
        market.ship = market.ship._replace(hold=hold, cargo=tuple(chain(*goods)))
        tour = START, *self.buyers.best_tour(terminal, goods, time_value)[1:]
        itinerary = Itinerary(self._clock_from(terminal), market.ship, tour)
        too_far = set()
        for stocks in goods:
            shares = self.buyers.shares(terminal, stocks, tour)
            for spread, scu in shares:
                itinerary.add(spread, 0, tour.index(spread.demand.terminal), scu)
            if sum(n for _, n in shares) < sum(n for _, n in self.buyers.shares(terminal, stocks)):
                too_far.add(stocks[0].commodity)
        for stop, handling in enumerate(itinerary.unloading):
            best = self.clock.best_handling(tour[stop], handling.pile, time_value)
            if best.is_auto and best.fee <= itinerary.cash[stop]:
                itinerary.set_handling(itinerary.unloading, stop, is_auto=True)
        return Sale(market, itinerary, terminal, too_far)

    def loading_for(self, sale: Sale, time_value: float) -> Handling:
        """Return the loading, at its start, of all that a sale sells."""
        itinerary = sale.itinerary
        sold = {(lot.sold, lot.spread.supply.commodity) for lot in itinerary.lots}
        # A good that goes to several buyers pays its fee at each of them, but here only once.
        repeated = Pile(fee=FEE_PER_GOOD * (len({good for _, good in sold}) - len(sold)))
        pile = total_of([*(each.pile for each in itinerary.unloading), repeated])
        is_affordable = pile.fee < itinerary.net
        return self.clock.best_handling(sale.start, pile, time_value if is_affordable else 0)
