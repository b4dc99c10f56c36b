"""A scratch PostgreSQL cluster, and timing whole processes against it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import psycopg

from station.postgres.address import NAME, private_url, socket_dir
from station.postgres.cluster import Cluster

ROOT = Path(__file__).parents[1]
SYNC_UEX = ["manage.py", "sync_uex"]
# A child starts with its parent's peak memory, so a small process of its own starts each one.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
DATA_TABLES = """
SELECT string_agg(format('%I.%I', schemaname, tablename), ', ') FROM pg_tables
WHERE schemaname IN ('public', 'uex') AND tablename !~ '^(django|auth|_dlt)_'
"""


def shell(code: str) -> list[str]:
    return ["manage.py", "shell", "--no-imports", "-c", code]


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


class Bench:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        host = quote(str(socket_dir(scratch)), safe="")
        self.url = f"postgresql://{NAME}:unused@{host}/bench"  # dlt insists on a password.
        self.environment: dict[str, str] = {}

    def start_afresh(self) -> None:
        with psycopg.connect(private_url(self.scratch), autocommit=True) as server:
            server.execute("DROP DATABASE IF EXISTS bench WITH (FORCE)")
            server.execute("CREATE DATABASE bench")
        self.environment = {
            "DATABASE_URL": self.url,
            "STATION_DATA_DIR": str(self.scratch),
            "STATION_ENV_FILE": os.devnull,
            "UEX_API_URL": "http://127.0.0.1:9",
            "PYTHONDONTWRITEBYTECODE": "",
            "DLT_DATA_DIR": tempfile.mkdtemp(dir=self.scratch),
            "RUNTIME__DLTHUB_TELEMETRY": "false",
        }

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
def scratch_bench() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as scratch:
        cluster = Cluster(Path(scratch))
        cluster.start()
        try:
            with psycopg.connect(private_url(Path(scratch)), autocommit=True) as server:
                # Or it would tidy up after one contender in the next one's time.
                server.execute("ALTER SYSTEM SET autovacuum = off")
                server.execute("SELECT pg_reload_conf()")
            yield Bench(Path(scratch))
        finally:
            cluster.stop()
