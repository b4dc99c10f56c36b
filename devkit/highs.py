"""Finding the best load with the planner and with HiGHS, so that the two can be compared."""

import highspy

from planner.solver.load import LoadSearch, MostProfit
from planner.solver.ranking import WORK
from planner.solver.relaxation import Knapsack, Load


def highs_load(knapsack: Knapsack, unit: int = 1) -> Load:
    """Return the best load by a model with a variable for each size of box.

    Money is given to it in `unit`s, because its tolerances suit small numbers.
    """
    model = highspy.Highs()
    model.silent()
    model.setOptionValue("mip_rel_gap", 0)
    model.setOptionValue("mip_abs_gap", 0)
    goods, hold, budget = knapsack
    boxes = [{size: model.addIntegral() for size in good.boxes.sizes} for good in goods]
    scus = [model.qsum(size * count for size, count in each.items()) for each in boxes]
    load = list(zip(goods, scus, strict=True))
    for good, scu in load:
        model.addConstr(scu <= good.most)
    model.addConstr(model.qsum(scus) <= hold)
    model.addConstr(model.qsum(good.price / unit * scu for good, scu in load) <= budget / unit)
    model.maximize(model.qsum(good.margin / unit * scu for good, scu in load))
    assert model.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return [round(model.val(scu)) for scu in scus]


def exact_profit(knapsack: Knapsack) -> int:
    search = LoadSearch(MostProfit(knapsack))
    search.run(WORK)
    assert search.is_solved
    return int(search.score)
