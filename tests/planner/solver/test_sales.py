"""The sales that are offered are those that a pilot would want to fly."""

from planner.solver.model import Quote
from planner.solver.sessions.sales import best_sales
from tests.planner.solver.markets import best_sessions, in_a_row, stops_of, unsold


def test_the_quick_sale_does_not_give_up_much_to_save_a_little_time():
    demand = [Quote(2, 7, 60), Quote(3, 7, 97), Quote(12, 7, 100)]
    single, quick, _ = best_sales(in_a_row([], demand, 1, 9, 0, 7200, {7: 9}))
    assert (stops_of(single), stops_of(quick)) == ([(12, {7: -9})], [(3, {7: -9})])


def test_a_split_makes_no_detour_for_a_few_credits():
    demand = [Quote(1, 7, 1000), Quote(2, 8, 1000), Quote(4, 7, 1001, 8)]
    split = best_sales(in_a_row([], demand, 1, 30, 0, 7200, {7: 20, 8: 10})).split
    assert stops_of(split) == [(1, {7: -20}), (2, {8: -10})]


def test_there_is_no_split_if_it_gains_too_little_on_one_stop():
    def split(price):
        demand = [Quote(1, 7, 1000), Quote(2, 7, price, 8)]
        return best_sales(in_a_row([], demand, 1, 20, 0, 7200, {7: 20})).split

    assert split(1001) is None
    assert stops_of(split(1100)) == [(1, {7: -12}), (2, {7: -8})]


def test_what_the_best_buyer_has_no_box_for_is_sold_to_another():
    goods = range(20, 26)
    demand = [Quote(1, good, 100, sizes=(8,)) for good in goods]
    for good in goods:
        for terminal in range(2, 13):
            price, size = (10, 1) if terminal == 2 + good % 11 else (95, 8)
            demand.append(Quote(terminal, good, price, sizes=(size,)))
    pilot = 1, 54, 0, 28_800, dict.fromkeys(goods, 9)
    assert not unsold(best_sales(in_a_row([], demand, *pilot)).split)
    [session] = best_sessions(in_a_row([Quote(1, 7, 10, 50)], [Quote(2, 7, 50), *demand], *pilot))
    assert not unsold(session)
