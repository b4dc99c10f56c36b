"""Letting the process that stops the worker wait for a delivery that is under way.

The state is in shared memory, so a supervisor must import this module before it forks.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_bool, c_double
from multiprocessing.sharedctypes import RawValue

LONGEST_WAIT_SECONDS = 35

_is_requested = RawValue(c_bool)
_delivering_until = RawValue(c_double)  # A time, not a flag, which a killed process would leave on.


def request() -> None:
    """Let no further delivery begin in this process or those forked from it."""
    _is_requested.value = True


def is_requested() -> bool:
    return _is_requested.value


def is_delivering() -> bool:
    return time.monotonic() < _delivering_until.value


@contextmanager
def postponed() -> Iterator[None]:
    """Make a shutdown wait for this block. Check `is_requested` inside it, or the two may race."""
    _delivering_until.value = time.monotonic() + LONGEST_WAIT_SECONDS
    try:
        yield
    finally:
        _delivering_until.value = 0
