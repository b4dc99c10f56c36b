"""What a commodity cost before. A terminal's price holds until its next report."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import groupby
from statistics import median
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet, Window
from django.db.models.functions import RowNumber, TruncDate

from catalog.models import Commodity, CommodityPriceHistory, Terminal
from catalog.queries.offers import SLIP, shelf_of


class PriceReport(NamedTuple):
    at: datetime
    terminal: UUID
    buy: Decimal | None  # None where it is not traded, or no longer.
    sell: Decimal | None


@dataclass(frozen=True)
class PriceLevel:
    """Of each terminal's last price at some moment: the medians, the lowest and the highest."""

    at: datetime
    buy: Decimal | None
    sell: Decimal | None
    best_buy: Decimal | None
    best_sell: Decimal | None

    @property
    def day(self) -> date:
        return self.at.date()


def price_history(
    commodity: Commodity, *, terminal: Terminal | None = None, since: datetime | None = None
) -> QuerySet[CommodityPriceHistory]:
    """Each change of price or stock, oldest first."""
    rows = commodity.price_history.order_by("reported_at", "id")
    rows = rows.filter(terminal=terminal) if terminal else rows
    return rows.filter(reported_at__gte=since) if since else rows


def price_levels(
    commodity: Commodity,
    *,
    terminal: Terminal | None = None,
    since: datetime | None = None,
    daily: bool = False,
) -> list[PriceLevel]:
    """After each report or, if `daily`, after the last of each day that has one. Unless one
    terminal is asked for, those that are not live and suspect prices do not count."""
    history = price_history(commodity, terminal=terminal)
    reports = [*reports_in(history, since, daily), *withdrawals(commodity, terminal)]
    if terminal is None:
        reports = list(credible(commodity, reports))
    reports.sort(key=lambda report: report.at)

    levels = []
    standing: dict[UUID, PriceReport] = {}
    for _, group in groupby(reports, lambda report: report.at.date() if daily else report.at):
        together = list(group)
        standing |= {report.terminal: report for report in together}
        if since is None or together[-1].at >= since:
            levels.append(level_of(list(standing.values()), together[-1].at))
    return levels


def reports_in(
    history: QuerySet[CommodityPriceHistory], since: datetime | None, daily: bool
) -> list[PriceReport]:
    """Those since then, and what each terminal had last reported before."""

    def last_of_each(rows: QuerySet[Any], *key: Any) -> QuerySet[Any]:
        newest_first = Window(RowNumber(), partition_by=key, order_by=("-reported_at", "-id"))
        numbered: QuerySet[Any] = rows.alias(newness=newest_first)
        return numbered.filter(newness=1)

    recent = history.filter(reported_at__gte=since) if since else history
    parts = [last_of_each(recent, "terminal", TruncDate("reported_at")) if daily else recent]
    if since:
        parts.append(last_of_each(history.filter(reported_at__lt=since), "terminal"))
    columns = ("reported_at", "terminal_id", "price_buy", "price_sell")
    return [PriceReport(*row) for part in parts for row in part.values_list(*columns)]


def withdrawals(commodity: Commodity, terminal: Terminal | None) -> list[PriceReport]:
    """A price is carried no further once UEX has stopped listing it."""
    prices = commodity.prices.filter(terminal=terminal) if terminal else commodity.prices.all()
    gone = prices.exclude(terminal__in=prices.filter(retired_at=None).values("terminal"))
    last = gone.order_by("terminal_id", "-retired_at").distinct("terminal_id")
    ends = last.values_list("retired_at", "terminal_id")
    return [PriceReport(at, where, None, None) for at, where in ends if at]


def credible(commodity: Commodity, reports: list[PriceReport]) -> Iterator[PriceReport]:
    reporting = {report.terminal for report in reports}
    live = Terminal.objects.filter(pk__in=reporting, is_available_live=True)
    retired_at = dict(live.values_list("pk", "retired_at"))
    suspect = {
        (offer.terminal.id, offer.side, offer.price)
        for offer in shelf_of("commodity").of([commodity.pk])
        if offer.left_out() == "suspect"
    }
    for at, terminal, buy, sell in reports:
        if terminal in retired_at:
            yield PriceReport(
                at,
                terminal,
                None if (terminal, "buy", buy) in suspect else buy,
                None if (terminal, "sell", sell) in suspect else sell,
            )
    yield from (PriceReport(at, terminal, None, None) for terminal, at in retired_at.items() if at)


def level_of(standing: list[PriceReport], at: datetime) -> PriceLevel:
    buys = sorted((report.buy for report in standing if report.buy), reverse=True)
    sells = sorted(report.sell for report in standing if report.sell)
    # A slip that has since been mended was still suspect then, beside three or more others.
    while len(buys) > 3 and buys[-1] * SLIP < median(buys[:-1]):
        buys.pop()
    while len(sells) > 3 and sells[-1] > median(sells[:-1]) * SLIP:
        sells.pop()
    return PriceLevel(
        at,
        buy=median(buys) if buys else None,
        sell=median(sells) if sells else None,
        best_buy=min(buys, default=None),
        best_sell=max(sells, default=None),
    )
