"""How the figures that several answers have read, in a terminal and on a page alike."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from toolkit.console import table_lines


def figure(number: float | None) -> str:
    return "unknown" if number is None else f"{number:,.4f}".rstrip("0").rstrip(".")


def distance(measured: Mapping[str, Any]) -> str:
    """Of anything with a `distance_gm` and an `estimated_gm`."""
    if measured["distance_gm"] is not None:
        return f"{figure(measured['distance_gm'])} Gm"
    estimate = measured["estimated_gm"]
    return "unknown" if estimate is None else f"about {estimate:,.0f} Gm"


def volume(scu: int | None, basis: str) -> str:
    """A seller's stock or a buyer's room."""
    return f"about {figure(scu)}" if basis == "estimated" else figure(scu)


def age(days: float | None) -> str:
    if days is None:
        return "of unknown age"
    return f"{max(round(days * 24), 1)} h old" if days < 2 else f"{days:.0f} days old"


def boxes(counts: dict[int, int]) -> str:
    return " + ".join(f"{count:,}\u00d7{size}" for size, count in counts.items())


def placed(name: str, system: str | None) -> str:
    return f"{name} [{system}]" if system and system != name else name


def indented_table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    if rows:
        yield from (f"    {line}" for line in table_lines(headers, rows))
