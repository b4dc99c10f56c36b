"""What a commodity cost before. A terminal's price holds until its next report."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import dropwhile, pairwise
from operator import attrgetter, itemgetter
from statistics import median
from uuid import UUID

from django.db.models import Max, Min, QuerySet
from django.db.models.functions import TruncDate

from catalog.models import Commodity, CommodityPriceHistory, Terminal
from catalog.queries.offers import Side, cached_offers
from catalog.queries.past_prices import (
    PastPrices,
    PriceChange,
    Series,
    SlipFinder,
    latest_credible,
    periods_of,
    reported_prices,
)
from catalog.queries.ratios import MOVE_RATIO, is_jump
from catalog.queries.versions import release_dates

LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class PriceLevel:
    """A level holds the median and the best of the terminals' prices at one moment."""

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
    """Return the stored reports, oldest first."""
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
    """Return the levels at the first report, at each change of price and at the last report or,
    if `daily`, at the end of each day with a report. They are of one terminal, or of the market."""
    past = terminal_prices(commodity.pk, terminal.pk) if terminal else market_prices(commodity.pk)
    reports = price_history(commodity, since=since).order_by()
    reports = reports.filter(
        terminal__in={at for at, _ in past}, reported_at__lte=latest_credible()
    )
    days = reports.values(day=TruncDate("reported_at")) if daily else reports.values("commodity")
    spans = days.annotate(first=Min("reported_at"), last=Max("reported_at"))
    times = {at for span in spans.values_list("first", "last") for at in span}
    times |= {at for series in past.values() for at, _ in series if at > (since or LONG_AGO)}
    moments = sorted(times)
    if daily:
        moments = list({at.date(): at for at in moments}.values())
    buys, sells = standing_prices(past, "buy", moments), standing_prices(past, "sell", moments)
    levels = map(level_of, moments, buys, sells)
    return list(dropwhile(lambda level: not (level.buy or level.sell), levels))


def terminal_prices(commodity: UUID, terminal: UUID) -> PastPrices:
    """Return one terminal's prices without corrected slips. A suspect price stays while it is the
    current one, as it does in a list of offers."""
    past = reported_prices(commodity)
    slips = SlipFinder(past, list(release_dates().values()))
    suspect = suspect_parts(commodity, past)
    cleaned = {}
    for key, series in past.items():
        if key[0] == terminal:
            doubted = suspect.get(key, [])
            trusted = series[: len(series) - len(doubted)]
            cleaned[key] = slips.without_corrected(key, trusted) + doubted
    return cleaned


def market_prices(commodity: UUID) -> PastPrices:
    """Return the prices at live terminals, without slips or suspect prices. Each terminal's first
    price is dated back, so that its first report does not move the market's level."""
    reported = reported_prices(commodity)
    live = Terminal.objects.filter(pk__in={at for at, _ in reported}, is_available_live=True)
    retired_at = dict(live.values_list("pk", "retired_at"))
    past = {key: series for key, series in reported.items() if key[0] in retired_at}
    releases = list(release_dates().values())
    slips, suspect = SlipFinder(past, releases), suspect_parts(commodity, past)
    cleaned = {}
    for key, series in past.items():
        trusted = series[: len(series) - len(suspect.get(key, []))]
        if end := retired_at[key[0]]:
            trusted = [*(change for change in trusted if change.at <= end), PriceChange(end, None)]
        if kept := slips.without_withdrawn(key, slips.without_corrected(key, trusted)):
            cleaned[key] = kept
    sharp_moves = first_sharp_moves(cleaned, releases)
    return {key: dated_back(series, sharp_moves) for key, series in cleaned.items()}


def suspect_parts(commodity: UUID, past: PastPrices) -> PastPrices:
    """Return the last changes of each series that ends in an offer that is suspect now."""
    offers = cached_offers("commodity").of([commodity])
    suspect = {(o.terminal.id, o.side, o.price) for o in offers if o.left_out() == "suspect"}
    return {
        key: periods_of(series)[-1].changes
        for key, series in past.items()
        if (*key, series[-1].price) in suspect
    }


def first_sharp_moves(past: PastPrices, releases: Sequence[datetime]) -> dict[datetime, datetime]:
    """Return the first move of each game version in which two or more prices moved sharply, by
    when the new prices may have begun: at the release, if an old price dates from before it."""
    moves = defaultdict(list)
    for series in past.values():
        for old, new in pairwise(series):
            if is_jump(old.price, new.price, MOVE_RATIO):
                release = max((at for at in releases if at <= new.at), default=LONG_AGO)
                moves[release].append((release if old.at < release else new.at, new.at))
    return {
        min(began for began, _ in found): min(at for _, at in found)
        for found in moves.values()
        if len(found) > 1
    }


def dated_back(series: Series, sharp_moves: dict[datetime, datetime]) -> Series:
    """Return the series with its first price held from as early as it can be taken to have held:
    since the good's prices last moved sharply, or else always."""
    first, *rest = series
    moved_at = max((at for began, at in sharp_moves.items() if began <= first.at), default=LONG_AGO)
    return [PriceChange(min(first.at, moved_at), first.price), *rest]


def price_at(series: Series, at: datetime) -> Decimal | None:
    place = bisect_right(series, at, key=attrgetter("at"))
    return series[place - 1].price if place else None


def standing_prices(
    past: PastPrices, side: Side, moments: list[datetime]
) -> Iterator[list[Decimal]]:
    """Yield the terminals' prices on one side at each of these moments, which are in order."""
    on_side = [series for (_, its_side), series in past.items() if its_side == side]
    changes = [(at, n, price) for n, series in enumerate(on_side) for at, price in series]
    waiting = deque(sorted(changes, key=itemgetter(0)))
    standing: list[Decimal | None] = [None] * len(on_side)
    for moment in moments:
        while waiting and waiting[0][0] <= moment:
            _, n, price = waiting.popleft()
            standing[n] = price
        yield list(filter(None, standing))


def level_of(at: datetime, buys: list[Decimal], sells: list[Decimal]) -> PriceLevel:
    return PriceLevel(
        at,
        buy=median(buys) if buys else None,
        sell=median(sells) if sells else None,
        best_buy=min(buys, default=None),
        best_sell=max(sells, default=None),
    )
