"""Past reports of commodity prices: their game versions, and statistics over them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from math import dist, sqrt
from statistics import fmean

from django.db import connection
from psycopg.rows import dict_row

from catalog.queries.past_prices import latest_credible
from catalog.queries.ratios import is_jump
from catalog.queries.versions import live_version, release_dates
from etl.engine.memo import once
from etl.engine.values import json_number
from mirror.records import Record, newest_of_each, number, reported_at
from mirror.snapshot import Snapshot

Pair = tuple[int, int]  # The UEX ids of a terminal and of a commodity.
DAY = 24 * 3600
# The seconds that each statistic covers, by the ending of its key. UEX's plain ones cover 15 days.
PERIODS = {"": 15 * DAY, "_week": 7 * DAY, "_month": 30 * DAY}
FIGURES = {
    "buy": ("price_buy", "scu_buy", "status_buy"),
    "sell": ("price_sell", "scu_sell", "scu_sell_stock", "status_sell"),
}
REPORTS = """
SELECT terminal.uex_id AS id_terminal, commodity.uex_id AS id_commodity, report.id,
       extract(epoch FROM reported_at)::bigint AS date_added,
       coalesce(price_buy, 0)::float8 AS price_buy, coalesce(price_sell, 0)::float8 AS price_sell,
       scu_buy::float8, scu_sell::float8, scu_sell_stock::float8,
       coalesce(status_buy, 0) AS status_buy, coalesce(status_sell, 0) AS status_sell
FROM unnest(%(terminals)s::bigint[], %(commodities)s::bigint[]) AS pair (terminal, commodity)
JOIN station_terminals terminal ON terminal.uex_id = pair.terminal
JOIN station_commodities commodity ON commodity.uex_id = pair.commodity
JOIN LATERAL (
    SELECT * FROM station_commodity_price_history
    WHERE terminal_id = terminal.id AND commodity_id = commodity.id
      AND reported_at >= to_timestamp(%(start)s) AND reported_at < to_timestamp(%(end)s)
    ORDER BY reported_at DESC, id DESC LIMIT %(most)s
) AS report ON true
"""
MOST_REPORTS = 500  # Of one pair. UEX cuts its history there.


class Versions:
    """The versions are the game's, up to the live one, each with its Unix time of release."""

    def __init__(self) -> None:
        self.names, self.starts = [""], [0.0]  # What came before the first known release.
        live = live_version()
        self.live = live.name if live else ""
        if not (live and live.released_at):
            self.names = [self.live]  # Nothing shows that any report is from another version.
            return
        for name, released_at in release_dates().items():
            if released_at < live.released_at and name != live.name:
                self.names.append(name)
                self.starts.append(released_at.timestamp())
        self.names.append(live.name)
        self.starts.append(live.released_at.timestamp())

    def at(self, time: int) -> str:
        """Return the version that was live at a time. A report with no date gets the live one."""
        return self.names[bisect_right(self.starts, time) - 1] if time else self.live

    def period_of(self, name: str) -> tuple[float, float]:
        """Return when a version came out and when the next did. An unknown one has no length."""
        ends = [*self.starts[1:], latest_credible().timestamp()]
        periods = dict(zip(self.names, zip(self.starts, ends, strict=True), strict=True))
        return periods.get(name, (0, 0))


@once
def versions_in(snapshot: Snapshot) -> Versions:
    return Versions()


def pair_of(record: Record) -> Pair:
    return number(record, "id_terminal"), number(record, "id_commodity")


def reports_of(pairs: Iterable[Pair], start: float, end: float) -> dict[Pair, list[Record]]:
    """Return each pair's reports from `start` until `end`, newest first, with UEX's keys."""
    # An id that PostgreSQL cannot hold is not in the catalog.
    stored = [pair for pair in set(pairs) if all(type(n) is int and n < 2**31 for n in pair)]
    terminals, commodities = ([pair[side] for pair in stored] for side in (0, 1))
    arguments: Record = {"terminals": terminals, "commodities": commodities, "most": MOST_REPORTS}
    found = defaultdict(list)
    with connection.cursor() as cursor:
        cursor.cursor.row_factory = dict_row
        cursor.execute(REPORTS, arguments | {"start": start, "end": end})
        for report in cursor.cursor:
            found[report["id_terminal"], report["id_commodity"]].append(report)
    return found


