"""Printing tables and outside text from a command, and the exit code for bad usage."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.cells import cell_len

from toolkit.columns import Column, as_columns

BAD_USAGE = 2


def printable(line: str) -> str:
    """Return outside text without the control characters that a terminal would obey."""
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in line)


def table_lines(
    columns: Sequence[Column | str], rows: Iterable[Sequence[str]], gap: int = 2
) -> list[str]:
    """Return the lines of a plain table whose columns are `gap` spaces apart."""
    # rich's own tables take 40 ms to import and draw, which every sync would pay.
    declared = as_columns(columns)
    lines = [[column.heading for column in declared], *(list(map(printable, row)) for row in rows)]
    widths = [max(1, *map(cell_len, cells)) for cells in zip_longest(*lines, fillvalue="")]
    return [(" " * gap).join(map(padded, line, widths, declared)).rstrip() for line in lines]


def padded(cell: str, width: int, column: Column) -> str:
    spaces = " " * (width - cell_len(cell))
    return spaces + cell if column.align == "right" else cell + spaces
