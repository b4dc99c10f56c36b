"""The wording of figures that several answers share, for a terminal and a page alike."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from toolkit.columns import Column
from toolkit.console import table_lines


def figure(number: float | Decimal | None) -> str:
    return "unknown" if number is None else f"{number:,.4f}".rstrip("0").rstrip(".")


def money(credits: float | Decimal) -> str:
    """Return a sum in whole credits, since only a price needs its decimals."""
    return f"{round(credits):,}"


def distance(measured: Mapping[str, Any]) -> str:
    """Return the length of anything with a `distance_gm` and an `estimated_gm`."""
    if measured["distance_gm"] is not None:
        return f"{figure(measured['distance_gm'])} Gm"
    estimate = measured["estimated_gm"]
    return "unknown" if estimate is None else f"about {estimate:,.0f} Gm"


def volume(scu: int | None, basis: str) -> str:
    """Return a seller's stock or a buyer's room, saying where it is an estimate."""
    return f"about {figure(scu)}" if basis == "estimated" else figure(scu)


def age(days: float | None) -> str:
    if days is None:
        return "of unknown age"
    return f"{max(round(days * 24), 1)} h old" if days < 2 else f"{days:.0f} days old"


def boxes(counts: dict[int, int]) -> str:
    """Return counts of boxes, largest first. Sizes that were stored as JSON are text."""
    largest_first = sorted(counts.items(), key=lambda pair: -int(pair[0]))
    return " + ".join(f"{count:,}\u00d7{size}" for size, count in largest_first)


def placed(name: str, system: str | None) -> str:
    return f"{name} [{system}]" if system and system != name else name


def indented_table(columns: Sequence[Column | str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    if rows:
        yield from (f"    {line}" for line in table_lines(columns, rows))


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    if not hours:
        return f"{rest} min" if rest or not minutes else "under 1 min"
    return f"{hours} h {rest} min" if rest else f"{hours} h"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def elapsed(minutes: float | None) -> str:
    return "?:??" if minutes is None else "{}:{:02}".format(*divmod(round(minutes), 60))


def handled(verb: str, line: Mapping[str, Any]) -> str:
    """Return how a stop's boxes are loaded or unloaded, or nothing if that is not counted."""
    count = "1 box" if line["boxes"] == 1 else f"{line['boxes']:,} boxes"
    if line["by"] == "auto":
        return f"auto-{verb} {count}, {duration(line['minutes'])}, fee {figure(line['fee'])}"
    return f"{verb} {count} by hand, {duration(line['minutes'])}" if line["by"] else ""


def keeping_to(answer: Mapping[str, Any]) -> str:
    """Return the end of a sentence that says what a question avoids and where it may stop."""
    avoiding = f", avoiding {' and '.join(answer['avoid'])}" if answer["avoid"] else ""
    return avoiding + "".join(f", {each} only" for each in answer.get("only", []))


def tally(reasons: Iterable[str | None]) -> str:
    """Return how often each reason occurs, as in "3 full, 1 stale"."""
    return ", ".join(f"{count} {reason}" for reason, count in Counter(reasons).most_common())
