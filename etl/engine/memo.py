"""Keeping a function's results for as long as the object that they were worked out for."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple


class Memo:
    """A memo holds the results of the `@once` functions that take it as their first argument."""

    def __init__(self) -> None:
        self.results: dict[tuple[Any, ...], Any] = {}


Holder = TypeVar("Holder", bound=Memo)
Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


def once(build: Callable[[Holder, *Arguments], Result]) -> Callable[[Holder, *Arguments], Result]:
    """Make a function run only once for each memo and set of further arguments."""

    @wraps(build)
    def remembered(memo: Holder, /, *arguments: *Arguments) -> Result:
        key = (build, *arguments)
        if key not in memo.results:
            memo.results[key] = build(memo, *arguments)
        result: Result = memo.results[key]
        return result

    return remembered
