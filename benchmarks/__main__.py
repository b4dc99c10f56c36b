"""Time every page, endpoint and command on the sample, a recording and ten times the live size."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.bench import (
    SYNC_UEX,
    Bench,
    print_heading,
    print_row,
    scratch_bench,
    shell,
    source_options,
)
from benchmarks.commands import time_commands
from devkit.folders import write_world
from devkit.world import invent_world

SIZES = ("sample", "recording", "ten-times")
SLOWEST_SHOWN = 3  # Of each family of addresses.
Table = dict[str, dict[str, str]]  # The cells, by row and by size.


def prepare(bench: Bench, size: str, options: argparse.Namespace) -> Path | None:
    """Fill the bench's database unless it was kept, and return the folder that it is made from."""
    folder = {"recording": options.recording, "ten-times": bench.scratch / "world"}.get(size)
    if not (is_loaded := bench.scratch / "loaded").exists():
        if folder and size == "ten-times":
            write_world(folder, invent_world(scale=10))
        bench.load(folder)
        if folder:  # The sample brings a history of its own.
            fill = f"from benchmarks.world import fill_history; fill_history({options.reports})"
            bench.output(shell(fill))
            bench.execute("VACUUM ANALYZE")
        is_loaded.touch()
    else:  # This applies the migrations since, and fills what they added.
        bench.output([*SYNC_UEX, *source_options(folder)])
    # Claims and marks last two hours, so a kept database needs new ones too.
    bench.output(shell("from benchmarks.members import add_members; add_members()"))
    return folder


def request_cells(bench: Bench, options: argparse.Namespace) -> dict[str, str]:
    call = f"time_requests({options.match!r}, in_cpu_time={options.cpu})"
    printed = bench.output(shell(f"from benchmarks.pages import time_requests; {call}"))
    cells, families = {}, defaultdict(list)
    for result in map(json.loads, printed.splitlines()):
        if "family" not in result:
            cells[f"`{result['name']}`"] = cell(result)
        elif result["status"] == 500:
            cells[f"`{result['name']}`"] = f"status {result['status']}"
        elif result["status"] == 200:  # A table may be unloaded, or lack a filter or id 1.
            families[result["family"]].append(result)
    for family, results in families.items():
        seconds = median(each["seconds"] for each in results)
        cells[f"{family}, median"] = f"{seconds * 1000:,.0f} of {len(results)}"
        results.sort(key=lambda each: -each["seconds"])
        for rank, result in enumerate(results[: options.slowest], 1):
            cells[f"{family}, slowest {rank}"] = f"{cell(result)} `{result['name']}`"
    return cells


def cell(result: dict[str, Any]) -> str:
    if result["status"] >= 400:
        return f"status {result['status']}"
    first = f" ({result['first'] * 1000:,.0f})" if "first" in result else ""
    return f"{result['seconds'] * 1000:,.0f}{first}, {result['queries']} q"


def print_table(heading: str, table: Table, sizes: list[str]) -> None:
    if table:
        print()
        print_heading(heading, *sizes)
        for name, cells in table.items():
            print_row(name, *(cells.get(size, "") for size in sizes))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add(
        "--recording", type=Path, metavar="DIR", help="real replies; without, that size is left out"
    )
    add("--sizes", nargs="+", choices=SIZES, default=SIZES)
    add("--only", choices=("requests", "commands"))
    add("--match", default="", metavar="TEXT", help="only what has this in its name")
    add("--slowest", type=int, default=SLOWEST_SHOWN, metavar="N", help="of each family")
    add("--reports", type=int, default=30, metavar="N", help="of each price, in a new history")
    add("--keep", type=Path, metavar="DIR", help="keep the databases here, and use them again")
    add("--cpu", action="store_true", help="count CPU time, for a machine that has other work")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    sizes = [size for size in options.sizes if size != "recording" or options.recording]
    requests: Table = defaultdict(dict)
    commands: Table = defaultdict(dict)
    for size in sizes:
        with scratch_bench(options.keep and options.keep / size) as bench:
            folder = prepare(bench, size, options)
            if options.only != "commands":
                for name, text in request_cells(bench, options).items():
                    requests[name][size] = text
            if options.only != "requests":
                timed = time_commands(bench, folder, options.match, in_cpu_time=options.cpu)
                for name, seconds in timed:
                    commands[f"`{name}`"][size] = f"{seconds:.2f}"
    print_table("Request: ms (the first after a sync), queries", requests, sizes)
    print_table("Command: seconds", commands, sizes)


if __name__ == "__main__":
    main()
