"""Promising orders of stops, by a beam search that moves through the session in rounds of time."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from planner.solver.sessions.board import Board
from planner.solver.sessions.outlook import NEVER, Array, Outlook
from planner.solver.sessions.sketches import Arrival, Sketch

ROUNDS = 30
RATE_SHARE = 0.7  # Time is worth this share of what it earns on the best trade in sight.
OVERTIME = 1.03  # A sketch may run this late, since its least useful boxes can be left out after.
THRIFT = 0.15  # Stock not yet bought counts for this share of what it could earn.
TRIED = 1.6  # Next stops that are worked out, for each sketch that is kept.
CARGO_SHARE = 0.7  # At the start, cargo aboard counts for this share of its best price.


class Prospect(NamedTuple):
    """A sketch's next stop, not yet worked out."""

    gain: float  # What it is thought to add, there and on the trade after.
    ahead: float
    seconds: float
    sketch: Sketch
    terminal: int


class Duties:
    """The stops that a session must still make: by way of some places, and at its end."""

    def __init__(self, board: Board, hops: Array) -> None:
        self.board, count = board, len(board.terminals)
        self.marks = np.zeros(count, dtype=int)  # A bit for each via that a terminal is in.
        for bit, via in enumerate(board.vias):
            self.marks[via] |= 1 << bit
        self.all = (1 << len(board.vias)) - 1
        # By the vias still due and the terminal just visited: the least seconds, and the next stop.
        self.seconds = np.zeros((self.all + 1, count))
        self.next = np.full((self.all + 1, count), -1)
        for due in range(self.all + 1):
            if due:
                onward = self.seconds[due & ~self.marks, np.arange(count)]
                onward = np.where(self.marks & due, onward, NEVER)
            elif board.brief.ends:
                onward = np.full(count, NEVER)
                onward[board.ends] = 0
            else:
                continue
            times = hops[:count] + onward
            self.seconds[due], self.next[due] = times.min(axis=1), times.argmin(axis=1)
            if not due:
                self.seconds[due, board.ends], self.next[due, board.ends] = 0, -1
        self._closing = [
            self.seconds[due & ~self.marks, np.arange(count)] for due in range(self.all + 1)
        ]

    def due(self, sketch: Sketch) -> int:
        due = self.all
        for terminal in sketch.order if due else ():
            due &= ~int(self.marks[terminal])
        return due

    def closing(self, sketch: Sketch) -> Array:
        """The least time still needed after each next stop."""
        seconds: Array = self._closing[self.due(sketch)]
        return seconds

    def next_stop(self, sketch: Sketch) -> int | None:
        terminal = int(self.next[self.due(sketch), sketch.at])
        return (
            None if terminal < 0 or self.seconds[self.due(sketch), sketch.at] >= NEVER else terminal
        )


