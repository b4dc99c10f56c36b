"""The best loads over all pairs of terminals, found by bounding pairs and solving only a few."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from heapq import heappop, heappush
from typing import NamedTuple

from catalog.planner.core.boxes import Sizes, accepted_by
from catalog.planner.core.relaxation import Good, Problem
from catalog.planner.core.search import Search

EFFORT = 700_000  # In Search's units, for one question. Real prices need under a tenth of it.


class Offer(NamedTuple):
    """A terminal's offer to sell a commodity, or to buy it."""

    terminal: int
    commodity: int
    price: int
    scu: int | None  # The seller's stock or the buyer's room. None is unknown, and caps nothing.
    sizes: Sizes = ()
    reported_at: datetime | None = None


class Limits(NamedTuple):
    hold: int
    budget: int
    sizes: Sizes = ()


class Deal(NamedTuple):
    supply: Offer
    demand: Offer
    good: Good


class Trade(NamedTuple):
    seller: int
    buyer: int
    distance: int | None
    cargo: list[tuple[Deal, int]]  # With the SCU of each.
    cost: int
    profit: int
    bound: int  # No load earns more between the two. It is the profit, once that is proven best.


class Ranking(NamedTuple):
    trades: list[Trade]
    is_exact: bool  # False if EFFORT ran out before every load and place was proven.


class Market:
    def __init__(self, supply: Iterable[Offer], demand: Iterable[Offer]) -> None:
        self.sellers: dict[int, list[Offer]] = defaultdict(list)
        self.buyers: dict[int, list[Offer]] = defaultdict(list)  # By commodity, dearest first.
        for offer in sorted(demand, key=lambda offer: -offer.price):
            self.buyers[offer.commodity].append(offer)
        # The search favours earlier goods, so that a tie tends to go to the cheaper load.
        for offer in sorted(supply, key=lambda offer: (offer.price, offer.commodity)):
            self.sellers[offer.terminal].append(offer)

    def bids_for(self, supply: Offer) -> Iterator[Offer]:
        """Other terminals' offers of more than it costs, best first."""
        for demand in self.buyers[supply.commodity]:
            if demand.price <= supply.price:
                return
            if demand.terminal != supply.terminal:
                yield demand

    def bids(self) -> Iterator[tuple[Offer, Offer]]:
        """Every profitable match of supply and demand."""
        for offers in self.sellers.values():
            for supply in offers:
                yield from ((supply, demand) for demand in self.bids_for(supply))

    def deals_from(self, seller: int, limits: Limits) -> dict[int, list[Deal]]:
        """By buyer, the goods of which at least one box is within the limits."""
        deals = defaultdict(list)
        for supply in self.sellers[seller]:
            within = most_of(supply, limits)
            for demand in self.bids_for(supply) if within else ():
                boxes = accepted_by(supply.sizes, demand.sizes, limits.sizes)
                room = within if demand.scu is None else min(within, demand.scu)
                if boxes and (most := boxes.at_most(room)):
                    good = Good(supply.price, demand.price - supply.price, most, boxes)
                    deals[demand.terminal].append(Deal(supply, demand, good))
        return deals


def most_of(supply: Offer, limits: Limits) -> int:
    most = min(limits.hold, limits.budget // supply.price)
    return most if supply.scu is None else min(most, supply.scu)


def rough_bound(goods: Iterable[tuple[int, int, int]], limits: Limits) -> int:
    """From each good's price, margin and most SCU: what the stock, hold and budget each allow."""
    by_stock = by_hold = by_budget = 0
    for price, margin, most in goods:
        by_stock += margin * most
        by_hold = max(by_hold, margin * limits.hold)
        by_budget = max(by_budget, margin * limits.budget // price)
    return min(by_stock, by_hold, by_budget)


Distance = Callable[[int, int], int | None]
Rank = tuple[bool, int, bool, int]
ANY_BUYER = -1


class Entry(NamedTuple):
    """A seller, a pair or a pair's search, at the best rank that it could still reach."""

    rank: Rank
    seller: int
    buyer: int
    distance: int | None
    deals: list[Deal]
    search: Search | None = None


def rank_of(profit: int, distance: int | None, stops: int | None) -> Rank:
    """Lower is better. Among equals the shorter trip wins, and an unknown one loses."""
    if distance is None:
        return stops is not None, -profit, True, 0
    # The shift keeps apart any two ratios that differ, as a Fraction would but faster.
    score = profit if stops is None else (profit << 128) // (distance + stops)
    return False, -score, False, distance


def best_trades(
    market: Market, limits: Limits, distance: Distance, *, top: int, stops: int | None = None
) -> Ranking:
    """By profit or, given what both stops cost in distance, by profit over the whole distance."""
    queue: list[Entry] = []
    for seller, offers in market.sellers.items():
        at_best_prices = [
            (supply.price, demand.price - supply.price, most_of(supply, limits))
            for supply in offers
            if (demand := next(market.bids_for(supply), None))
        ]
        if bound := rough_bound(at_best_prices, limits):
            heappush(queue, Entry(rank_of(bound, 0, stops), seller, ANY_BUYER, 0, []))

    trades: list[Trade] = []
    effort, is_exact = EFFORT, True
    while queue and len(trades) < top:
        _, seller, buyer, gm, deals, search = entry = heappop(queue)
        if buyer == ANY_BUYER:
            for buyer, deals in market.deals_from(seller, limits).items():
                bound = rough_bound([deal.good[:3] for deal in deals], limits)
                gm = distance(seller, buyer)
                heappush(queue, Entry(rank_of(bound, gm, stops), seller, buyer, gm, deals))
        elif search and search.is_solved:
            trades.append(trade_of(entry, search))
        elif effort > 0:
            if search:
                effort += search.work
                search.advance(effort - search.work)
            else:
                search = search_of(deals, limits)
            effort -= search.work
            heappush(queue, entry._replace(rank=rank_of(search.bound, gm, stops), search=search))
        else:
            search, share, is_exact = search or search_of(deals, limits), EFFORT // 4 // top, False
            while search.work < share and not search.is_solved:
                search.advance(share - search.work)
            trades.append(trade_of(entry, search))
    trades.sort(key=lambda t: (rank_of(t.profit, t.distance, stops), t.seller, t.buyer))
    return Ranking(trades, is_exact)


def search_of(deals: list[Deal], limits: Limits) -> Search:
    return Search(Problem([deal.good for deal in deals], limits.hold, limits.budget))


def trade_of(entry: Entry, search: Search) -> Trade:
    cargo = [(deal, scu) for deal, scu in zip(entry.deals, search.load, strict=True) if scu]
    cargo.sort(key=lambda line: -line[0].good.margin * line[1])
    cost = search.problem.cost(search.load)
    return Trade(
        entry.seller, entry.buyer, entry.distance, cargo, cost, search.profit, search.bound
    )
