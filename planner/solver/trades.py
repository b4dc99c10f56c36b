"""The best loads over all pairs of terminals, found by bounding pairs and solving only a few."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from heapq import heappop, heappush
from typing import NamedTuple

from planner.solver.boxes import Sizes, accepted_by
from planner.solver.relaxation import Good, Load, Problem
from planner.solver.search import LoadSearch
from planner.solver.timing import Pile, heaped, pile_of

EFFORT = 800_000  # In LoadSearch's units, for one question. Real prices need a small part of it.


class Quote(NamedTuple):
    """A terminal's offer to sell a commodity, or to buy it."""

    terminal: int
    commodity: int
    price: int
    scu: int | None  # The seller's stock or the buyer's room. None is unknown, and caps nothing.
    sizes: Sizes = ()
    reported_at: datetime | None = None


Bid = tuple[Quote, Quote]  # Supply, and another terminal's demand for it at a higher price.


class Limits(NamedTuple):
    hold: int
    budget: int
    sizes: Sizes = ()


class Spread(NamedTuple):
    supply: Quote
    demand: Quote
    good: Good


class Trade(NamedTuple):
    seller: int
    buyer: int
    distance: int | None  # Where the ranking goes by it.
    cargo: list[tuple[Spread, int]]  # With the SCU of each.
    cost: int
    profit: int
    bound: int  # No load earns more between the two. It is the profit, once that is proven best.

    @property
    def pile(self) -> Pile:
        return heaped(pile_of(spread.good.boxes, scu) for spread, scu in self.cargo)


class Ranking(NamedTuple):
    trades: list[Trade]
    is_exact: bool  # False if EFFORT ran out before every load and place was proven.


class OrderBook:
    def __init__(self, supply: Iterable[Quote], demand: Iterable[Quote]) -> None:
        self.sellers: dict[int, list[Quote]] = defaultdict(list)
        self.buyers: dict[int, list[Quote]] = defaultdict(list)  # By commodity, dearest first.
        for offer in sorted(demand, key=lambda offer: -offer.price):
            self.buyers[offer.commodity].append(offer)
        # The search favours earlier goods, so that a tie tends to go to the cheaper load.
        for offer in sorted(supply, key=lambda offer: (offer.price, offer.commodity)):
            self.sellers[offer.terminal].append(offer)

    def bids_for(self, supply: Quote) -> Iterator[Quote]:
        """Other terminals' offers of more than it costs, best first."""
        for demand in self.buyers[supply.commodity]:
            if demand.price <= supply.price:
                return
            if demand.terminal != supply.terminal:
                yield demand

    def bids(self) -> Iterator[Bid]:
        for offers in self.sellers.values():
            for supply in offers:
                yield from ((supply, demand) for demand in self.bids_for(supply))

    def best_bids(self, seller: int) -> list[Bid]:
        """For each of its goods the best price anywhere, as if for any amount in any box."""
        return [
            (supply, demand._replace(scu=None, sizes=supply.sizes))
            for supply in self.sellers[seller]
            if (demand := next(self.bids_for(supply), None))
        ]

    def bids_by_buyer(self, seller: int) -> dict[int, list[Bid]]:
        bids = defaultdict(list)
        for supply in self.sellers[seller]:
            for demand in self.bids_for(supply):
                bids[demand.terminal].append((supply, demand))
        return bids


def spreads_in(bids: list[Bid], limits: Limits) -> list[Spread]:
    """Those of which at least one box is within the limits."""
    deals = []
    for supply, demand in bids:
        boxes = accepted_by(supply.sizes, demand.sizes, limits.sizes)
        caps = limits.hold, limits.budget // supply.price, supply.scu, demand.scu
        if boxes and (most := boxes.at_most(min(cap for cap in caps if cap is not None))):
            good = Good(supply.price, demand.price - supply.price, most, boxes)
            deals.append(Spread(supply, demand, good))
    return deals


