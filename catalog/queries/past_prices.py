"""Each terminal's past prices of a commodity, and which were slips: mistakes in typing them.

Whether a current price is suspect is for `station_offers` to say. A past price is judged here with
hindsight, by the price that followed it and by what other terminals reported meanwhile.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.utils import timezone

from catalog.models import CommodityPrice
from catalog.queries.offers import SIDES, Side
from catalog.queries.ratios import is_jump

FOR_EVER = datetime.max.replace(tzinfo=UTC)
# Most reports change only the stock, and are passed over.
CHANGES = """
SELECT terminal_id, array_agg(reported_at ORDER BY reported_at, id),
       array_agg(price_buy ORDER BY reported_at, id), array_agg(price_sell ORDER BY reported_at, id)
FROM (
    SELECT *, lag(ROW(price_buy, price_sell)) OVER by_time AS before
    FROM station_commodity_price_history WHERE commodity_id = %s AND reported_at <= %s
    WINDOW by_time AS (PARTITION BY terminal_id ORDER BY reported_at, id)
) AS report
WHERE before IS DISTINCT FROM ROW(price_buy, price_sell)
GROUP BY terminal_id
"""


class PriceChange(NamedTuple):
    at: datetime
    price: Decimal | None  # None where it is not traded, or no longer.


Series = list[PriceChange]  # Of one terminal on one side, oldest first.
PastPrices = dict[tuple[UUID, Side], Series]


@dataclass(frozen=True)
class Period:
    """A period is a part of a series in which the price never jumps as a typing mistake would."""

    changes: Series
    end: datetime

    @property
    def start(self) -> datetime:
        return self.changes[0].at

    @property
    def price(self) -> Decimal | None:
        return self.changes[0].price


def latest_credible() -> datetime:
    """Return the time beyond which a report's date is a mistake. An early release stored such."""
    return timezone.now() + timedelta(days=1)


def reported_prices(commodity: UUID) -> PastPrices:
    """Return every change of the commodity's prices. A price ends when UEX stops listing it."""
    ends = listing_ends(commodity)
    with connection.cursor() as cursor:
        cursor.execute(CHANGES, [commodity, latest_credible()])
        rows = cursor.fetchall()
    past: PastPrices = {}
    for terminal, times, *sides in rows:
        end = [PriceChange(max(ends[terminal], times[-1]), None)] if terminal in ends else []
        for side, prices in zip(SIDES, sides, strict=False):
            if any(prices):
                past[terminal, side] = without_repeats([*map(PriceChange, times, prices), *end])
    return past


def listing_ends(commodity: UUID) -> dict[UUID, datetime]:
    """Return when UEX stopped listing the commodity at each terminal where it has."""
    rows = CommodityPrice.objects.filter(commodity=commodity).order_by("retired_at")
    # A current row sorts last, and so wins.
    latest = dict(rows.values_list("terminal", "retired_at"))
    return {terminal: at for terminal, at in latest.items() if at}


def without_repeats(changes: Iterable[PriceChange]) -> Series:
    return [next(same) for _, same in groupby(changes, attrgetter("price"))]


def periods_of(series: Series) -> list[Period]:
    """Return the series split at each jump of its price, and at each time that it had none."""
    prices = [change.price for change in series if change.price]
    if series and len(prices) == len(series) and not is_jump(min(prices), max(prices)):
        return [Period(series, FOR_EVER)]  # As nearly all are.
    parts: list[Series] = []
    for change in series:
        last = parts[-1][-1].price if parts else None
        if last and change.price and not is_jump(last, change.price):
            parts[-1].append(change)
        else:
            parts.append([change])
    ends = [*(part[0].at for part in parts[1:]), FOR_EVER]
    return list(map(Period, parts, ends))


class SlipFinder:
    """A slip finder removes mistyped prices from a series, so that the price before holds on."""

    def __init__(self, past: PastPrices, releases: Sequence[datetime]) -> None:
        self.releases = releases
        self.periods = {key: periods_of(series) for key, series in past.items()}

    def without_corrected(self, key: tuple[UUID, Side], series: Series) -> Series:
        """Return the series without the slips that a later report put right."""
        while True:
            periods = periods_of(series)
            # The first is judged last, since it also looks wrong if a slip follows it.
            places = [*range(1, len(periods) - 1), 0] if len(periods) > 1 else []
            slip = next((n for n in places if self._was_corrected(key, periods, n)), None)
            if slip is None:
                return series
            del periods[slip]
            series = without_repeats(change for period in periods for change in period.changes)

    def without_withdrawn(self, key: tuple[UUID, Side], series: Series) -> Series:
        """Return the series without a last price that was far from most others until it ended."""
        if len(series) < 2 or series[-1].price:
            return series
        *earlier, last, end = periods_of(series)
        if not is_outvoted(self._votes(key, last)):
            return series
        return without_repeats(change for period in [*earlier, end] for change in period.changes)

    def _was_corrected(self, key: tuple[UUID, Side], periods: list[Period], place: int) -> bool:
        period, next_price = periods[place], periods[place + 1].price
        if not (period.price and next_price):
            return False
        votes = self._votes(key, period)
        if len(votes) > 1 or any(votes):
            return is_outvoted(votes)
        if place and (last_price := periods[place - 1].changes[-1].price):
            return not is_jump(last_price, next_price)
        # A first price with nothing to go by was wrong, unless a patch has changed it.
        return len(period.changes) == 1 and self._next_release(period) >= period.end

    def _votes(self, key: tuple[UUID, Side], period: Period) -> list[bool]:
        """Return, for each other terminal with a price on that side during the period and in the
        same game version, whether it had one near the period's."""
        end = min(period.end, self._next_release(period))
        votes = []
        for other, periods in self.periods.items():
            if other != key and other[1] == key[1]:
                during = (each for each in periods if each.start <= end and each.end > period.start)
                if prices := [each.price for each in during if each.price]:
                    votes.append(not all(is_jump(price, period.price) for price in prices))
        return votes

    def _next_release(self, period: Period) -> datetime:
        return next((release for release in self.releases if release > period.start), FOR_EVER)


def is_outvoted(votes: list[bool]) -> bool:
    """Return whether most of two or more other terminals had a very different price."""
    return len(votes) > 1 and sum(votes) < len(votes) / 2
