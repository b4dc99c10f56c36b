"""The widgets that pages are made of. `{% include widget.template %}` draws one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, ClassVar, Protocol

from django.forms import Form
from django.utils.html import escape, strip_tags
from django.utils.safestring import SafeString, mark_safe

from toolkit.columns import Column, as_columns
from toolkit.pages.display import NOTHING, shown

FITS_A_PHONE = 3  # A table of more columns is stacked there, each cell with its heading.


class Widget(Protocol):
    template: ClassVar[str]


@dataclass(frozen=True)
class Table:
    template: ClassVar[str] = "parts/table.html"

    title: str
    columns: Sequence[Column | str]
    rows: Sequence[Sequence[Any]]
    more_url: str = ""
    empty: str = ""  # The sentence that stands in for no rows. Without one, nothing is drawn.
    notes: Sequence[str] = ()  # Sentences below it.
    anchor: str = ""  # For links to it.
    total: int = 0  # How many rows there are in all, if `rows` holds only some.

    @property
    def heading(self) -> str:
        """Return the title, with the number of rows if some are left out."""
        if self.total > len(self.rows):
            return f"{self.title} ({len(self.rows):,} of {self.total:,})"
        return self.title

    @property
    def is_wide(self) -> bool:
        return len(self.columns) > FITS_A_PHONE

    def html(self) -> SafeString:
        """Return the head and the body. A template would take several times as long."""
        head, openings = "", []
        for text, align in as_columns(self.columns):
            style = ' class="st-number"' if align == "right" else ""
            head += f"<th{style}>{shown(text)}</th>" if text else "<td></td>"
            openings.append(f'<td{style} data-label="{escape(strip_tags(text))}"')

        def cell(opening: str, value: Any) -> str:
            content = shown(value)
            return f"{opening}{' data-empty' if content is NOTHING else ''}>{content}</td>"

        body = "".join(
            f"<tr>{''.join(cell(*pair) for pair in zip(openings, values, strict=True))}</tr>"
            for values in self.rows
        )
        return mark_safe(f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>")


@dataclass(frozen=True)
class Chart:
    """This chart draws stacked bars."""

    template: ClassVar[str] = "parts/chart.html"

    title: str
    labels: Sequence[str]
    series: dict[str, list[Any]]
    caption: str = ""
    more_url: str = ""

    def json(self) -> str:
        drawn = {"kind": "bar", "labels": self.labels, "series": self.series}
        return json.dumps(drawn, default=float)


@dataclass(frozen=True)
class Line:
    label: str
    values: Sequence[Decimal | None]  # None is a gap.
    colour: int = 0
    is_dashed: bool = False


@dataclass(frozen=True)
class Event:
    """An event is a moment that a chart marks with an upright line."""

    time: datetime
    label: str
    description: str  # Shown with each later figure, up to the next event.


@dataclass(frozen=True)
class StepChart:
    """This chart draws figures over time, as steps because each holds until the next."""

    template: ClassVar[str] = "parts/chart.html"

    title: str
    times: Sequence[datetime]
    lines: Sequence[Line]
    caption: str = ""
    more_url: str = ""
    anchor: str = ""
    events: Sequence[Event] = ()
    form: Form | None = None  # Changing it fetches the page again and swaps in the `anchor`.

    def json(self) -> str:
        drawn = {
            "kind": "steps",
            "times": list(map(milliseconds, self.times)),
            "lines": list(map(vars, self.lines)),
            "events": [vars(event) | {"time": milliseconds(event.time)} for event in self.events],
        }
        return json.dumps(drawn, default=float)


def milliseconds(time: datetime) -> int:
    return round(time.timestamp() * 1000)


@dataclass(frozen=True)
class Figures:
    """This widget shows a few figures that a reader looks for first."""

    template: ClassVar[str] = "parts/figures.html"

    figures: dict[str, Any]

    def shown(self) -> list[tuple[str, SafeString]]:
        return [(label, shown(value)) for label, value in self.figures.items()]


@dataclass(frozen=True)
class SideBySide:
    template: ClassVar[str] = "parts/side_by_side.html"

    widgets: Sequence[Widget]
