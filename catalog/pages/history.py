"""The chart of a commodity's past prices, in the whole market or at one terminal."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef
from django.db.models.functions import Lower
from django.http import HttpRequest

from catalog.models import Commodity, CommodityPriceHistory, Terminal
from catalog.pages.forms import FilterForm, LongSelect
from catalog.pages.links import Links
from catalog.queries.history import price_history, price_levels
from catalog.queries.past_prices import latest_credible
from catalog.queries.versions import release_dates
from toolkit.pages.widgets import Event, Line, StepChart, Widget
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


class TerminalChooser(FilterForm):
    """This form chooses, by UEX id, one of the terminals that have reported a commodity."""

    terminal = forms.ChoiceField(
        label="Terminal",
        required=False,
        widget=LongSelect,
        error_messages={"invalid_choice": "That terminal has no history, so all are shown."},
    )

    def __init__(self, request: HttpRequest, commodity: Commodity) -> None:
        reports = price_history(commodity).filter(terminal=OuterRef("pk"))
        priced = reports.exclude(price_buy=None, price_sell=None)
        terminals = Terminal.objects.filter(Exists(priced)).order_by(Lower("name"), "uex_id")
        terminals = terminals.only("uex_id", "name", "is_available_live", "retired_at")
        self.terminals = {str(each.uex_id): each for each in terminals}
        super().__init__(request)

    def full_clean(self) -> None:
        field: Any = self.fields["terminal"]
        named = [(uex_id, label_of(terminal)) for uex_id, terminal in self.terminals.items()]
        field.choices = [("", "All live terminals"), *named]
        super().full_clean()

    @property
    def chosen(self) -> Terminal | None:
        return self.terminals.get(self.cleaned_data.get("terminal", ""))


def label_of(terminal: Terminal) -> str:
    is_live = terminal.is_available_live and not terminal.retired_at
    return str(terminal.name) if is_live else f"{terminal.name} (not live)"


def history_widgets(
    request: HttpRequest, commodity: Commodity, links: Links, terminal: Terminal | None = None
) -> Iterator[Widget]:
    """Yield the chart of the given terminal, or else one whose reader can choose a terminal."""
    if not may_view(request, CommodityPriceHistory):
        return
    chooser = None if terminal else TerminalChooser(request, commodity)
    terminal = chooser.chosen if chooser else terminal
    history = price_history(commodity, terminal=terminal).filter(reported_at__lte=latest_credible())
    if not (latest := history.last()):
        return
    since = latest.reported_at - CHARTED
    daily = history.filter(reported_at__gte=since)[MOST_STEPS:].exists()
    levels = price_levels(commodity, terminal=terminal, since=since, daily=daily)
    lines = [
        Line(label, [getattr(level, figure) for level in levels], colour, is_dashed)
        for label, figure, colour, is_dashed in (AT_ONE_TERMINAL if terminal else EVERYWHERE)
    ]
    if drawn := [line for line in lines if any(line.values)]:
        at_terminal = {"terminal": terminal.pk} if terminal else {}
        yield StepChart(
            "Price history",
            [level.at for level in levels],
            drawn,
            caption(terminal, daily=daily),
            links.table(CommodityPriceHistory, commodity=commodity.pk, **at_terminal),
            anchor="history",
            events=versions_since(levels[0].at),
            form=chooser,
        )


def versions_since(start: datetime) -> list[Event]:
    """Return the release of the game version that was live at that time, and each later one."""
    events = [Event(at, name, f"Game version {name}") for name, at in release_dates().items()]
    earlier = sum(event.time <= start for event in events)
    return events[max(earlier - 1, 0) :]


def caption(terminal: Terminal | None, *, daily: bool) -> str:
    when = " at the end of each day" if daily else ""
    if terminal:
        return f"The price in aUEC at {terminal.name}{when}, for up to a year."
    return (
        f"Each live terminal's last price in aUEC{when}, for up to a year, even if it is full or "
        "sold out. Before its first report, a terminal counts at that report's price."
    )
