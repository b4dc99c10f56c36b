"""The cargo for one order of stops: in whole boxes, within every limit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, inf
from operator import attrgetter
from random import Random

from planner.solver.sessions.board import ABOARD, Board, Deal, Order
from planner.solver.sessions.sketches import Lot
from planner.solver.timing import NO_HANDLING, NO_PILE, Pile, box_pile, pile_of

FUSS = 0.0002  # In trading, a lot or a stop must add this share of the profit to be worth it.
FURTHEST = 10  # Stops that a lot may be carried.


@dataclass(slots=True)
class Tour:
    """An order of stops with cargo that keeps to every limit."""

    order: Order
    lots: list[Lot]
    loading: list["Dock"]  # By stop.
    unloading: list["Dock"]
    net: int
    seconds: float
    score: float

    @property
    def rank(self) -> tuple[float, float]:
        return self.score, -self.seconds


def possible_lots(board: Board, order: Order) -> Iterator[Lot]:
    """With as much as each could be. None passes its buyer, or its seller for a second time."""
    hold = board.brief.limits.hold
    for sold, buyer in enumerate(order):
        sources = [(ABOARD, ABOARD)]
        for bought in reversed(range(sold)[-FURTHEST:]):
            if order[bought] == buyer:
                break
            if order[bought] not in order[bought + 1 : sold]:
                sources.append((bought, order[bought]))
        for bought, seller in sources:
            if bought == ABOARD and buyer in order[:sold]:
                continue
            for deal in board.deals.get((seller, buyer), ()):
                most = min(hold, board.amounts[deal.stock], board.amounts[deal.room])
                if most >= deal.boxes.step:
                    yield Lot(deal, bought, sold, most)


class Dock:
    """The boxes that are loaded at one stop, or those that are unloaded."""

    __slots__ = "handling", "pile", "quotes"

    def __init__(self) -> None:
        self.pile, self.handling = NO_PILE, NO_HANDLING
        self.quotes: tuple[int, ...] = ()

    def plus(self, board: Board, terminal: int, quote: int, pile: Pile) -> "Dock":
        if terminal == ABOARD:
            return self
        dock = Dock()
        dock.quotes = (*self.quotes, quote)
        if self.quotes:
            pile = self.pile.plus(pile.repeated() if quote in self.quotes else pile)
        dock.pile, dock.handling = pile, board.handling(terminal, pile)
        return dock


IDLE = Dock()


def stow(board: Board, order: Order, wishes: Sequence[Lot], overtime: float = 0) -> Tour:
    """Takes as much of each wish as still fits, by the order of the stops and then as given."""
    brief, count = board.brief, len(order)
    left = board.amounts.copy()
    time_left = brief.seconds - board.seconds_of(order)
    cash, free = brief.limits.budget, brief.limits.hold - sum(brief.cargo.values())
    loading, unloading = [IDLE] * count, [IDLE] * count
    takings, freed = [0] * count, [0] * count
    lots: list[Lot] = []
    place = ABOARD
    for deal, bought, sold, wanted in sorted(wishes, key=attrgetter("bought")):
        while place < bought:
            place += 1
            cash, free = cash + takings[place], free + freed[place]
        seller, buyer, stock, room, price, margin, boxes = deal
        scu = min(wanted, left[stock], left[room])
        if bought != ABOARD:
            scu = min(scu, free, cash // price)
        scu = boxes.at_most(scu) if scu > 0 else 0
        was_on, was_off = loading[bought].handling, unloading[sold].handling
        while scu:
            pile = pile_of(boxes, scu)
            on = loading[bought].plus(board, seller, stock, pile)
            off = unloading[sold].plus(board, buyer, room, pile)
            seconds = on.handling.seconds - was_on.seconds + off.handling.seconds - was_off.seconds
            outlay = price * scu + on.handling.fee - was_on.fee
            taking = (price + margin) * scu - off.handling.fee + was_off.fee
            if takings[sold] + taking < 0:
                scu = 0  # It would not pay for its own unloading.
            elif outlay > cash:
                scu = boxes.at_most(scu * cash // outlay)
            elif seconds > time_left + overtime and seconds > 0:
                scu = fewer_boxes(deal, scu, time_left / seconds)
            else:
                lots.append(Lot(deal, bought, sold, scu))
                loading[bought], unloading[sold] = on, off
                cash, time_left = cash - outlay, time_left - seconds
                free -= 0 if bought == ABOARD else scu
                takings[sold] += taking
                freed[sold] += scu
                left[stock] -= scu
                left[room] -= scu
                break
    net = cash + sum(takings[place + 1 :]) - brief.limits.budget
    penalty = sum(board.penalties[stock] * left[stock] for stock in board.aboard)
    fuss = FUSS * (len(lots) + count) if board.may_buy else 0
    score = net * (1 - fuss) - penalty
    return Tour(order, lots, loading, unloading, net, brief.seconds - time_left, score)


def fewer_boxes(deal: Deal, scu: int, share: float) -> int:
    """The most below this that is in fewer boxes, or in about that share of them."""
    counts = deal.boxes.pack(scu)
    surplus = max(1, int(sum(counts.values()) * (1 - share) / 2))
    for size in sorted(counts):
        dropped = min(surplus, counts[size])
        scu, surplus = scu - dropped * size, surplus - dropped
    return scu


def fitted(board: Board, order: Order, wishes: Sequence[Lot], credit: Sequence[float] = ()) -> Tour:
    """Stowed, less the boxes that earn least for their time if it would run late.

    `credit` is what a credit earned at each stop grows to by the end.
    """
    for _ in range(3):
        tour = stow(board, order, wishes, overtime=inf)
        if tour.seconds <= board.brief.seconds:
            return tour
        wishes = lightened(board, tour, credit or [1] * len(order))
    return stow(board, order, wishes)


def lightened(board: Board, tour: Tour, credit: Sequence[float]) -> list[Lot]:
    lots, by_hand = tour.lots.copy(), board.clock.box_seconds
    boxes = []
    for index, (deal, bought, sold, scu) in enumerate(lots):
        docks = [tour.unloading[sold]]
        if bought != ABOARD:
            docks.append(tour.loading[bought])
        auto_ends = sum(dock.handling.is_auto for dock in docks)
        worth = deal.margin * credit[sold] + board.penalties[deal.stock]
        for size, count in deal.boxes.pack(scu).items():
            seconds = auto_ends * box_pile(size).seconds + (len(docks) - auto_ends) * by_hand
            if seconds:
                boxes.append((worth * size / seconds, size, index, count, seconds))
    late = tour.seconds - board.brief.seconds
    for _, size, index, count, seconds in sorted(boxes):
        dropped = min(count, ceil(late / seconds))
        lots[index] = lots[index]._replace(scu=lots[index].scu - dropped * size)
        late -= dropped * seconds
        if late <= 0:
            break
    return lots


def polished(
    board: Board, tour: Tour, credit: Sequence[float], work: float, chance: Random
) -> Tour:
    """After small changes at random, each kept unless it does harm."""
    choices = list(possible_lots(board, tour.order))
    each = 40 + 12 * len(tour.lots)
    for _ in range(min(int(work / each), 60 * len(choices))):
        wishes = tour.lots.copy()
        for _ in range(chance.choice((1, 1, 2, 2, 3))):
            change(wishes, choices, chance)
        changed = fitted(board, tour.order, wishes, credit)
        if changed.rank >= tour.rank:
            tour = changed
    return tour


def change(wishes: list[Lot], choices: list[Lot], chance: Random) -> None:
    """Drop a lot's last box or the whole of it, or wish for more of it or for another."""
    kind = chance.random()
    if not wishes or kind < 0.3:
        lot = chance.choice(choices)
    else:
        lot = wishes.pop(chance.randrange(len(wishes)))
    size = chance.choice(lot.deal.boxes.sizes)
    if kind < 0.3:
        scu = chance.choice((lot.scu, lot.scu, size))
    elif kind < 0.37:
        scu = 0
    elif kind < 0.65:
        scu = (lot.scu - 1) // size * size
    elif kind < 0.85:
        scu = (lot.scu // size + 1) * size
    else:
        scu = 2 * lot.scu + size
    wishes[:] = [each for each in wishes if each[:3] != lot[:3]]
    wishes.insert(chance.choice((0, len(wishes))), lot._replace(scu=scu))
