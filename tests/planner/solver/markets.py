"""Seeded markets, each as the solver takes it and as the replay does."""

import random
from typing import NamedTuple

from devkit.replay import KioskLine, Rules
from planner.solver.clock import Clock, Passage, Site, Timing
from planner.solver.model import START, UNLIMITED, OrderBook, Quote, Ship
from planner.solver.sessions import find_sessions
from planner.solver.sessions.parameters import Parameters
from planner.solver.sessions.problem import Constraints, Problem
from planner.solver.units import PARTS

STOPS = {"space_station": 240, "city": 600, "other": 360}
SIZES = [(), (), (1, 2, 4, 8, 16), (8, 16, 24, 32), (1, 2), (24, 32)]


class Invented(NamedTuple):
    supply: list[Quote]
    demand: list[Quote]
    clock: Clock
    ship: Ship
    rules: Rules

    @property
    def book(self):
        return OrderBook(self.supply, self.demand)

    def problem(self, effort=1, ship=None, **constraints):
        rules = Constraints(**{"seconds": self.rules.seconds} | constraints)
        return Problem(self.book, self.clock, ship or self.ship, rules, Parameters(effort=effort))


def aboard(cargo):
    return tuple(Quote(START, good, 0, scu) for good, scu in cargo.items())


def invent(
    seed,
    *,
    terminals,
    goods,
    hold,
    budget,
    minutes,
    price=3000,
    sizes=SIZES,
    cargo=None,
    traded=1,
    **timing,
):
    """Return a market along a line, with the pilot at 0 and a jump at 100 Gm."""
    chance = random.Random(seed)
    sites = {
        10 + n: Site(
            chance.randrange(0, 130, 10), chance.choice(list(STOPS)), chance.random() < 0.5
        )
        for n in range(terminals)
    }
    supply, demand = {}, {}
    for good in range(goods):
        usual = chance.randint(price // 10, price)
        for terminal in (
            chance.sample(list(sites), int(traded * terminals)) if traded < 1 else sites
        ):
            side, low, high = chance.choice([(supply, 0.6, 1), (demand, 0.9, 1.5), ({}, 1, 1)])
            scu = chance.randint(1, 2 * hold)
            side[terminal, good] = KioskLine(
                round(usual * chance.uniform(low, high)),
                None if side is demand and chance.random() < 0.2 else scu,
                chance.choice(sizes),
            )

    def passage(start, end):
        return Passage(abs(start - end) * PARTS, int((start < 100) != (end < 100)))

    def travel(start, end):
        gm, jumps, _ = passage(sites[start].position if start else 0, sites[end].position)
        return gm / PARTS / 0.231 + 300 * jumps

    def quotes(kiosk_lines):
        return [
            Quote(*key, price * PARTS, scu or UNLIMITED, sizes)
            for key, (price, scu, sizes) in kiosk_lines.items()
        ]

    loading = timing.get("loading", "auto")
    rules = Rules(
        supply,
        demand,
        travel,
        {terminal: STOPS[site.kind] for terminal, site in sites.items()},
        {terminal for terminal, each in sites.items() if each.is_auto_load and loading == "auto"},
        hold,
        budget,
        minutes * 60,
        0 if loading == "ignore" else timing.get("box_seconds", 30),
        cargo=cargo or {},
    )
    ship = Ship(hold, budget * PARTS, cargo=aboard(cargo or {}))
    clock = Clock(Timing(**timing), sites | {START: Site(0)}, passage)
    return Invented(quotes(supply), quotes(demand), clock, ship, rules)


def in_a_row(supply, demand, at, hold, cash, seconds, cargo=(), **constraints):
    """Return a problem whose terminals 1 to 12 are ten minutes apart, with no other wait."""
    sites = {terminal: Site(terminal) for terminal in range(1, 13)} | {START: Site(at)}
    timing = Timing(speed=1, stop_minutes=0, loading="ignore")
    clock = Clock(timing, sites, lambda start, end: Passage(600 * PARTS * abs(start - end)))
    ship = Ship(hold, cash, cargo=aboard(cargo) if isinstance(cargo, dict) else cargo)
    rules = Constraints(seconds, must_empty=bool(supply), **constraints)
    tuning = Parameters(effort=1 if supply else Parameters().sale_effort)
    return Problem(OrderBook(supply, demand), clock, ship, rules, tuning)


def stops_of(session):
    """Return each stop's terminal, and the SCU that it buys of each good, or sells if negative."""
    return [
        (
            visit.terminal,
            {parcel.quote.commodity: -parcel.scu for parcel in visit.sell}
            | {parcel.quote.commodity: parcel.scu for parcel in visit.buy},
        )
        for visit in session.visits()
    ]


def best_sessions(problem, top=1):
    return find_sessions(problem, top).sessions


def unsold(session):
    return {each.commodity: session.left(each) for each in session.ship.cargo if session.left(each)}
