"""Time `sync_uex` beside its peers: `python -m benchmarks.sync [--recording DIR]`."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.bench import SYNC_UEX, Bench, Timing, print_heading, print_row, scratch_bench
from benchmarks.world import changed
from devkit.folders import read_world, write_world
from devkit.uex_server import UexServer
from devkit.world import invent_world
from devkit.world.inventor import World

PEERS = {"dlt": "dlt_merge", "update_or_create": "orm_loop", "floor": "copy_floor"}
MOST_ROWS_FOR_THE_LOOP = 50_000  # Past this, one round of it takes a quarter of an hour.
LATENCY_SECONDS = 0.1


def side_by_side(bench: Bench, title: str, world: World, runs: int, peers: list[str]) -> None:
    rows = sum(len(records) for records in world.values() if isinstance(records, list))
    same = str(write_world(bench.scratch / title, world))
    differing = str(write_world(bench.scratch / f"{title}, changed", changed(world)))
    commands = {"Station": [*SYNC_UEX, *steps_with_an_endpoint(bench), "--from"]}
    for peer in peers:
        if peer != "update_or_create" or rows <= MOST_ROWS_FOR_THE_LOOP:
            commands[peer] = ["-m", f"benchmarks.peers.{PEERS[peer]}"]

    timings: dict[str, dict[str, list[Timing]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(runs):
        for name, command in commands.items():
            bench.start_afresh()
            timings["Create tables and load"][name].append(bench.time([*command, same]))
            bench.empty_tables()
            timings["First load"][name].append(bench.time([*command, same]))
            timings["Unchanged"][name].append(bench.time([*command, same]))
            timings["5% changed"][name].append(bench.time([*command, differing]))

    print(f"\n### {title}, {rows:,} records\n")
    print_heading("Work", *commands)
    for work, by_name in timings.items():
        ours, *others = (median(t.seconds for t in each) for each in by_name.values())
        print_row(work, f"{ours:.2f} s", *(f"{s:.2f} s ({s / ours:.1f}x)" for s in others))
    peaks = (max(t.megabytes for work in timings.values() for t in work[name]) for name in commands)
    print_row("Peak memory", *(f"{peak:.0f} MB" for peak in peaks))


def steps_with_an_endpoint(bench: Bench) -> list[str]:
    """Terminal distances are derived, which no peer does."""
    bench.start_afresh()
    steps = json.loads(bench.output([*SYNC_UEX, "--list", "--json"]))["steps"]
    return [step["name"] for step in steps if step["endpoint"]]


def over_http(bench: Bench, title: str, world: World, runs: int) -> None:
    every_step, nothing_due = [], []
    for _ in range(runs):
        bench.start_afresh()
        bench.time(["manage.py", "migrate"])
        with UexServer(world, LATENCY_SECONDS) as uex:
            every_step.append(bench.time(SYNC_UEX, UEX_API_URL=uex.url).seconds)
            calls = len(uex.calls)
            nothing_due.append(bench.time(SYNC_UEX, UEX_API_URL=uex.url).seconds)
    print(
        f"\n{title} over HTTP with {LATENCY_SECONDS * 1000:.0f} ms of latency: first load of every "
        f"step {median(every_step):.2f} s ({calls} calls); "
        f"nothing due {median(nothing_due):.2f} s ({len(uex.calls) - calls} calls)."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recording", type=Path, help="a folder of real replies to time as well")
    parser.add_argument("--scales", type=int, nargs="*", default=[1, 10], help="times live size")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()

    with scratch_bench() as bench:
        if given.recording:
            world = read_world(given.recording)
            side_by_side(bench, "The recording", world, given.runs, given.peers)
            over_http(bench, "The recording", world, given.runs)
        for scale in given.scales:
            title, world = f"Live size x{scale}", invent_world(scale=scale)
            side_by_side(bench, title, world, given.runs, given.peers)
            if scale == 1:  # A larger world needs more calls than a minute's quota.
                over_http(bench, title, world, given.runs)


if __name__ == "__main__":
    main()
