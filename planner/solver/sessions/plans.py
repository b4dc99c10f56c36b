"""The best sessions, stop by stop, as a pilot would fly them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from planner.solver.sessions.board import ABOARD, Board, Brief
from planner.solver.sessions.cargo import Tour
from planner.solver.sessions.sketches import Lot
from planner.solver.timing import Clock, Handling, Passage
from planner.solver.trades import OrderBook, Quote

USUAL_SECONDS = 7200  # Longer sessions get more work, though not in proportion.


class Parcel(NamedTuple):
    """All of one good that is sold at a stop, or bought."""

    quote: Quote
    scu: int
    boxes: Mapping[int, int]  # Counts by size, largest first.
    left: int | None  # Of the quote's stock or room on arrival, after earlier visits.


class Visit(NamedTuple):
    terminal: int
    passage: Passage  # From the stop before.
    arrives: float
    sell: list[Parcel]
    unloading: Handling
    buy: list[Parcel]
    loading: Handling
    # On leaving:
    leaves: float
    cash: int
    aboard: int


class Session(NamedTuple):
    visits: list[Visit]
    fees: int
    net: int  # What the cash grows by. The cargo aboard at the start counts as free.
    unsold: Mapping[int, int]  # SCU of that cargo, by commodity.


def best_sessions(
    market: OrderBook, clock: Clock, brief: Brief, *, top: int, effort: float = 1
) -> list[Session]:
    # Only this needs NumPy and HiGHS, which every command would otherwise wait for.
    from planner.solver.sessions.outlook import Outlook
    from planner.solver.sessions.search import SessionSearch

    board = Board(market, clock, brief)
    if not board.deals or not brief.limits.hold:
        return []
    effort *= min(max(brief.seconds / USUAL_SECONDS, 1), 1.6)
    return [flown(board, tour) for tour in SessionSearch(Outlook(board), effort).run(top)]


def best_sales(
    market: OrderBook, clock: Clock, brief: Brief
) -> tuple[Session | None, Session | None]:
    """In a market of buyers: the best single stop, and the best split if that fetches more."""
    brief = brief._replace(must_empty=False)
    singles = best_sessions(market, clock, brief._replace(most_stops=1), top=1, effort=0.2)
    splits = best_sessions(market, clock, brief, top=1, effort=0.4)
    single = next(iter(singles), None)
    better = (each for each in splits if len(each.visits) > 1)
    return single, next((each for each in better if not single or each.net > single.net), None)


def flown(board: Board, tour: Tour) -> Session:
    brief, clock = board.brief, board.clock
    used: Counter[int] = Counter()

    def parcels(lots: Iterable[tuple[int, Lot]]) -> list[Parcel]:
        """From lots, each with the number of its quote here."""
        by_quote: dict[int, Counter[int]] = {}
        for number, lot in lots:
            by_quote.setdefault(number, Counter()).update(lot.deal.boxes.pack(lot.scu))
        found = []
        for number, boxes in by_quote.items():
            quote, scu = board.quotes[number], sum(size * count for size, count in boxes.items())
            left = None if quote.scu is None else quote.scu - used[number]
            found.append(Parcel(quote, scu, dict(sorted(boxes.items(), reverse=True)), left))
            used[number] += scu
        return sorted(found, key=lambda parcel: -parcel.scu * parcel.quote.price)

    visits = []
    position, seconds = brief.at, 0.0
    cash, aboard = brief.limits.budget, sum(brief.cargo.values())
    for place, number in enumerate(tour.order):
        terminal = board.terminals[number]
        passage = clock.passage(position, clock.position(terminal))
        assert passage is not None
        arrives = seconds + clock.travel(position, clock.position(terminal))
        sell = parcels((lot.deal.room, lot) for lot in tour.lots if lot.sold == place)
        buy = parcels((lot.deal.stock, lot) for lot in tour.lots if lot.bought == place)
        off, on = tour.unloading[place].handling, tour.loading[place].handling
        position = clock.position(terminal)
        seconds = arrives + clock.stop(terminal) + off.seconds + on.seconds
        cash += worth(sell) - worth(buy) - off.fee - on.fee
        aboard += sum(each.scu for each in buy) - sum(each.scu for each in sell)
        visits.append(Visit(terminal, passage, arrives, sell, off, buy, on, seconds, cash, aboard))

    unsold = Counter(brief.cargo)
    for lot in tour.lots:
        if lot.bought == ABOARD:
            unsold[board.quotes[lot.deal.stock].commodity] -= lot.scu
    fees = sum(visit.loading.fee + visit.unloading.fee for visit in visits)
    return Session(visits, fees, tour.net, {good: scu for good, scu in unsold.items() if scu})


def worth(parcels: list[Parcel]) -> int:
    return sum(parcel.scu * parcel.quote.price for parcel in parcels)
