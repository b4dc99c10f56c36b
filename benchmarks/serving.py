"""Load a running `serve`, beside Datasette: `python -m benchmarks.serving FOLDER`. It needs wrk."""

import argparse
import random
import re
import socket
import sqlite3
import subprocess
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import quote

import psutil
import psycopg
import requests

from benchmarks.bench import TOKEN, Bench, scratch_bench, shell

CLIENTS, SECONDS, IDLE_CONNECTIONS = 32, 8, 1000
CHEAP = "/api/commodity-prices?limit=10"
COSTLY = [
    "/api/plan/session?at=terminal:{terminal}&scu=696&budget=5m&minutes=480",
    "/api/plan/trade?at=terminal:{terminal}&scu=696&budget=5m&top=1000",
]
# Each of wrk's requests asks for the next address in a file.
IN_TURN = """
local paths, turn = {}, 0
function init(arguments) for line in io.lines(arguments[1]) do paths[#paths + 1] = line end end
function request() turn = turn % #paths + 1; return wrk.format(nil, paths[turn]) end
"""
SIGN_IN = "from benchmarks.members import add_members, session_of; print(session_of(add_members()))"


def start_wrk(
    bench: Bench, url: str, paths: list[str], headers: dict[str, str], clients: int, seconds: int
) -> Any:
    script, listed = bench.scratch / "in_turn.lua", bench.scratch / "paths"
    script.write_text(IN_TURN)
    listed.write_text("\n".join(paths))
    options = ["-t1", f"-c{clients}", f"-d{seconds}", "--timeout=60", "--latency", f"-s{script}"]
    options += [f"-H{name}: {value}" for name, value in headers.items()]
    return subprocess.Popen(["wrk", *options, url, "--", listed], stdout=subprocess.PIPE, text=True)


def load(bench: Bench, work: str, url: str, paths: list[str], headers: dict[str, str]) -> None:
    start_wrk(bench, url, paths, headers, CLIENTS, SECONDS).communicate()  # Fills the caches.
    said, _ = start_wrk(bench, url, paths, headers, CLIENTS, SECONDS).communicate()
    assert not re.search("Non-2xx|Socket errors", said), said
    rate, slowest = re.findall(r"Requests/sec:\s+(\S+)", said), re.findall(r"99%\s+(\S+)", said)
    print(f"{float(rate[0]):6.0f} a second, 99% within {slowest[0]:>9}  {work}", flush=True)


def cheap_call(url: str) -> float:
    """Return the median time of a cheap call, in milliseconds."""
    times = []
    with requests.Session() as client:
        for _ in range(200):
            reply = client.get(url + CHEAP, headers=TOKEN, timeout=60)
            reply.raise_for_status()
            times.append(reply.elapsed.total_seconds() * 1000)
            time.sleep(0.02)
    return median(times)


def cheap_call_under_strain(bench: Bench, url: str, terminals: list[int]) -> None:
    time.sleep(2)  # For the last load to drain.
    print(f"{cheap_call(url):6.1f} ms  a cheap call, alone")
    plans = [path.format(terminal=terminal) for terminal in terminals for path in COSTLY]
    planning = start_wrk(bench, url, plans, TOKEN, 8, SECONDS)
    time.sleep(1)
    print(f"{cheap_call(url):6.1f} ms  while eight clients ask for the costliest plans")
    print("          ", *re.findall(r"\d+ requests in \S+|Non-2xx.*", planning.communicate()[0]))
    time.sleep(SECONDS)  # For the plans that are still queued.
    with ExitStack() as idle:
        for _ in range(IDLE_CONNECTIONS):
            idle.enter_context(socket.create_connection(("127.0.0.1", int(url.split(":")[2]))))
        print(f"{cheap_call(url):6.1f} ms  beside {IDLE_CONNECTIONS:,} idle connections")


def copy_prices_to_sqlite(database: psycopg.Connection[Any], path: Path) -> None:
    prices = database.execute("SELECT * FROM station_commodity_prices")
    columns = [column.name for column in prices.description or ()]
    declared = [
        f"{name} {'integer primary key' if name == 'uex_id' else 'numeric'}" for name in columns
    ]
    rows = [[None if value is None else str(value) for value in row] for row in prices]
    with closing(sqlite3.connect(path)) as copy, copy:
        copy.execute(f"CREATE TABLE prices ({', '.join(declared)})")
        copy.executemany(f"INSERT INTO prices VALUES ({', '.join('?' for _ in columns)})", rows)


def megabytes(pid: int) -> float:
    """Return the memory of a process and all that it started, counting shared pages once."""
    first = psutil.Process(pid)
    return sum(p.memory_full_info().pss for p in [first, *first.children(recursive=True)]) / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, chance = parser.parse_args().folder.resolve(), random.Random(0)
    with scratch_bench() as bench:
        bench.load(folder)
        member = {"Cookie": f"sessionid={bench.output(shell(SIGN_IN)).strip()}"}
        with psycopg.connect(bench.url) as database:

            def some(sql: str) -> list[Any]:
                return chance.choices([value for (value,) in database.execute(sql)], k=2000)

            starts = some("SELECT uex_id FROM station_commodity_prices ORDER BY 1 DESC OFFSET 100")
            offers = "FROM station_offers WHERE market = 'commodity' AND left_out IS NULL"
            goods, terminals = (some(f"SELECT {of}_uex_id {offers}") for of in ("good", "terminal"))
            names = some(f"SELECT left(good, 6) {offers} UNION SELECT left(terminal, 12) {offers}")
            copy_prices_to_sqlite(database, copy := bench.scratch / "uex.db")

        with bench.server("-m", "datasette", "-i", str(copy)) as (url, _):
            page = "/uex/prices.json?_size=100&_shape=objects&_nocount=1&_nofacet=1&_nosuggest=1"
            load(bench, "Datasette, 100 prices", url, [f"{page}&_next={n}" for n in starts], {})
        with bench.server("manage.py", "serve") as (url, pid):
            for work, paths, headers in [
                ("100 prices", [f"/api/commodity-prices?after={n}" for n in starts], TOKEN),
                ("best prices", [f"/api/commodities/{n}/best-prices" for n in goods], TOKEN),
                ("search", [f"/api/search?q={quote(name)}" for name in names], TOKEN),
                ("a good's page", [f"/goods/commodity/{n}/" for n in goods], member),
            ]:
                load(bench, work, url, paths, headers)
            cheap_call_under_strain(bench, url, terminals)
            print(f"{megabytes(pid):6.0f} MB  in all, the worker included")


if __name__ == "__main__":
    main()
