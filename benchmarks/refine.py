"""Time the refining question on an invented world of the live size, against its goal."""

from statistics import median

from benchmarks.questions import chosen_world, timed_answer

GOAL_MS, REPEATS = 200, 7
LOADS = [(1, "32"), (4, "10.6"), (8, "96.25"), (20, "480.5")]  # How many ores, and SCU of each.


def print_table() -> None:
    from catalog.models import Commodity, RefineryYield
    from catalog.queries.refineries import metal_of

    ores = [each for each in Commodity.objects.order_by("uex_id") if metal_of(each.pk)]
    at = f"terminal:{RefineryYield.objects.earliest('uex_id').terminal.uex_id}"
    first, *_ = timed_answer("refine", {"at": at, "cargo": f"{ores[0].name}=1"})
    print(f"The first answer, which reads the catalog, took {first:.0f} ms.\n")
    print(f"| Ores | SCU of each | Refineries | Median | CPU | Within {GOAL_MS} ms |")
    print("|---" * 6 + "|")
    for count, scu in LOADS:
        given = {"at": at, "cargo": ", ".join(f"{ore.name}={scu}" for ore in ores[:count])}
        walls, cpus, answers = zip(
            *(timed_answer("refine", given) for _ in range(REPEATS)), strict=True
        )
        wall, cpu, options = median(walls), median(cpus), len(answers[0]["options"])
        verdict = "yes" if wall <= GOAL_MS else "no"
        print(f"| {count} | {scu} | {options} | {wall:.0f} ms | {cpu:.0f} ms | {verdict} |")


if __name__ == "__main__":
    with chosen_world("benchmarks.refine", __doc__):
        print_table()
