"""The best load of a small knapsack, found by trying every one."""

from itertools import product


def quantities(sizes, most):
    found = {0}
    for scu in range(1, most + 1):
        if any(scu - size in found for size in sizes):
            found.add(scu)
    return found


def best_profit(knapsack):
    loads = product(*(quantities(good.boxes.sizes, good.most) for good in knapsack.goods))
    return max(
        knapsack.profit(load)
        for load in loads
        if sum(load) <= knapsack.hold and knapsack.cost(load) <= knapsack.cash
    )