def rough_bound(bids: list[Bid], limits: Limits) -> int:
    """The least of what the stock, the hold and the budget would each allow on its own."""
    hold, budget, _ = limits
    by_stock = best_margin = by_budget = 0
    for supply, demand in bids:  # This runs for every bid, so it calls no functions.
        margin, most = demand.price - supply.price, budget // supply.price
        if most > hold:
            most = hold
        if supply.scu is not None and most > supply.scu:
            most = supply.scu
        if demand.scu is not None and most > demand.scu:
            most = demand.scu
        if most:
            by_stock += margin * most
            if margin > best_margin:
                best_margin = margin
            if margin * budget > by_budget * supply.price:
                by_budget = margin * budget // supply.price
    return min(by_stock, best_margin * hold, by_budget)


Distance = Callable[[int, int], int | None]
Rank = tuple[bool, int, bool, int]
ANY_BUYER = -1


# A seller, a pair or a pair's search, at the best rank that it could still reach.
Entry = tuple[Rank, int, int, int | None, list[Bid], LoadSearch | None]


def rank_of(profit: int, distance: int | None, stops: int | None) -> Rank:
    """Lower is better. Among equals the shorter trip wins, and an unknown one loses."""
    if distance is None:
        return stops is not None, -profit, True, 0
    # The shift keeps apart any two ratios that differ, as a Fraction would but faster.
    score = profit if stops is None else (profit << 128) // (distance + stops)
    return False, -score, False, distance


def best_trades(
    market: OrderBook,
    limits: Limits,
    distance: Distance,
    *,
    top: int,
    stops: int | None = None,
    is_linked: Callable[[int, int], bool] = lambda seller, buyer: True,
) -> Ranking:
    """By profit or, given what both stops cost in distance, by profit over the whole distance."""
    queue: list[Entry] = []
    for seller in market.sellers:
        if bound := rough_bound(market.best_bids(seller), limits):
            heappush(queue, (rank_of(bound, 0, stops), seller, ANY_BUYER, 0, [], None))

    trades: list[Trade] = []
    effort, is_exact = EFFORT, True
    while queue and len(trades) < top:
        _, seller, buyer, gm, bids, search = heappop(queue)
        if buyer == ANY_BUYER:
            for buyer, bids in market.bids_by_buyer(seller).items():
                bound = rough_bound(bids, limits)
                if bound and is_linked(seller, buyer):
                    gm = distance(seller, buyer)
                    heappush(queue, (rank_of(bound, gm, stops), seller, buyer, gm, bids, None))
            continue
        if search and search.is_solved:
            trades.append(trade_of(bids, limits, gm, search.load, search.bound))
            continue
        if search:
            effort -= search.advance(effort)
        elif goods := [deal.good for deal in spreads_in(bids, limits)]:
            search = LoadSearch(Problem(goods, limits.hold, limits.budget))
            effort -= search.work
        else:
            continue
        if effort > 0:
            heappush(queue, (rank_of(search.bound, gm, stops), seller, buyer, gm, bids, search))
        else:  # The rest are taken as they come, each with a little more work.
            is_exact = False
            search.run(EFFORT // 4 // top)
            trades.append(trade_of(bids, limits, gm, search.load, search.bound))
    trades.sort(key=lambda t: (rank_of(t.profit, t.distance, stops), t.seller, t.buyer))
    return Ranking(trades, is_exact)


def trade_of(
    bids: list[Bid], limits: Limits, distance: int | None, load: Load, bound: int
) -> Trade:
    lines = zip(spreads_in(bids, limits), load, strict=True)
    cargo = [(spread, scu) for spread, scu in lines if scu]
    cargo.sort(key=lambda line: -line[0].good.margin * line[1])
    seller, buyer = (quote.terminal for quote in bids[0])
    cost = sum(spread.good.price * scu for spread, scu in cargo)
    profit = sum(spread.good.margin * scu for spread, scu in cargo)
    return Trade(seller, buyer, distance, cargo, cost, profit, bound)
