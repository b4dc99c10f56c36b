"""Time `/2.0/` beside Datasette: `python -m benchmarks.mirror FOLDER`. It needs wrk."""

import argparse
import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import permutations
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlsplit

import requests

from benchmarks.bench import scratch_bench, shell
from benchmarks.serving import load
from devkit.folders import read_world

TERMINALS, AT_A_TIME = 135, 8  # UEX has prices at that many terminals.
GZIP = {"Accept-Encoding": "gzip"}  # As HTTP libraries ask by default.
MEMBERS_TOKEN = """
from django.contrib.auth.models import Group, User
from members.accounts import make_token
member = User.objects.create_user("benchmark")
member.groups.add(Group.objects.get(name="Members"))
print(make_token(member, "benchmark"))
"""


def copy_to_sqlite(prices: list[dict[str, Any]], path: Path) -> None:
    keys = list(prices[0])
    with closing(sqlite3.connect(path)) as copy, copy:
        copy.execute(f"CREATE TABLE prices ({', '.join(keys)})")
        rows = [[price.get(key) for key in keys] for price in prices]
        copy.executemany(f"INSERT INTO prices VALUES ({', '.join('?' for _ in keys)})", rows)
        copy.execute("CREATE INDEX by_commodity ON prices (id_commodity)")


def time_calls(work: str, url: str, paths: list[str], headers: dict[str, str]) -> None:
    """Print the time that each call takes, one at a time, until its body is read and unzipped."""
    times = []
    with requests.Session() as client:
        for path in paths:
            started = time.perf_counter()
            client.get(f"{url}/2.0/{path}", headers=headers, timeout=60).raise_for_status()
            times.append((time.perf_counter() - started) * 1000)
    print(f"{median(times):6.1f} ms, at most {max(times):6.1f}  {work}", flush=True)


def time_distances(url: str, terminals: list[int], headers: dict[str, str]) -> None:
    """Ask with http.client, since requests would take more of the two cores than the server."""

    def count_known(pairs: list[tuple[int, int]]) -> int:
        known = 0
        with closing(HTTPConnection(urlsplit(url).netloc)) as client:
            for pair in pairs:
                query = "id_terminal_origin={}&id_terminal_destination={}".format(*pair)
                client.request("GET", f"/2.0/terminals_distances?{query}", headers=headers)
                reply = json.load(client.getresponse())
                assert reply["status"] == "ok", reply
                known += bool(reply["data"])
        return known

    pairs, started = list(permutations(terminals, 2)), time.perf_counter()
    with ThreadPoolExecutor(AT_A_TIME) as pool:
        known = sum(pool.map(count_known, (pairs[n::AT_A_TIME] for n in range(AT_A_TIME))))
    seconds = time.perf_counter() - started
    print(f"{seconds:6.1f} s  {len(pairs):,} distances, {known:,} of them known", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    world = read_world(folder)
    prices = world["commodities_prices_all"]
    goods, priced = (sorted({p[key] for p in prices}) for key in ("id_commodity", "id_terminal"))
    terminals = list(dict.fromkeys([*priced, *(each["id"] for each in world["terminals"])]))
    items = sorted({price["id_item"] for price in world["items_prices_all"]})[:100]
    pairs = [f"id_terminal={p['id_terminal']}&id_commodity={p['id_commodity']}" for p in prices]
    by_commodity = [f"commodities_prices?id_commodity={good}" for good in goods]

    with scratch_bench() as bench:
        bench.load(folder)
        member = {"Authorization": f"Bearer {bench.output(shell(MEMBERS_TOKEN)).strip()}"}
        with bench.server("manage.py", "serve") as (url, _):
            for work, paths in [
                ("all commodity prices", ["commodities_prices_all"] * 100),
                ("all item prices", ["items_prices_all"] * 20),
                ("a commodity's prices, not cached", by_commodity),
                ("routes, not cached", [f"commodities_routes?id_commodity={n}" for n in goods]),
                ("an item's prices, not cached", [f"items_prices?id_item={n}" for n in items]),
                ("history, not cached", [f"commodities_prices_history?{n}" for n in pairs[:100]]),
            ]:
                time_calls(work, url, paths, member)
            time_distances(url, terminals[:TERMINALS], member)
            load(
                bench,
                "a commodity's prices",
                url,
                [f"/2.0/{p}" for p in by_commodity],
                member | GZIP,
            )
            calls = (requests.get(f"{url}/2.0/{path}", headers=member) for path in by_commodity)
            in_full = [price for call in calls for price in json.loads(call.content)["data"]]

        page = "/uex/prices.json?_size=max&_shape=objects&_nocount=1&_nofacet=1&_nosuggest=1"
        for rows in (in_full, prices):
            (bench.scratch / str(len(rows[0]))).mkdir()
            copy_to_sqlite(rows, copy := bench.scratch / str(len(rows[0])) / "uex.db")
            with bench.server("-m", "datasette", "-i", str(copy)) as (url, _):
                paths = [f"{page}&id_commodity={good}" for good in goods]
                load(
                    bench, f"Datasette, the same prices with {len(rows[0])} keys", url, paths, GZIP
                )


if __name__ == "__main__":
    main()
