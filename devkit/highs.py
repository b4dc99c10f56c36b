"""A load's best profit by the planner and by HiGHS, to set side by side."""

import highspy

from planner.solver.relaxation import Problem
from planner.solver.search import LoadSearch
from planner.solver.trades import EFFORT


def highs_profit(problem: Problem, unit: int = 1) -> int:
    """With a variable for each size of box, so that it shares nothing with the planner.

    Money is given to it in `unit`s, because its tolerances suit small numbers.
    """
    model = highspy.Highs()
    model.silent()
    model.setOptionValue("mip_rel_gap", 0)
    model.setOptionValue("mip_abs_gap", 0)
    goods, hold, budget = problem
    boxes = [{size: model.addIntegral() for size in good.boxes.sizes} for good in goods]
    scus = [model.qsum(size * count for size, count in each.items()) for each in boxes]
    load = list(zip(goods, scus, strict=True))
    for good, scu in load:
        model.addConstr(scu <= good.most)
    model.addConstr(model.qsum(scus) <= hold)
    model.addConstr(model.qsum(good.price / unit * scu for good, scu in load) <= budget / unit)
    model.maximize(model.qsum(good.margin / unit * scu for good, scu in load))
    return problem.profit([round(model.val(scu)) for scu in scus])


def exact_profit(problem: Problem) -> int:
    search = LoadSearch(problem)
    search.run(EFFORT)
    assert search.is_solved
    return search.profit
