"""The chart of a commodity's past prices."""

from collections.abc import Iterator
from datetime import timedelta

from django.http import HttpRequest

from catalog.models import Commodity, CommodityPriceHistory, Terminal
from catalog.pages.links import Links
from catalog.queries.history import price_history, price_levels
from toolkit.pages.widgets import Line, StepChart, Widget
from toolkit.permissions import may_view

CHARTED = timedelta(days=365)
MOST_STEPS = 1000  # With more reports than this, there is a step a day.

# A line's label, the figure that it draws, its colour, and whether it is dashed.
AT_ONE_TERMINAL = [("Buy", "buy", 0, False), ("Sell", "sell", 1, False)]
EVERYWHERE = [
    ("Best buy", "best_buy", 0, False),
    ("Median buy", "buy", 0, True),
    ("Best sell", "best_sell", 1, False),
    ("Median sell", "sell", 1, True),
]


def history_widgets(
    request: HttpRequest, commodity: Commodity, links: Links, terminal: Terminal | None = None
) -> Iterator[Widget]:
    history = price_history(commodity, terminal=terminal)
    latest = may_view(request, CommodityPriceHistory) and history.last()
    if not latest:
        return
    since = latest.reported_at - CHARTED
    daily = history.filter(reported_at__gte=since)[MOST_STEPS:].exists()
    levels = price_levels(commodity, terminal=terminal, since=since, daily=daily)
    lines = [
        Line(label, [getattr(level, figure) for level in levels], colour, is_dashed)
        for label, figure, colour, is_dashed in (AT_ONE_TERMINAL if terminal else EVERYWHERE)
    ]
    drawn = [line for line in lines if any(line.values)]
    if drawn:
        at_terminal = {"terminal": terminal.pk} if terminal else {}
        yield StepChart(
            "Price history",
            [level.at for level in levels],
            drawn,
            caption(is_one_terminal=bool(terminal), daily=daily),
            links.table(CommodityPriceHistory, commodity=commodity.pk, **at_terminal),
            anchor="history",
        )


def caption(*, is_one_terminal: bool, daily: bool) -> str:
    when = "at the end of each day" if daily else "after each report"
    if is_one_terminal:
        return f"This terminal's price in aUEC {when}, for up to a year."
    return (
        f"Of each live terminal's last price in aUEC, {when}, for up to a year. "
        "Terminals that are full or sold out count too."
    )
