"""Time the other commands on a folder's data: `python -m benchmarks.commands FOLDER`."""

import argparse
from pathlib import Path
from statistics import median

from benchmarks.bench import SYNC_UEX, scratch_bench, shell

RUNS = 3
# A year of hourly runs, each with the steps of the one real run and ten changes.
YEAR_OF_RUNS = """
CREATE TEMP TABLE past AS
SELECT gen_random_uuid() AS run, now() - make_interval(hours => ago) AS at
FROM generate_series(1, 365 * 24) ago;
INSERT INTO station_etl_runs (id, status, source, dry_run, started_by, started_at, recent_requests)
SELECT run, 'completed', 'api', false, '', at, '{}' FROM past;
INSERT INTO station_etl_run_state (
    run_id, step_name, status, detail, seconds, created, updated, unchanged, retired, skipped,
    warnings, rows, known_keys, basis
)
SELECT run, step_name, 'skipped', '', 0, 0, 0, 0, 0, 0, 0, 0, '[]', ''
FROM past, (SELECT DISTINCT step_name FROM station_etl_run_state) steps;
INSERT INTO station_etl_changes (
    run_id, step_name, row_id, name, action, old_values, new_values, changed_at
)
SELECT run, 'items-sync', gen_random_uuid(), '', 'updated', '{}', '{}', at
FROM past, generate_series(1, 10);
ANALYZE
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    replay = [*SYNC_UEX, "--from", str(parser.parse_args().folder.resolve())]
    prune = shell("from etl.tasks import prune; prune()")

    with scratch_bench() as bench:

        def show(work: str, arguments: list[str], runs: int = RUNS) -> None:
            seconds = median(bench.time(arguments).seconds for _ in range(runs))
            print(f"{seconds:6.2f} s  {work}", flush=True)

        bench.start_afresh()
        bench.time(["manage.py", "migrate"])
        show("dry run into empty tables", [*replay, "--dry-run"])
        show("first load of every step", replay, runs=1)
        bench.time(shell("from benchmarks.world import fill_history; fill_history()"))
        show("dry run, unchanged", [*replay, "--dry-run"])
        show("plan_trade", ["manage.py", "plan_trade", "--scu=696", "--budget=1m", "--top=20"])
        flight = ["--at=terminal:1", "--scu=696", "--budget=2m"]
        show("plan_session, two hours", ["manage.py", "plan_session", *flight])
        show("plan_sell", ["manage.py", "plan_sell", "--at=terminal:1", "commodity:1=200"])
        show("plan_route", ["manage.py", "plan_route", "terminal:1", "terminal:20"])
        show("nearest", ["manage.py", "nearest", "terminal:1", "--pad=L"])
        bench.execute(YEAR_OF_RUNS)
        show("prune nine months of hourly runs", prune, runs=1)
        show("prune again", prune)


if __name__ == "__main__":
    main()