class Beam:
    """`sketches` are all that it worked out. Its work is about `width` times ROUNDS sketches."""

    def __init__(self, outlook: Outlook, width: int, most_rate: float) -> None:
        self.board, self.brief = outlook.board, outlook.board.brief
        self.outlook, self.width = outlook, width
        self.duties = Duties(self.board, outlook.hops)
        self.sketches: list[Sketch] = []
        self._rounds: list[list[Prospect]] = [[] for _ in range(ROUNDS + 2)]
        self.rate = 0.0  # What a second is worth.
        self._worths: list[float] = []
        self.limit = self.brief.seconds * OVERTIME
        kept = [Sketch.at_start(self.board)]
        for number, prospects in enumerate(self._rounds):
            if number:
                kept = self._work_out(prospects)
            if kept:
                in_sight = RATE_SHARE * outlook.best_rate(kept[0])
                self.rate = min(max(in_sight, self.rate * 0.9), most_rate)
                self._worths = self._stock_worths(kept[0], min(number / ROUNDS, 1))
                self._look_ahead(kept, number)

    def _stock_worths(self, leader: Sketch, progress: float) -> list[float]:
        """Of an SCU not yet bought, or still aboard. Both fall as time runs out."""
        worths = self.outlook.scarcity(leader.cash, self.rate) * THRIFT
        worths *= np.clip((0.85 - progress) * 2, 0, 1)  # There is no use in saving it for last.
        urgency = self.rate * self.brief.seconds * progress if self.brief.must_empty else 0
        for stock, price in enumerate(self.board.best_prices):
            worths[stock] = (
                price * CARGO_SHARE * (1 - progress) - urgency / self.board.amounts[stock]
            )
        return list(worths.tolist())

    def _wealth(self, sketch: Sketch) -> float:
        return sketch.cash - sum(lot.scu * self._worths[lot.deal.stock] for lot in sketch.lots)

    def _work_out(self, prospects: list[Prospect]) -> list[Sketch]:
        """The best sketches that these lead to, with no terminal crowding out the rest."""
        rate = self.rate
        parents = {id(each.sketch): each.sketch for each in prospects}
        wealth = {key: self._wealth(sketch) for key, sketch in parents.items()}
        prospects.sort(key=lambda each: rate * each.seconds - each.gain - wealth[id(each.sketch)])
        ends: Counter[int] = Counter()
        alike: Counter[tuple[int, frozenset[int]]] = Counter()
        most_ending, most_alike, scored = 1 + self.width // 15, 1 + self.width // 200, []
        for _, ahead, _, before, terminal in prospects:
            if ends[terminal] > most_ending:
                continue
            kin = terminal, frozenset(before.order)
            if alike[kin] > most_alike:
                continue
            ends[terminal] += 1
            alike[kin] += 1
            sketch = self.extended(before, terminal)
            self.sketches.append(sketch)
            progress = max(sketch.seconds, len(sketch.order) * self.board.stride)
            scored.append((self._wealth(sketch) + ahead - rate * progress, sketch))
            if len(scored) >= TRIED * self.width:
                break
        scored.sort(key=lambda each: -each[0])
        growing = [sketch for _, sketch in scored if len(sketch.order) < self.brief.most_stops]
        return growing[: self.width]

    def extended(self, sketch: Sketch, terminal: int) -> Sketch:
        deadline = self.limit - self.duties.closing(sketch).item(terminal)
        return Arrival(self.board, sketch, terminal, self.rate, deadline).sketch

    def _look_ahead(self, sketches: list[Sketch], number: int) -> None:
        """Puts the best of their next stops in the rounds that they would end in."""
        closing = np.array([self.duties.closing(sketch) for sketch in sketches])
        gain, seconds, ahead = self.outlook.forecast(
            sketches, self.rate, np.array(self._worths), self.limit - closing
        )
        seconds += np.array([[sketch.seconds] for sketch in sketches])
        is_possible = seconds + closing <= self.limit
        # Where stops run out before time does, they set the pace.
        stops = np.array([[len(sketch.order) + 1] for sketch in sketches])
        progress = np.maximum(seconds, stops * self.board.stride)
        ahead -= self.rate * closing * number / ROUNDS
        worth = np.array([[self._wealth(sketch)] for sketch in sketches]) + gain + ahead
        rounds = np.ceil(progress * ROUNDS / self.brief.seconds).clip(number + 1, ROUNDS + 1)

        # Within each round, only the best few could be worked out.
        rows, terminals = np.nonzero(is_possible)
        cells = rows, terminals
        order = np.lexsort(((self.rate * progress - worth)[cells], rounds[cells]))
        in_round = rounds[cells][order]
        rank = np.arange(len(order)) - np.searchsorted(in_round, in_round)
        best = order[rank < 3 * self.width]
        cells = rows[best], terminals[best]
        columns = (each[cells].tolist() for each in (rounds, gain + ahead, ahead, progress))
        found = zip(*(each.tolist() for each in cells), *columns, strict=True)
        for row, terminal, later, total, onward, then in found:
            self._rounds[int(later)].append(Prospect(total, onward, then, sketches[row], terminal))

    def closed(self, sketch: Sketch) -> Sketch:
        """With the stops that it must still make."""
        while (terminal := self.duties.next_stop(sketch)) is not None:
            sketch = self.extended(sketch, terminal)
        return sketch
