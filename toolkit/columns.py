"""The columns of a table, on a page or in a terminal."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


class Column(NamedTuple):
    heading: str
    align: Literal["left", "right"] = "left"


def as_columns(declared: Iterable[Column | str]) -> list[Column]:
    """Return the columns of a table, where a bare heading declares a column of text."""
    return [each if isinstance(each, Column) else Column(each) for each in declared]
