"""What the benchmarks of single questions share: their world, and timing one answer."""

import argparse
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.database import database
from devkit.folders import write_world
from devkit.world import invent_world


@contextmanager
def chosen_world(module: str, description: str | None) -> Iterator[None]:
    """Load the folder that the command line names, or else an invented world of the live size."""
    parser = argparse.ArgumentParser(prog=f"python -m {module}", description=description)
    parser.add_argument("folder", nargs="?", type=Path, help="replies to use in its place")
    folder = parser.parse_args().folder
    with TemporaryDirectory() as scratch:
        folder = folder or write_world(Path(scratch), invent_world())
        with database(folder):
            yield


def timed_answer(name: str, given: Mapping[str, Any]) -> tuple[float, float, Any]:
    """Return the wall and CPU milliseconds to read a question and answer it, and the answer."""
    from planner.questions import QUESTIONS

    [kind] = (each for each in QUESTIONS if each.name == name)
    started, used = time.perf_counter(), time.process_time()
    question = kind.asked(given)
    assert question.is_valid(), question.errors
    answer = question.work_out()
    return (time.perf_counter() - started) * 1000, (time.process_time() - used) * 1000, answer
