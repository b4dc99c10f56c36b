"""The trades that earn the most an hour, with room in the list for more than one seller."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from heapq import heappop, heappush, nlargest
from math import inf

from planner.solver.boxes import accepted_by
from planner.solver.hourly_load import TOLERANCE, RateSearch
from planner.solver.relaxation import Problem
from planner.solver.timing import (
    AUTO_LOAD_SECONDS,
    NO_PILE,
    QUICKEST_AUTO_LOAD,
    SHORTEST_TRIP,
    STOP_MINUTES,
    Clock,
    Pile,
    pile_per_scu,
)
from planner.solver.trades import (
    ANY_BUYER,
    EFFORT,
    Bid,
    Limits,
    OrderBook,
    Ranking,
    Trade,
    rough_bound,
    spreads_in,
    trade_of,
)

PER_SELLER = 2  # Trades listed for one seller, while other sellers have any.

# A seller, a pair or a solved trade, by minus the best rate that it could still reach.
HourlyEntry = tuple[float, int, int, list[Bid], Trade | None]


def best_hourly_trades(
    market: OrderBook, limits: Limits, clock: Clock, *, top: int, at: Hashable | None = None
) -> Ranking:
    """By net profit over the whole time, which begins with the empty flight from `at`."""
    return HourlyRanking(market, limits, clock, top, at).run()


class HourlyRanking:
    def __init__(
        self, market: OrderBook, limits: Limits, clock: Clock, top: int, at: Hashable | None
    ) -> None:
        self.market, self.limits, self.clock, self.top, self.at = market, limits, clock, top, at
        self.queue: list[HourlyEntry] = []
        self.effort, self.is_exact = EFFORT + top * EFFORT // 800, True
        self._rates: dict[int, list[float]] = defaultdict(list)  # Each seller's best few so far.
        self._to_beat = 0.0  # Enough trades for the list are known to earn this.
        for seller in market.sellers:
            if rate := self._sellers_rate(seller):
                heappush(self.queue, (-rate, seller, ANY_BUYER, [], None))

    def run(self) -> Ranking:
        found: list[tuple[float, int, int, Trade]] = []
        listed: Counter[int] = Counter()
        waiting: list[HourlyEntry] = []  # Of sellers that have had their share of the list.
        share = PER_SELLER
        while (self.queue or waiting) and len(found) < self.top:
            if not self.queue:
                self.queue, waiting = sorted(waiting), []
                sellers = {seller for _, seller, *_ in self.queue}
                share += max(1, (self.top - len(found)) // len(sellers))
            entry = heappop(self.queue)
            rank, seller, buyer, bids, trade = entry
            if listed[seller] >= share:
                waiting.append(entry)
            elif trade:
                found.append((rank, seller, buyer, trade))
                listed[seller] += 1
            elif buyer == ANY_BUYER:
                for buyer, bids in self.market.bids_by_buyer(seller).items():
                    if rate := self._rough_rate(seller, buyer, bids):
                        heappush(self.queue, (-rate, seller, buyer, bids, None))
            else:
                self._solve(entry)
        ranked = sorted(found, key=lambda each: (-self._rate_of(each[3]), each[1], each[2]))
        return Ranking([trade for *_, trade in ranked], self.is_exact)

    def _seconds(self, seller: int, buyer: int, pile: Pile) -> float:
        return max(sum(self.clock.trip(self.at, seller, buyer, pile)), SHORTEST_TRIP)

    def _rate_of(self, trade: Trade) -> float:
        fees = sum(self.clock.handling(end, trade.pile).fee for end in trade[:2])
        return (trade.profit - fees) / self._seconds(trade.seller, trade.buyer, trade.pile)

    def _at_best(self, bids: list[Bid]) -> tuple[int, Pile]:
        """The rough bound, and the fewest SCU that could earn it, in the largest boxes."""
        margin, per_scu = 1, inf
        for supply, demand in bids:
            if boxes := accepted_by(supply.sizes, demand.sizes, self.limits.sizes):
                margin = max(margin, demand.price - supply.price)
                per_scu = min(per_scu, pile_per_scu(boxes).boxes)
        if per_scu == inf:
            return 0, NO_PILE
        profit = rough_bound(bids, self.limits)
        return profit, Pile(profit / margin * per_scu, profit / margin * QUICKEST_AUTO_LOAD)

    def _rough_rate(self, seller: int, buyer: int, bids: list[Bid]) -> float:
        profit, pile = self._at_best(bids)
        return profit / self._seconds(seller, buyer, pile)

    def _sellers_rate(self, seller: int) -> float:
        """As if the best buyer of each good were next door, and as quick as any can be."""
        clock = self.clock
        profit, pile = self._at_best(self.market.best_bids(seller))
        seconds = 0 if self.at is None else clock.travel(self.at, clock.position(seller))
        seconds += clock.stop(seller) + clock.handling(seller, pile).seconds
        seconds += 60 * min(map(clock.pace.minutes_at, STOP_MINUTES))
        seconds += min(pile.boxes * clock.box_seconds, AUTO_LOAD_SECONDS + pile.seconds)
        return profit / max(seconds, SHORTEST_TRIP)

    def _solve(self, entry: HourlyEntry) -> None:
        rank, seller, buyer, bids, _ = entry
        goods = [spread.good for spread in spreads_in(bids, self.limits)]
        if not goods:
            return
        problem = Problem(goods, self.limits.hold, self.limits.budget)
        seconds = self._seconds(seller, buyer, NO_PILE)
        to_beat = self._to_beat / TOLERANCE**2 if self.effort > 0 else 0
        search = RateSearch(problem, self.clock, (seller, buyer), seconds, to_beat)
        search.run(max(self.effort // 4, EFFORT // 4 // self.top))
        self.effort -= search.work
        self.is_exact = self.is_exact and search.is_solved and self.effort > 0
        if not any(search.load):
            return
        bound = problem.profit(search.load) if search.is_solved else rough_bound(bids, self.limits)
        trade = trade_of(bids, self.limits, None, search.load, bound)
        # Once the work has run out, the rest are taken as they come.
        heappush(
            self.queue, (-search.rate if self.effort > 0 else rank, seller, buyer, bids, trade)
        )
        self._rates[seller] = nlargest(PER_SELLER, [*self._rates[seller], search.rate])
        if len(self._rates) * PER_SELLER >= self.top:
            best = nlargest(self.top, (rate for rates in self._rates.values() for rate in rates))
            self._to_beat = best[-1] if len(best) == self.top else 0
