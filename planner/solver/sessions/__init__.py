"""Sessions: the tours and cargo that earn the most within a time. Start reading at `search`."""

from typing import TYPE_CHECKING

from planner.solver.sessions.problem import Problem

if TYPE_CHECKING:
    from planner.solver.sessions.search import Result


def find_sessions(problem: Problem, top: int) -> "Result":
    """Return `search.best_sessions`, which is imported only now since NumPy is slow to load."""
    from planner.solver.sessions.search import best_sessions

    return best_sessions(problem, top)
