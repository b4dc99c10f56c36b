"""The best few sessions: construct tours, improve them, adjust their cargo, and choose."""

from collections import Counter
from itertools import islice
from math import ceil, inf
from typing import NamedTuple

from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Quote
from planner.solver.sessions.cargo import loaded
from planner.solver.sessions.construction import BeamSearch
from planner.solver.sessions.estimates import SpreadTable
from planner.solver.sessions.improvement import LocalSearch
from planner.solver.sessions.problem import Problem


class Result(NamedTuple):
    sessions: list[Itinerary]  # Those to list, the best first.
    ranked: list[Itinerary]  # All that were found.
    statistics: dict[str, int]  # The best net profit after each phase.


def best_sessions(problem: Problem, top: int) -> Result:
    """Return up to `top` sessions that really differ."""
    if not problem.spreads or not problem.ship.hold:
        return Result([], [], {})
    tuning, table, statistics = problem.tuning, SpreadTable(problem), {}
    length = problem.rules.seconds / tuning.usual_seconds
    effort = tuning.effort * min(max(length, 1), tuning.long_session_effort)
    start = Itinerary(problem.clock, problem.ship, (START,))

    # A narrow beam that loads by hand shows what a second is worth, and so where auto-load pays.
    trials = BeamSearch(table, start, tuning.trial_width, inf).best(5)
    trials = [loaded(problem, start, each.tour, each.lots, [1] * len(each.tour)) for each in trials]
    if (trial := max(trials, key=problem.rank, default=None)) is None:
        return Result([], [], {})
    start.time_value = tuning.time_value * max(trial.net, 0) / problem.rules.seconds
    table.set_time_value(start.time_value)
    trial = loaded(problem, start, trial.tour, trial.lots, [1] * len(trial.tour))

    if len(tours := list(islice(problem.tours(), tuning.few_tours + 1))) <= tuning.few_tours:
        search = LocalSearch(table, start, None)
        solutions = map(search.programme.solve, filter(problem.allows, tours))
        for place, relaxed in enumerate(sorted(solutions, key=lambda each: -each.score)):
            if relaxed.score > problem.score(
                each := search.load(relaxed.tour)
            ) and relaxed.score > problem.score(search.ranked()[0]):
                search.adjust(each, tuning.work * effort / (24 + 4 * place))
    else:
        search, work_left = constructed(table, start, trial, effort)
        statistics["construction"] = search.ranked()[0].net
        search.improve(work_left / 2)
        for each in elsewhere(
            table, start, search.ranked()[0], effort * tuning.alternatives_effort
        ):
            search.keep(each.tour, each.lots)
        search.improve(work_left / 2)
    statistics["improvement"] = search.ranked()[0].net

    best = search.ranked()[: tuning.adjusted]
    for time_value in (0, inf):  # The limits of this tour may favour hand or auto-load throughout.
        other = LocalSearch(
            table, Itinerary(problem.clock, problem.ship, (START,), time_value), None
        )
        for each in best:
            search.record(other.load(each.tour))
    for place, each in enumerate(search.ranked()[: tuning.adjusted]):
        search.adjust(each, tuning.adjusting_work * effort / (2 + 2 * place))
    statistics["adjustment"] = search.ranked()[0].net
    return Result(different(problem, search.ranked(), top), search.ranked(), statistics)


def constructed(
    table: SpreadTable, start: Itinerary, example: Itinerary, effort: float
) -> tuple[LocalSearch, float]:
    """Return a local search that holds the best tours of a beam, and the work that is left."""
    problem, tuning = table.problem, table.tuning
    narrowest, widest = tuning.widths
    width = ceil(
        effort * min(max(tuning.width_per_stop * (len(example.tour) - 5), narrowest), widest)
    )
    rate = tuning.rate_cap * max(example.net, 0) / problem.rules.seconds * problem.may_buy
    search = LocalSearch(table, start, example)
    for each in (
        example,
        *BeamSearch(table, start, width, rate).best(ceil(tuning.constructed * effort**0.5)),
    ):
        search.keep(each.tour, each.lots)
        search.load(each.tour)
    return search, tuning.work * effort - tuning.work_per_width * width


def elsewhere(
    table: SpreadTable, start: Itinerary, best: Itinerary, effort: float
) -> list[Itinerary]:
    """Search briefly as if the richest sources of the best session were used up."""
    profits, start = sources(best), start.along(start.tour)
    for quote, _ in profits.most_common():
        if sum(profits[each] for each in start.traded) < profits.total() / 2:
            start.traded[quote] = quote.scu
    search, _ = constructed(table.without(start.traded), start, best, effort)
    search.improve(table.tuning.work * effort / 2)
    return search.ranked()[: table.tuning.constructed]


def sources(session: Itinerary) -> Counter[Quote]:
    """Return a session's profit by each seller's stock or, if it buys nothing, by each buyer."""
    bought, profits = [lot for lot in session.lots if lot.bought], Counter[Quote]()
    for spread, _, _, scu in bought or session.lots:
        profits[spread.supply if bought else spread.demand] += spread.margin * scu
    return profits


def different(problem: Problem, ranked: list[Itinerary], most: int) -> list[Itinerary]:
    """Return the best session, and others with their own sources that earn at least half of it."""

    def differs(one: Itinerary, other: Itinerary) -> bool:
        own, others = sources(one), sources(other)
        is_led_alike = own.most_common(1)[0][0] is others.most_common(1)[0][0]
        shared = sum(own[quote] for quote in others)
        return not is_led_alike and shared <= problem.tuning.most_shared * own.total()

    chosen: list[Itinerary] = []
    for each in (each for each in ranked if each.lots):
        if chosen and problem.score(each) < problem.score(chosen[0]) - abs(chosen[0].net) / 2:
            break
        if len(chosen) < most and all(differs(each, other) for other in chosen):
            chosen.append(each)
    return chosen