@once
def newest_report(snapshot: Snapshot) -> int:
    """Return the Unix time of the newest commodity price, from which the periods count back."""
    credible = latest_credible().timestamp()
    times = map(reported_at, snapshot.records("commodities_prices_all").all)
    return max((time for time in times if time <= credible), default=0)


def up_to(price: Record, stored: list[Record]) -> list[Record]:
    """Return the report that a current price stands for, and then the stored ones before it.

    The history omits a report that repeats the last. It can also have a later one from a held
    reply, or several rows for one that was corrected, of which the last stored counts.
    """
    by_time = {report["date_added"]: report for report in reversed(stored)}
    time = reported_at(price)
    current = {key: number(price, key) for keys in FIGURES.values() for key in keys}
    current |= {"id": by_time.get(time, {}).get("id", 0), "date_added": time}
    return [current, *(by_time[each] for each in reversed(by_time) if each < time)]


def reports_in_version(snapshot: Snapshot, pair: Pair, version: str) -> list[Record]:
    """Return the reports of one commodity at one terminal in one game version, newest first."""
    start, end = versions_in(snapshot).period_of(version)
    reports = reports_of([pair], start, min(end, newest_report(snapshot) + 1))[pair]
    at_terminal = snapshot.records("commodities_prices_all").having("id_terminal", [pair[0]])
    price = newest_of_each(at_terminal, "id_terminal", "id_commodity").get(pair)
    if price and reported_at(price):
        reports = [each for each in up_to(price, reports) if start <= each["date_added"] < end]
    return reports[:MOST_REPORTS]


def statistics_of(snapshot: Snapshot, prices: list[Record]) -> Iterable[Record]:
    """Yield, for each commodity price, the statistics of its reports in its game version."""
    now, versions = newest_report(snapshot), versions_in(snapshot)
    # Further back than the longest period, for the report that stood when that began.
    stored = reports_of(map(pair_of, prices), now - 2 * max(PERIODS.values()), now + 1)
    for price in prices:
        version, reports = versions.at(reported_at(price)), up_to(price, stored[pair_of(price)])
        yield summarise([r for r in reports if versions.at(r["date_added"]) == version], now)


def standing_since(start: int, reports: list[Record]) -> list[Record]:
    """Return the reports made since a time and, if there are any, the one that stood before."""
    count = sum(report["date_added"] >= start for report in reports)
    return reports[: count + 1] if count else []


def summarise(reports: list[Record], now: int) -> Record:
    """Return the least, greatest and mean of each figure in each period, and the volatilities.

    The first report is the current one. A report whose price is far from it is a slipped digit or
    from before a repricing, and does not count.
    """
    summary: Record = {}
    for side, figures in FIGURES.items():
        price = f"price_{side}"
        if not (latest := Decimal(reports[0][price])):
            continue
        usual = {r[price] for r in reports if r[price]}
        usual = {each for each in usual if not is_jump(Decimal(each), latest)}
        for ending, seconds in PERIODS.items():
            counted = [r for r in standing_since(now - seconds, reports) if r[price] in usual]
            for figure in figures:
                # Only a seller's stock can really be 0. Elsewhere it means that nothing is known.
                values = [r[figure] for r in counted if r[figure] or figure == "scu_buy"]
                if values:
                    summary |= statistics(figure, ending, values)
        summary[f"volatility_{side}"] = summary.get(f"volatility_price_{side}", 0)
    return summary


def statistics(figure: str, ending: str, values: list[float]) -> Record:
    mean, places = fmean(values), 0 if figure.startswith("status") else 2
    found = {
        f"{figure}_min{ending}": min(values),
        f"{figure}_max{ending}": max(values),
        f"{figure}_avg{ending}": round(mean, places),
    }
    if ending == "_month":  # The standard deviation. `pstdev` is exact, and fifty times slower.
        found[f"volatility_{figure}"] = round(
            dist(values, [mean] * len(values)) / sqrt(len(values)), 2
        )
    return {key: json_number(value) for key, value in found.items()}
