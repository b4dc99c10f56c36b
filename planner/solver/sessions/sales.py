"""Selling the cargo aboard: sessions in which nothing is bought."""

from copy import copy
from typing import NamedTuple

from planner.solver.clock import SHORTEST_TRIP
from planner.solver.evaluate import Itinerary
from planner.solver.sessions.problem import Problem
from planner.solver.sessions.search import best_sessions


class Sales(NamedTuple):
    single: Itinerary | None  # The stop that pays most.
    quick: Itinerary | None  # The stop that pays most a second, if that is another.
    split: Itinerary | None  # The stops that pay most together, if that is more.


def best_sales(problem: Problem) -> Sales:
    problem.tuning = problem.tuning._replace(effort=problem.tuning.sale_effort)
    one_stop = copy(problem)
    one_stop.rules = problem.rules._replace(most_stops=1)
    if not (singles := [each for each in best_sessions(one_stop, 1).ranked if each.lots]):
        return Sales(None, None, None)
    single, quick = (
        singles[0],
        max(singles, key=lambda each: each.net / max(each.seconds, SHORTEST_TRIP)),
    )
    splits = (each for each in best_sessions(problem, 1).sessions if len(each.tour) > 2)
    split = next((each for each in splits if each.net > single.net), None)
    return Sales(single, None if quick is single else quick, split)
