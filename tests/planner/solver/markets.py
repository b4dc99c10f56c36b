"""Seeded markets, each as the solver takes it and as the replay does."""

import random
from typing import NamedTuple

from devkit.replay import Rules, Shelf
from planner.solver.sessions.board import Brief
from planner.solver.timing import Berth, Clock, Pace, Passage
from planner.solver.trades import Limits, OrderBook, Quote
from planner.solver.units import PARTS

STOPS = {"space_station": 240, "city": 600, "other": 360}
SIZES = [(), (), (1, 2, 4, 8, 16), (8, 16, 24, 32), (1, 2), (24, 32)]


class Invented(NamedTuple):
    supply: list[Quote]
    demand: list[Quote]
    clock: Clock
    brief: Brief
    rules: Rules

    @property
    def book(self):
        return OrderBook(self.supply, self.demand)


def invent(
    seed, *, terminals, goods, hold, budget, minutes, price=3000, sizes=SIZES, cargo=None, **pace
):
    """Terminals lie along a line, with a jump at 100 Gm. The pilot starts at 0."""
    chance = random.Random(seed)
    berths = {
        10 + n: Berth(
            chance.randrange(0, 130, 10), chance.choice(list(STOPS)), chance.random() < 0.5
        )
        for n in range(terminals)
    }
    supply, demand = {}, {}
    for good in range(goods):
        usual = chance.randint(price // 10, price)
        for terminal in berths:
            side, low, high = chance.choice([(supply, 0.6, 1), (demand, 0.9, 1.5), ({}, 1, 1)])
            scu = chance.randint(1, 2 * hold)
            side[terminal, good] = Shelf(
                round(usual * chance.uniform(low, high)),
                None if side is demand and chance.random() < 0.2 else scu,
                chance.choice(sizes),
            )

    def passage(start, end):
        return Passage(abs(start - end), int((start < 100) != (end < 100)))

    def travel(start, end):
        gm, jumps, _ = passage(berths[start].position if start else 0, berths[end].position)
        return gm / 0.231 + 300 * jumps

    def quotes(shelves):
        return [Quote(*key, each.price * PARTS, *each[1:]) for key, each in shelves.items()]

    loading = pace.get("loading", "auto")
    rules = Rules(
        supply,
        demand,
        travel,
        {terminal: STOPS[berth.setting] for terminal, berth in berths.items()},
        {terminal for terminal, each in berths.items() if each.is_auto_load and loading == "auto"},
        hold,
        budget,
        minutes * 60,
        0 if loading == "ignore" else pace.get("box_seconds", 30),
        cargo=cargo or {},
    )
    brief = Brief(0, Limits(hold, budget * PARTS), minutes * 60, cargo or {})
    return Invented(
        quotes(supply), quotes(demand), Clock(Pace(**pace), berths, passage), brief, rules
    )
