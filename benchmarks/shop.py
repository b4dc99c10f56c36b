"""Time shopping lists on an invented world of the live size: `python -m benchmarks.shop`."""

import random
from statistics import median

from benchmarks.questions import chosen_world, timed_answer

GOAL_MS, LISTS = 1_000, 5
RANKS = ("time", "stops", "price")
SIZES = [(5, 0), (15, 0), (12, 3), (30, 0)]  # How many items, and how many commodities.


def timed_plan(goods: list[str], at: str, rank: str) -> tuple[float, float, bool]:
    """Return the wall and CPU milliseconds to read a list and plan it, and whether it is proven."""
    wall, cpu, answer = timed_answer("shop", {"goods": goods, "at": at, "rank": rank})
    return wall, cpu, answer["plans"][0]["exact"]


def names_on_sale(kind: str) -> list[str]:
    """Return a name for each offer, so that widely sold goods, the hardest, are drawn most."""
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT good || ' (' || good_kind || ':' || good_uex_id || ')' FROM station_offers "
            "WHERE market = %s AND side = 'buy' AND left_out IS NULL ORDER BY 1",
            [kind],
        )
        return [name for (name,) in cursor.fetchall()]


def drawn(names: list[str], count: int, chance: random.Random) -> list[str]:
    return list(dict.fromkeys(chance.sample(names, len(names))))[:count]


def print_table() -> None:
    from catalog.models import ItemPrice

    items, commodities = names_on_sale("item"), names_on_sale("commodity")
    at = f"terminal:{ItemPrice.objects.earliest('uex_id').terminal.uex_id}"
    first, *_ = timed_plan(items[:1], at, "time")
    print(f"{ItemPrice.objects.count():,} item prices, and {LISTS} lists for each row.")
    print(f"The first answer, which reads the catalog, took {first:.0f} ms.\n")
    print(f"| Items | Commodities | Rank | Median | Slowest | CPU | Proven | In {GOAL_MS:,} ms |")
    print("|---" * 8 + "|")
    for item_count, commodity_count in SIZES:
        chance = random.Random(item_count)
        lists = [
            drawn(items, item_count, chance)
            + [f"{name}=200" for name in drawn(commodities, commodity_count, chance)]
            for _ in range(LISTS)
        ]
        for rank in RANKS:
            wall, cpu, proven = zip(*(timed_plan(each, at, rank) for each in lists), strict=True)
            times = [f"{each:,.0f} ms" for each in (median(wall), max(wall), median(cpu))]
            counts = [f"{n} of {LISTS}" for n in (sum(proven), sum(ms <= GOAL_MS for ms in wall))]
            row = [str(item_count), str(commodity_count), rank, *times, *counts]
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    with chosen_world("benchmarks.shop", __doc__):
        print_table()
