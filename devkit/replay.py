"""Flying a planned session by the manual's rules. It shares no code with the planner."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

BOX_SECONDS = {1: 2, 2: 3, 4: 5, 8: 8, 16: 12, 24: 15, 32: 18}
BOX_CREDITS = {1: 30, 2: 55, 4: 100, 8: 190, 16: 360, 24: 495, 32: 680}

Goods = Mapping[int, Mapping[int, int]]  # By commodity, counts of boxes by size.


class KioskLine(NamedTuple):
    price: float
    scu: int | None
    sizes: Sequence[int]


@dataclass
class Rules:
    supply: Mapping[tuple[int, int], KioskLine]  # By terminal and commodity.
    demand: Mapping[tuple[int, int], KioskLine]
    travel: Callable[[int | None, int], float]  # Seconds. None is the start.
    stop: Mapping[int, float]
    auto_loaders: set[int]
    hold: int
    budget: float
    seconds: float
    box_seconds: float = 30
    ship_sizes: Sequence[int] = ()
    cargo: Mapping[int, int] = field(default_factory=dict)

    def handlings(self, terminal: int, goods: Goods) -> list[tuple[float, int]]:
        """Return the seconds and the fee by hand and then, if it is offered, by auto-load."""
        boxes = [size for counts in goods.values() for size in Counter(counts).elements()]
        ways = [(self.box_seconds * len(boxes), 0)]
        if terminal in self.auto_loaders and boxes:
            fee = 150 * len(goods) + sum(BOX_CREDITS[size] for size in boxes)
            ways.append((120 + sum(BOX_SECONDS[size] for size in boxes), fee))
        return ways


class Replay:
    """A replay flies a session stop by stop, and fails an assertion if a rule is broken."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.cash = rules, rules.budget
        self.seconds, self.fees = 0.0, 0
        self.terminal: int | None = None
        self.loose = Counter(rules.cargo)  # The starting cargo, whose boxes nobody has seen.
        self.boxes: Counter[tuple[int, int]] = Counter()
        self.sold: Counter[tuple[int, int]] = Counter()
        self.bought: Counter[tuple[int, int]] = Counter()

    @property
    def aboard(self) -> int:
        return self.loose.total() + sum(size * n for (_, size), n in self.boxes.items())

    def call_at(self, terminal: int, sell: Goods, buy: Goods, is_auto: Sequence[bool]) -> None:
        """Make one stop. `is_auto` says whether the unloading and the loading are by auto-load."""
        rules = self.rules
        assert terminal != self.terminal
        self.seconds += rules.travel(self.terminal, terminal) + rules.stop[terminal]
        self.terminal = terminal
        takings = self._trade(sell, rules.demand, self.sold, is_auto[0])
        for good, counts in sell.items():
            for size, count in counts.items():
                own = min(count, self.boxes[good, size])
                self.boxes[good, size] -= own
                self.loose[good] -= (count - own) * size
            assert self.loose[good] >= 0, "sold boxes that are not aboard"
        cost = self._trade(buy, rules.supply, self.bought, is_auto[1])
        self.cash += takings - cost
        for good, counts in buy.items():
            self.boxes.update({(good, size): count for size, count in counts.items()})
        assert self.cash > -1e-3, "overdrawn"
        assert self.aboard <= rules.hold, "overloaded"
        assert self.seconds <= rules.seconds + 1e-6, "late"

    def _trade(
        self,
        goods: Goods,
        kiosk_lines: Mapping[tuple[int, int], KioskLine],
        used: Counter[tuple[int, int]],
        is_auto: bool,
    ) -> float:
        assert self.terminal is not None
        seconds, fee = self.rules.handlings(self.terminal, goods)[is_auto]
        self.seconds += seconds
        self.cash -= fee
        self.fees += fee
        total = 0.0
        for good, counts in goods.items():
            price, most, sizes = kiosk_lines[self.terminal, good]
            for accepted in (sizes, self.rules.ship_sizes):
                assert set(counts) <= set(accepted or BOX_SECONDS), "a box of the wrong size"
            scu = sum(size * count for size, count in counts.items())
            used[self.terminal, good] += scu
            assert scu > 0
            assert most is None or used[self.terminal, good] <= most, "past the stock or room"
            total += price * scu
        return total
