"""Timing every command as a whole process. `python -m benchmarks` runs this at each size."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import psycopg
import requests

from benchmarks.bench import TOKEN, Bench, shell, source_options
from devkit.uex_server import Answer, Call, UexServer, envelope

RUNS, SLOW_SECONDS = 3, 2  # A command that is slower than this is not repeated.
SECONDS_TO_WARM = 5
EXAMPLES = "import json; from benchmarks.examples import examples; print(json.dumps(examples()))"
# `benchmarks.examples` fills in each {name}.
COMMANDS = [
    "sync_uex --list",
    "sync_uex {source}",
    "sync_uex {source} --dry-run",
    "plan_route {at} terminal:{shop}",
    "nearest {at} --pad=L",
    "plan_trade --scu=696 --budget=2m --top=20",
    "plan_sell --at={at} commodity:{commodity}=200",
    "plan_session --at={at} --scu=696 --budget=2m",
    "plan_refine --at={at} {four_ores}",
    "plan_shop --at={at} {fifteen_items}",
    "send_alerts",
    "db status",
]
PRUNE = "import etl.tasks, members.tasks; etl.tasks.prune(); members.tasks.prune()"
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


def time_commands(
    bench: Bench, folder: Path | None, match: str, *, in_cpu_time: bool
) -> Iterator[tuple[str, float]]:
    """Yield the name and the seconds of each command that has `match` in its name."""

    def seconds(arguments: list[str], runs: int = 1, **settings: str) -> float:
        times: list[float] = []
        while len(times) < runs and max(times, default=0) < SLOW_SECONDS:
            timing = bench.time(arguments, **settings)
            times.append(timing.cpu_seconds if in_cpu_time else timing.seconds)
        return median(times)

    examples = json.loads(bench.output(shell(EXAMPLES)))
    examples["source"] = "=".join(source_options(folder))
    for command in (each for each in COMMANDS if match in each):
        arguments = ["manage.py", *(word.format(**examples) for word in command.split())]
        if command == "db status":  # It is about the private cluster, which DATABASE_URL hides.
            yield command, seconds(arguments, RUNS, DATABASE_URL="")
        elif examples["ore"] or "refine" not in command:
            yield command, seconds(arguments, RUNS)
    if match in "serve":
        started = time.perf_counter()
        with bench.server("manage.py", "serve", "--no-worker") as (url, _):
            yield "serve, until it answers", time.perf_counter() - started
            time.sleep(SECONDS_TO_WARM)
            reply = requests.get(f"{url}/api/search?q=port", headers=TOKEN, timeout=60)
            reply.raise_for_status()
            yield (
                f"serve, its first search {SECONDS_TO_WARM} s later",
                reply.elapsed.total_seconds(),
            )
    if match not in "db backup, db restore, make_admin, backfill_history, prune":
        return
    # What follows changes the data for good, so it works on the restored copy.
    backup, copy = bench.scratch / "backup", bench.new_database("copy")
    yield "db backup", seconds(["manage.py", "db", "backup", str(backup)])
    yield "db restore", seconds(["manage.py", "db", "restore", str(backup)], DATABASE_URL=copy)
    yield "make_admin", seconds(["manage.py", "make_admin", "pilot-1"], DATABASE_URL=copy)
    if folder:  # The sample takes no backfill.
        with UexServer() as uex:
            uex.faults["commodities_prices_history"] = past_reports
            unlimited = {"UEX_API_URL": uex.url, "UEX_REQUESTS_PER_MINUTE": "1000000"}
            backfill = ["manage.py", "backfill_history", "--last=1"]
            yield "backfill_history, one version", seconds(backfill, DATABASE_URL=copy, **unlimited)
    with psycopg.connect(copy, autocommit=True) as database:
        database.execute(YEAR_OF_RUNS)
    yield "Pruning nine months of hourly runs", seconds(shell(PRUNE), DATABASE_URL=copy)
    bench.new_database("copy")
    backup.unlink()


def past_reports(call: Call) -> Answer:
    """Return three old reports of the price that a backfill asks for."""
    reports: list[dict[str, Any]] = [
        call.query | {"id": day, "price_buy": 100 + day, "date_added": 1_700_000_000 + 86_400 * day}
        for day in (1, 2, 3)
    ]
    return Answer(envelope(reports))
