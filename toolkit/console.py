"""What commands share about what they print and how they end."""

from collections.abc import Iterable, Sequence

from toolkit.columns import Column, as_columns

BAD_USAGE = 2
WIDEST = 10_000  # No line is wrapped or cut: a terminal does that, and a pipe should not.


def printable(line: str) -> str:
    """Return outside text without the control characters that a terminal would obey."""
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in line)


def table_lines(
    columns: Sequence[Column | str], rows: Iterable[Sequence[str]], gap: int = 2
) -> list[str]:
    """Return the lines of a plain table whose columns are `gap` spaces apart."""
    # Slow to import, and --json has no need of it.
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, padding=(0, 0, 0, gap), pad_edge=False)
    for column in as_columns(columns):
        table.add_column(column.heading, justify=column.align)
    for row in rows:
        table.add_row(*map(printable, row))
    console = Console(width=WIDEST, markup=False, emoji=False, highlight=False)
    return ["".join(part.text for part in line).rstrip() for line in console.render_lines(table)]
