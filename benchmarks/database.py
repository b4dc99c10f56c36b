"""A database for the benchmarks that run inside Django."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import django

from benchmarks.bench import scratch_bench


@contextmanager
def database(folder: Path | None) -> Iterator[None]:
    """Use the configured database, or sync a folder into one that is then thrown away."""
    with ExitStack() as stack:
        if folder:
            bench = stack.enter_context(scratch_bench())
            bench.load(folder)
            os.environ |= bench.environment
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "station.settings")
        django.setup()
        yield
