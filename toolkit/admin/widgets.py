"""What pages are made of. `{% include widget.template %}` draws one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from django.utils.safestring import SafeString, mark_safe

from toolkit.admin.display import shown


class Widget(Protocol):
    template: ClassVar[str]


@dataclass(frozen=True)
class Table:
    template: ClassVar[str] = "admin/parts/table.html"

    title: str
    headers: Sequence[str]  # One that starts with ">" heads a column of figures.
    rows: Sequence[Sequence[Any]]
    more_url: str = ""
    empty: str = ""  # With nothing to say of having no rows, it is not drawn.

    def html(self) -> SafeString:
        """Built here, since the template engine takes several times as long over a cell."""
        styles = [' class="st-number"' if text.startswith(">") else "" for text in self.headers]

        def row(tag: str, values: Sequence[Any]) -> str:
            cells = zip(styles, values, strict=True)
            return "".join(f"<{tag}{style}>{shown(value)}</{tag}>" for style, value in cells)

        head = row("th", [text[1:] if text.startswith(">") else text for text in self.headers])
        body = "".join(f"<tr>{row('td', values)}</tr>" for values in self.rows)
        return mark_safe(f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>")


@dataclass(frozen=True)
class Chart:
    template: ClassVar[str] = "admin/parts/chart.html"

    title: str
    kind: str  # "bar", which stacks, or "line".
    labels: Sequence[str]
    series: dict[str, list[Any]]
    caption: str = ""
    more_url: str = ""

    def json(self) -> str:
        drawn = {"kind": self.kind, "labels": self.labels, "series": self.series}
        return json.dumps(drawn, default=float)


@dataclass(frozen=True)
class SideBySide:
    template: ClassVar[str] = "admin/parts/side_by_side.html"

    widgets: Sequence[Widget]
