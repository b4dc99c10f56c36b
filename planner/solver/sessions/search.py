"""The best few sessions: construct tours, improve them, adjust their cargo, and choose."""

from collections import Counter
from itertools import islice
from math import ceil, inf
from typing import NamedTuple

from planner.solver.evaluate import Itinerary
from planner.solver.model import START, Quote
from planner.solver.sessions.cargo import with_remainders_sold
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
    tuning, table, seconds = problem.tuning, SpreadTable(problem), problem.rules.seconds
    effort = tuning.effort * min(max(seconds / tuning.usual_seconds, 1), tuning.most_length_effort)
    # A narrow beam that loads by hand shows what a second is worth, and so where auto-load pays.
    start = Itinerary(problem.clock, problem.ship, (START,))
    if not (trial := BeamSearch(table, start, tuning.trial_width, inf).best(1)):
        return Result([], [], {})
    start.time_value = tuning.time_value * max(trial[0].net, 0) / seconds
    table.set_time_value(start.time_value)
    example = start.with_lots(trial[0].tour, trial[0].lots)

    search, work = construct_tours(table, example, effort)
    statistics = {"construction": search.ranked()[0].net}
    if len(tours := list(islice(problem.tours(), tuning.few_tours + 1))) <= tuning.few_tours:
        for tour in (tours := list(filter(problem.allows, tours))):
            search.load(tour)
    else:
        search.improve(work / 2)
        brief_effort = effort * tuning.alternatives_effort
        for each in search_alternatives(table, search.ranked()[0], brief_effort):
            search.load(each.tour, each.lots)
        search.improve(work / 2)
        tours, work = [each.tour for each in search.ranked()], tuning.adjusting_work * effort
    statistics["improvement"] = search.ranked()[0].net
    search.adjust(work, tours)
    if problem.penalties:
        emptied = with_remainders_sold(problem, search.ranked()[0])
        search.load(emptied.tour, emptied.lots)
    statistics["adjustment"] = (ranked := search.ranked())[0].net
    return Result(distinct_sessions(problem, ranked, top), ranked, statistics)


def construct_tours(
    table: SpreadTable, example: Itinerary, effort: float
) -> tuple[LocalSearch, float]:
    """Return a local search that holds the best tours of a beam, and the work that is left."""
    problem, tuning, search = table.problem, table.tuning, LocalSearch(table, example)
    width = tuning.width_per_stop * (len(example.tour) - tuning.short_tour)
    width = ceil(effort * min(max(width, tuning.narrowest), tuning.widest))
    rate = tuning.rate_cap * max(example.net, 0) / problem.rules.seconds * problem.may_buy
    for each in (example, *BeamSearch(table, search.start, width, rate).best(tuning.seeds)):
        search.load(each.tour, each.lots)
        search.load(each.tour)
    return search, max(tuning.work * effort - tuning.work_per_width * width, 1)


def search_alternatives(table: SpreadTable, best: Itinerary, effort: float) -> list[Itinerary]:
    """Search briefly as if the richest sources of the best session were used up."""
    profits, used_up = profit_by_source(best), dict[Quote, int]()
    for quote, _ in profits.most_common():
        if sum(profits[each] for each in used_up) < profits.total() / 2:
            used_up[quote] = quote.scu
    example = Itinerary(best.clock, best.ship, (START,), table.time_value, used_up.items())
    search, _ = construct_tours(
        table.without(used_up), example.with_lots(best.tour, best.lots), effort
    )
    search.improve(table.tuning.work * effort / 2)
    return search.ranked()[: table.tuning.seeds]


def profit_by_source(session: Itinerary) -> Counter[Quote]:
    """Return a session's profit by each seller's stock or, if it buys nothing, by each buyer."""
    bought, profits = [lot for lot in session.lots if lot.bought], Counter[Quote]()
    for spread, _, _, scu in bought or session.lots:
        profits[spread.supply if bought else spread.demand] += spread.margin * scu
    return profits


def distinct_sessions(problem: Problem, ranked: list[Itinerary], most: int) -> list[Itinerary]:
    """Return the best session, and others with their own sources that earn at least half of it."""

    def differs(own: Counter[Quote], others: Counter[Quote]) -> bool:
        is_led_alike = own.most_common(1)[0][0] is others.most_common(1)[0][0]
        shared = sum(own[quote] for quote in others)
        return not is_led_alike and shared <= problem.tuning.most_shared * own.total()

    chosen: list[Itinerary] = []
    for each in (each for each in ranked if each.lots):
        if chosen and problem.score(each) < problem.score(chosen[0]) - abs(chosen[0].net) / 2:
            break
        if len(chosen) < most and all(
            differs(profit_by_source(each), profit_by_source(one)) for one in chosen
        ):
            chosen.append(each)
    return chosen
