"""What pages are made of. `{% include widget.template %}` draws one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, ClassVar, Protocol

from django.forms import Form
from django.utils.html import escape, strip_tags
from django.utils.safestring import SafeString, mark_safe

from toolkit.pages.display import NOTHING, shown

FITS_A_PHONE = 3  # A table of more columns is stacked there, each cell with its heading.


class Widget(Protocol):
    template: ClassVar[str]


@dataclass(frozen=True)
class Table:
    template: ClassVar[str] = "parts/table.html"

    title: str
    headers: Sequence[str]  # One that starts with ">" heads a column of figures.
    rows: Sequence[Sequence[Any]]
    more_url: str = ""
    empty: str = ""  # With nothing to say of having no rows, it is not drawn.
    notes: Sequence[str] = ()  # Sentences below it.
    anchor: str = ""  # For links to it.

    @property
    def is_wide(self) -> bool:
        return len(self.headers) > FITS_A_PHONE

    def html(self) -> SafeString:
        """Built here, since the template engine takes several times as long over a cell."""
        head, openings = "", []
        for header in self.headers:
            text = header[1:] if header.startswith(">") else header
            style = ' class="st-number"' if header.startswith(">") else ""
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
    """Stacked bars."""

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
    """A moment that a chart marks with an upright line."""

    time: datetime
    label: str
    description: str  # Shown with each later figure, up to the next event.


@dataclass(frozen=True)
class StepChart:
    """Figures over time. Each holds until the next, so none is drawn that was never true."""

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
    """A few figures that a reader looks for first."""

    template: ClassVar[str] = "parts/figures.html"

    figures: dict[str, Any]

    def shown(self) -> list[tuple[str, SafeString]]:
        return [(label, shown(value)) for label, value in self.figures.items()]


@dataclass(frozen=True)
class SideBySide:
    template: ClassVar[str] = "parts/side_by_side.html"

    widgets: Sequence[Widget]
