"""How good sessions are, on seeded markets of the live size: 130 terminals and 2,000 prices."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planner.solver.sessions.search import best_sessions
from planner.solver.units import PARTS
from tests.planner.solver.markets import invent

# The hold, the budget and the minutes, and what a search with eight times the work earns.
SHIPS = {
    "small": (8, 20_000, 120, 170_416),
    "poor": (46, 3_000, 90, 431_128),
    "middling": (96, 300_000, 120, 1_931_616),
    "large": (696, 2_000_000, 120, 6_219_249),
    "huge": (4_608, 10_000_000, 120, 10_609_620),
}


@cache
def market(ship, loading="auto"):
    hold, budget, minutes, _ = SHIPS[ship]
    size = {"terminals": 130, "goods": 100, "traded": 0.23}
    return invent(hold, hold=hold, budget=budget, minutes=minutes, loading=loading, **size)


@cache
def result(ship):
    return best_sessions(market(ship).problem(), top=1)


def profit(problem):
    return best_sessions(problem, top=1).sessions[0].net


@pytest.mark.parametrize("ship", SHIPS)
def test_a_session_earns_nearly_what_a_much_longer_search_finds(ship):
    assert result(ship).sessions[0].net >= 0.97 * SHIPS[ship][-1] * PARTS


@pytest.mark.parametrize("ship", ["small", "poor", "middling"])
def test_the_beam_alone_comes_close_where_there_are_many_stops(ship):
    assert result(ship).statistics["construction"] >= 0.96 * SHIPS[ship][-1] * PARTS


def test_the_local_search_makes_up_for_a_poor_beam():
    problem = market("large").problem()
    problem.tuning = problem.tuning._replace(rounds=2)
    phases, best = best_sessions(problem, top=1).statistics, SHIPS["large"][-1] * PARTS
    assert phases["construction"] < 0.9 * best < 0.95 * best < phases["improvement"]


@settings(max_examples=8)
@given(st.sampled_from(list(SHIPS)), st.sampled_from(["cash", "hold", "time"]), st.integers(1, 30))
def test_more_money_hold_or_time_never_costs_over_three_percent(ship, limit, percent):
    base, times = market(ship), 1 + percent / 100
    if limit == "time":
        more = base.problem(seconds=base.rules.seconds * times)
    else:
        larger = int(getattr(base.ship, limit) * times)
        more = base.problem(ship=base.ship._replace(**{limit: larger}))
    assert profit(more) >= 0.97 * result(ship).sessions[0].net


@pytest.mark.parametrize("ship", ["poor", "middling", "large"])
def test_more_freedom_never_costs_over_three_percent(ship):
    free = result(ship).sessions[0]
    ending = market(ship).problem(ends=frozenset(free.tour[-1:]), most_stops=len(free.tour))
    assert free.net >= 0.97 * max(profit(ending), profit(market(ship, "hand").problem()))
