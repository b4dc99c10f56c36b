"""Which calls a backfill has yet to make, and how the reply to one is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Any
from uuid import UUID

from django.db.models import Max
from django.db.models.functions import Coalesce
from django.utils import timezone

from catalog.models import CommodityPrice, CommodityPriceHistory
from catalog.queries.versions import release_dates
from etl.engine.step import column_for
from etl.engine.values import BadValueError, read_id, read_time
from etl.history.writer import FIGURES
from etl.models import Backfill, BackfillCall
from etl.uex.source import Query, Request, SourceError

REQUEST = Request("commodities_prices_history")
MOST_TRIES = 3
COLUMNS = [
    column_for(field, {})
    for field in CommodityPriceHistory._meta.fields
    if field.name in FIGURES.split(", ")
]


@dataclass(frozen=True)
class Pair:
    """A pair is a commodity at a terminal that has a current price for it."""

    commodity: UUID
    terminal: UUID
    commodity_uex_id: int
    terminal_uex_id: int
    reported_at: datetime


@dataclass
class Call:
    """A call asks UEX for the reports of a pair in one game version."""

    version: str
    pair: Pair
    failures: int = 0

    @property
    def query(self) -> Query:
        return {
            "id_terminal": self.pair.terminal_uex_id,
            "id_commodity": self.pair.commodity_uex_id,
            "game_version": self.version,
        }

    def as_row(self, error: str = "") -> BackfillCall:
        """Return the record of a try that has just ended, with its error if it failed."""
        return BackfillCall(
            version=self.version,
            commodity_id=self.pair.commodity,
            terminal_id=self.pair.terminal,
            tried_at=timezone.now(),
            covers_until=self.pair.reported_at,
            failures=self.failures if error else 0,
            error=error,
        )


def current_pairs() -> list[Pair]:
    """Return the pairs by commodity, so that a backfill completes one chart after another."""
    prices = CommodityPrice.objects.browsable()
    pairs = prices.values_list("commodity", "terminal", "commodity__uex_id", "terminal__uex_id")
    dated = pairs.annotate(at=Max(Coalesce("reported_at", "updated_at")))
    return [Pair(*row) for row in dated.order_by("commodity__uex_id", "terminal__uex_id")]


def calls_left(backfill: Backfill, pairs: list[Pair]) -> list[Call]:
    """Return the calls that have not been answered, those that have failed last. An earlier
    backfill's answer stands unless the pair may have been reported in that version since."""
    ends = {name: end for (name, _), (_, end) in pairwise(release_dates().items())}
    left = []
    for version in backfill.versions:
        rows = BackfillCall.objects.filter(version=version)
        tried = {(row.commodity_id, row.terminal_id): row for row in rows}
        for pair in pairs:
            last = tried.get((pair.commodity, pair.terminal))
            needed_until = min(pair.reported_at, ends.get(version, pair.reported_at))
            if last is None or last.failures:
                left.append(Call(version, pair, last.failures if last else 0))
            elif last.tried_at < backfill.started_at and last.covers_until < needed_until:
                left.append(Call(version, pair))
    return sorted(left, key=lambda call: call.failures)


def read_reports(pair: Pair, records: Sequence[Any]) -> tuple[list[CommodityPriceHistory], int]:
    """Return the reports from before the pair's current price, and the number of records that
    cannot be read. Later reports are left to the sync, which reads them with other figures."""
    reports, faults = [], []
    for record in records:
        try:
            reports.append(read_report(pair, record))
        except BadValueError as fault:
            faults.append(fault)
    if faults and not reports:
        raise SourceError(f"None of its records can be read. The first {faults[0]}.")
    reports.sort(key=lambda report: report[0])  # Of two in one second, the later one is stored.
    return [row for _, row in reports if row.reported_at < pair.reported_at], len(faults)


def read_report(pair: Pair, record: Any) -> tuple[int, CommodityPriceHistory]:
    """Return a record's UEX id and its report, or raise `BadValueError`."""

    def value(key: str, read: Any) -> Any:
        try:
            return None if record.get(key) is None else read(record[key])
        except BadValueError as fault:
            raise BadValueError(f"has a value of {key} that {fault}") from None

    if not isinstance(record, dict) or record.keys().isdisjoint(("price_buy", "price_sell")):
        raise BadValueError("has no price")
    named = value("id_commodity", read_id), value("id_terminal", read_id)
    if named != (pair.commodity_uex_id, pair.terminal_uex_id):
        raise BadValueError("is not of that commodity and terminal")
    if not (reported_at := value("date_added", read_time)):
        raise BadValueError("has no date")
    figures = {each.name: value(each.name, each.read) or each.default for each in COLUMNS}
    return value("id", read_id) or 0, CommodityPriceHistory(
        commodity_id=pair.commodity, terminal_id=pair.terminal, reported_at=reported_at, **figures
    )
