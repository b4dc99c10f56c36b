"""Selling the cargo aboard: sessions in which nothing is bought."""

from copy import copy
from typing import NamedTuple

from planner.solver.clock import LEAST_GAIN, SHORTEST_TRIP
from planner.solver.evaluate import Itinerary
from planner.solver.sessions import find_sessions
from planner.solver.sessions.cargo import with_remainders_sold
from planner.solver.sessions.problem import Problem


class Sales(NamedTuple):
    single: Itinerary | None  # The stop that pays most.
    quick: Itinerary | None  # The stop that pays most if time is worth what `single` earns in it.
    split: Itinerary | None  # The stops that pay more together, and are worth their time.


def best_sales(problem: Problem) -> Sales:
    """Return the sales to offer for the cargo aboard. Any that is not worth offering is None."""
    one_stop = copy(problem)
    one_stop.rules = problem.rules._replace(most_stops=1)
    if not (singles := [each for each in find_sessions(one_stop, 1).ranked if each.lots]):
        return Sales(None, None, None)
    single = singles[0]
    quick = best_at(single.net / max(single.seconds, SHORTEST_TRIP), singles)
    found = [single, *find_sessions(problem, 1).ranked]
    richest = max(found, key=problem.rank)
    as_empty = [each for each in found if each.free[-1] >= richest.free[-1]]
    split = with_remainders_sold(problem, best_at(LEAST_GAIN * richest.net, as_empty))
    is_split = len(split.tour) > 2 and split.net > single.net
    return Sales(single, None if quick is single else quick, split if is_split else None)


def best_at(rate: float, sales: list[Itinerary]) -> Itinerary:
    """Return the sale that pays most if each second costs `rate`."""
    return max(sales, key=lambda each: each.net - rate * max(each.seconds, SHORTEST_TRIP))
