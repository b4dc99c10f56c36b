"""Times the refining question on an invented world of the live size, against its goal."""

import argparse
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.database import database
from devkit.folders import write_world
from devkit.world import invent_world

GOAL_MS, REPEATS = 200, 7
LOADS = [(1, "32"), (4, "10.6"), (8, "96.25"), (20, "480.5")]  # How many ores, and SCU of each.


def milliseconds(given: dict[str, str]) -> tuple[float, float, int]:
    """Return the wall time and this process's CPU time for one answer, and its count of options."""
    from planner.questions.refine import RefineQuestion

    started, used = time.perf_counter(), time.process_time()
    question = RefineQuestion.asked(given)
    assert question.is_valid(), question.errors
    options = question.work_out()["options"]
    wall, cpu = time.perf_counter() - started, time.process_time() - used
    return wall * 1000, cpu * 1000, len(options)


def print_table() -> None:
    from catalog.models import Commodity, RefineryYield
    from catalog.queries.refineries import metal_of

    ores = [each for each in Commodity.objects.order_by("uex_id") if metal_of(each.pk)]
    at = f"terminal:{RefineryYield.objects.earliest('uex_id').terminal.uex_id}"
    first, *_ = milliseconds({"at": at, "cargo": f"{ores[0].name}=1"})
    print(f"The first answer, which reads the catalog, took {first:.0f} ms.\n")
    print(f"| Ores | SCU of each | Refineries | Median | CPU | Within {GOAL_MS} ms |")
    print("|---" * 6 + "|")
    for count, scu in LOADS:
        given = {"at": at, "cargo": ", ".join(f"{ore.name}={scu}" for ore in ores[:count])}
        wall, cpu, options = map(median, zip(*map(milliseconds, [given] * REPEATS), strict=True))
        verdict = "yes" if wall <= GOAL_MS else "no"
        print(f"| {count} | {scu} | {options} | {wall:.0f} ms | {cpu:.0f} ms | {verdict} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.refine", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="replies to use in its place")
    folder = parser.parse_args().folder
    with TemporaryDirectory() as scratch:
        if not folder:
            write_world(folder := Path(scratch) / "world", invent_world())
        with database(folder):
            print_table()


if __name__ == "__main__":
    main()
