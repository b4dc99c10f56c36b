"""Putting the cargo for one tour in whole boxes, within the time."""

from collections.abc import Iterable
from math import ceil, inf
from random import Random

from planner.solver.boxes import NO_BOXES
from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Lot, Tour
from planner.solver.sessions.problem import Problem


def load_tour(
    problem: Problem, start: Itinerary, tour: Tour, lots: Iterable[Lot], interest: list[float]
) -> Itinerary:
    """Return the tour with as much of these lots as fits, less any boxes that would make it late.

    `interest` is what a credit that is earned at each stop grows to by the end.
    """
    for deadline in (inf, inf, inf, problem.rules.seconds):
        itinerary = start.with_lots(tour, lots, deadline)
        if itinerary.seconds <= problem.rules.seconds:
            break
        lots = drop_boxes(problem, itinerary, interest)
    itinerary.save_fees(problem.rules.seconds)
    return itinerary


def drop_boxes(problem: Problem, late: Itinerary, interest: list[float]) -> list[Lot]:
    """Return the lots of a late itinerary, less the boxes that earn the least for their time."""
    clock, lots, boxes = problem.clock, late.lots.copy(), []
    for index, (spread, bought, sold, scu) in enumerate(lots):
        ends = [late.unloading[sold], late.loading[bought]][: 2 if bought else 1]
        worth = spread.margin * interest[sold] + problem.penalties.get(spread.supply, 0)
        for size, count in () if spread.boxes is NO_BOXES else spread.boxes.pack(scu).items():
            if seconds := sum(clock.seconds_a_box(size, each.is_auto) for each in ends):
                boxes.append((worth * size / seconds, size, index, count, seconds))
    excess = late.seconds - problem.rules.seconds
    for _, size, index, count, seconds in sorted(boxes):
        dropped = min(count, ceil(excess / seconds))
        lots[index] = lots[index]._replace(scu=lots[index].scu - dropped * size)
        if (excess := excess - dropped * seconds) <= 0:
            break
    return lots


def with_remainders_sold(problem: Problem, plan: Itinerary) -> Itinerary:
    """Sell the starting cargo that rounding to boxes left, at a stop of a plan or after its end."""
    for stock in filter(plan.left, problem.ship.cargo):
        options = []
        for buyer in problem.terminals:
            tour = plan.tour if buyer in plan.tour else (*plan.tour, buyer)
            for spread in problem.spreads.get((START, buyer), ()):
                if spread.supply is stock and problem.allows(tour):
                    lots = [*plan.lots, Lot(spread, 0, tour.index(buyer), plan.left(stock))]
                    options.append(load_tour(problem, plan, tour, lots, [1] * len(tour)))
        score, free = problem.score(plan), plan.free[-1]
        better = (each for each in options if problem.score(each) > score and each.free[-1] > free)
        plan = max(better, key=lambda each: (each.free[-1], -each.seconds), default=plan)
    return plan


def vary_lots(lots: list[Lot], possible: list[Lot], chance: Random) -> list[Lot]:
    """Return the lots with one of them a box smaller or larger, dropped, doubled or added."""
    if lots and chance.random() < 0.7:
        lot = chance.choice(lots)
        size = chance.choice(lot.spread.boxes.sizes)
        smaller, larger = (lot.scu - 1) // size * size, (lot.scu // size + 1) * size
        scu = chance.choices((0, smaller, larger, 2 * lot.scu + size), weights=(1, 4, 3, 2))[0]
    else:
        lot = chance.choice(possible)
        scu = chance.choice((lot.scu, lot.scu, chance.choice(lot.spread.boxes.sizes)))
    others = [each for each in lots if each[:3] != lot[:3]]
    others.insert(chance.choice((0, len(others))), lot._replace(scu=scu))
    return others
