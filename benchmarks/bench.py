"""What the benchmarks share: a scratch database, and running processes and servers against it."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import psycopg
import requests

from station.postgres.address import NAME, socket_dir
from station.postgres.cluster import Cluster

ROOT = Path(__file__).parents[1]
SYNC_UEX = ["manage.py", "sync_uex"]
API_TOKEN = "benchmark"
TOKEN = {"Authorization": f"Bearer {API_TOKEN}"}
# A child starts with its parent's peak memory, so a small process of its own starts each one.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
print(seconds, used.ru_maxrss / 1024, used.ru_utime + used.ru_stime)
"""
DATA_TABLES = """
SELECT string_agg(format('%I.%I', schemaname, tablename), ', ') FROM pg_tables
WHERE schemaname IN ('public', 'uex') AND tablename !~ '^(django|auth|_dlt)_'
"""


def shell(code: str) -> list[str]:
    """Return the arguments that run this Python inside Station."""
    return ["manage.py", "shell", "--no-imports", "-c", code]


def source_options(folder: Path | None) -> list[str]:
    """Return the options that make `sync_uex` read this folder, or else the sample."""
    return ["--from", str(folder.resolve())] if folder else ["--sample"]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    cpu_seconds: float  # PostgreSQL's are not counted.


class Bench:
    """A bench is a private database in a folder of its own, and the settings that name it."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.url = self.url_of(NAME)
        self.environment = {
            "DATABASE_URL": self.url,
            "STATION_DATA_DIR": str(scratch),
            "STATION_ENV_FILE": os.devnull,
            "STATION_API_TOKEN": API_TOKEN,
            "UEX_API_URL": "http://127.0.0.1:9",
            "PYTHONDONTWRITEBYTECODE": "",
            "RUNTIME__DLTHUB_TELEMETRY": "false",
        }

    def url_of(self, database: str) -> str:
        host = quote(str(socket_dir(self.scratch)), safe="")
        return f"postgresql://{NAME}:unused@{host}/{database}"  # dlt insists on a password.

    def new_database(self, name: str) -> str:
        """Make an empty database, in place of any of that name, and return its address."""
        with psycopg.connect(self.url_of("postgres"), autocommit=True) as server:
            server.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
            server.execute(f"CREATE DATABASE {name}")
        return self.url_of(name)

    def start_afresh(self) -> None:
        self.new_database(NAME)
        self.environment["DLT_DATA_DIR"] = tempfile.mkdtemp(dir=self.scratch)

    def load(self, folder: Path | None) -> None:
        """Sync a folder of replies, or else the sample, into a new database."""
        self.start_afresh()
        self.output([*SYNC_UEX, *source_options(folder)])
        self.execute("VACUUM ANALYZE")

    def empty_tables(self) -> None:
        with psycopg.connect(self.url) as database:
            for (tables,) in database.execute(DATA_TABLES).fetchall():
                database.execute(f"TRUNCATE {tables}")

    def execute(self, sql: str) -> None:
        with psycopg.connect(self.url, autocommit=True) as database:
            database.execute(sql)

    def time(self, arguments: list[str], **settings: str) -> Timing:
        """Run Python with these arguments, once the server has nothing left over to do."""
        self.execute("CHECKPOINT")
        figures = self.output(["-c", MEASURE, sys.executable, *arguments], **settings)
        return Timing(*map(float, figures.split()))

    def environment_with(self, **settings: str) -> dict[str, str]:
        return os.environ | self.environment | settings

    def output(self, arguments: list[str], **settings: str) -> str:
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=ROOT,
            env=self.environment_with(**settings),
            capture_output=True,
            text=True,
        )
        if done.returncode:
            sys.exit(done.stderr)
        return done.stdout

    @contextmanager
    def server(self, *arguments: str, **settings: str) -> Iterator[tuple[str, int]]:
        """Run Python with these arguments and a free port, and yield its address and its pid."""
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        process = subprocess.Popen(
            [sys.executable, *arguments, "--port", str(port)],
            cwd=ROOT,
            env=self.environment_with(**settings),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            while process.poll() is None:
                with suppress(requests.ConnectionError):
                    requests.get(f"http://127.0.0.1:{port}/", timeout=60)
                    break
                time.sleep(0.02)
            else:
                sys.exit(f"{' '.join(arguments)} did not start.")
            yield f"http://127.0.0.1:{port}", process.pid
        finally:
            process.terminate()
            process.wait()


@contextmanager
def scratch_bench(kept: Path | None = None) -> Iterator[Bench]:
    """Yield a bench in a folder that is then thrown away, or else in the one that is kept."""
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(kept.resolve() if kept else Path(scratch))
        cluster = Cluster(bench.scratch)
        was_running = cluster.is_running()
        cluster.start()
        try:
            # Or it would tidy up after one contender in the next one's time.
            bench.execute("ALTER SYSTEM SET autovacuum = off")
            bench.execute("SELECT pg_reload_conf()")
            yield bench
        finally:
            if not was_running:
                cluster.stop()
