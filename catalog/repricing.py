"""Finding the goods that a patch has repriced.

UEX learns of a patch one terminal at a time, so for days old and new prices stand side by side.
A sync records each sharp move of a price, and judges from a good's moves whether and when it was
repriced. `station_offers` then leaves out the offers that were last reported before that.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, timedelta
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection, transaction

from catalog.models import CommodityPriceHistory, PriceMove, Repricing, Terminal
from catalog.models.repricing import OfferKey
from catalog.queries.offers import MARKETS, Market
from catalog.queries.ratios import MOVE_RATIO, is_jump


class OfferTimes(NamedTuple):
    reported_at: datetime
    began_at: datetime | None  # Since when the terminal has traded the good on this side, if known.


Row = dict[str, Any]  # A row of prices or of their history, by column.
ReportTimes = dict[OfferKey, OfferTimes]  # Of one good's offers.

COMMODITIES = MARKETS[0]
# Moves that are further apart than this have different causes.
LONGEST_GAP = timedelta(days=15)
# Only commodities have a history. In other markets, an offer began when UEX added its row.
ROWS_WITHOUT_HISTORY = " UNION ALL ".join(
    f"SELECT id, date_added FROM {market.model._meta.db_table}" for market in MARKETS[1:]
)
REPORT_TIMES = f"""
SELECT good_id, terminal_id, market, side, reported_at, CASE market
    WHEN 'commodity' THEN (
        WITH past AS (
            SELECT reported_at, CASE side WHEN 'buy' THEN price_buy ELSE price_sell END AS price
            FROM station_commodity_price_history
            WHERE terminal_id = offer.terminal_id AND commodity_id = offer.good_id
        )
        SELECT min(reported_at) FROM past
        WHERE reported_at > ALL (SELECT reported_at FROM past WHERE price IS NULL)
    )
    ELSE (SELECT date_added FROM ({ROWS_WITHOUT_HISTORY}) AS price WHERE id = price_id)
END
FROM station_offers AS offer
WHERE good_id = ANY(%s) AND reported_at IS NOT NULL AND left_out IS DISTINCT FROM 'not live'
"""


def record_reports(market: Market, reports: Collection[tuple[Row, Row]]) -> None:
    """Record the moves among a sync's reports, each given with the row that it replaced, and judge
    again the goods that have moved lately."""
    lock_moves()
    moves = [move for old, new in reports for move in moves_between(market, old, new)]
    PriceMove.objects.bulk_create(moves)
    if times := [new["reported_at"] for _, new in reports if new["reported_at"]]:
        goods = {str(new[f"{market.goods}_id"]) for _, new in reports}
        recent = PriceMove.objects.filter(moved_at__gte=min(times) - LONGEST_GAP)
        lately_moved = recent.values_list("good_id", flat=True).distinct()
        if moved := [good for good in lately_moved if str(good) in goods]:
            store_repricings(moved)


@transaction.atomic
def rebuild_from_history(commodities: Collection[UUID]) -> None:
    """Work out these commodities' moves from their history, which may have gained old reports."""
    lock_moves()
    pair = ("commodity_id", "terminal_id")
    history = CommodityPriceHistory.objects.filter(commodity__in=commodities)
    rows = history.order_by(*pair, "reported_at", "id")
    columns = rows.values(*pair, "reported_at", "price_buy", "price_sell")
    moves = [
        move
        for _, reports in groupby(columns.iterator(), itemgetter(*pair))
        for old, new in pairwise(reports)
        for move in moves_between(COMMODITIES, dict(old), dict(new))
    ]
    PriceMove.objects.filter(market=COMMODITIES.name, good_id__in=commodities).delete()
    PriceMove.objects.bulk_create(moves, batch_size=1000)
    store_repricings(commodities)


def lock_moves() -> None:
    """Make a sync and a backfill take turns, until the end of the transaction."""
    with connection.cursor() as cursor:
        cursor.execute("LOCK station_price_moves IN SHARE ROW EXCLUSIVE MODE")


def moves_between(market: Market, old: Row, new: Row) -> Iterator[PriceMove]:
    """Yield the moves from one report to the next. An undated or older report makes none."""
    if not (old["reported_at"] and new["reported_at"]) or new["reported_at"] < old["reported_at"]:
        return
    for side in market.sides:
        old_price, price = old[f"price_{side}"], new[f"price_{side}"]
        if is_jump(old_price, price, MOVE_RATIO):
            yield PriceMove(
                good_id=new[f"{market.goods}_id"],
                terminal_id=new["terminal_id"],
                market=market.name,
                side=side,
                old_price=old_price,
                old_reported_at=old["reported_at"],
                price=price,
                moved_at=new["reported_at"],
            )


def store_repricings(goods: Collection[UUID]) -> None:
    """Store when each good was last repriced, and which of its moves were part of that."""
    stored = PriceMove.objects.filter(good_id__in=goods).order_by("good_id", "moved_at", "id")
    moves_of = {good: list(moves) for good, moves in groupby(stored, attrgetter("good_id"))}
    times = report_times(list(moves_of))
    live = set(Terminal.objects.filter(is_available_live=True).values_list("id", flat=True))
    repriced_at, changed = {}, []
    for good, moves in moves_of.items():
        corrections = corrections_in(moves)
        live_moves = [move for move in moves if move.terminal_id in live]
        repricing = last_repricing(live_moves, corrections, times[good])
        if repricing:
            repriced_at[good] = min(move.moved_at for move in repricing)
        for move in moves:
            verdict = move in corrections, move in repricing
            if verdict != (move.is_correction, move.is_repricing):
                move.is_correction, move.is_repricing = verdict
                changed.append(move)
    # Any write empties the caches of offers, so only what differs is written.
    PriceMove.objects.bulk_update(changed, ["is_correction", "is_repricing"], batch_size=500)
    known = Repricing.objects.filter(good_id__in=goods)
    if repriced_at != dict(known.values_list("good_id", "repriced_at")):
        known.delete()
        Repricing.objects.bulk_create(
            Repricing(good_id=good, repriced_at=at) for good, at in repriced_at.items()
        )


def report_times(goods: list[UUID]) -> dict[UUID, ReportTimes]:
    """Return when each of the goods' offers at live terminals was last reported, and began."""
    times: dict[UUID, ReportTimes] = defaultdict(dict)
    with connection.cursor() as cursor:
        cursor.execute(REPORT_TIMES, [goods])
        for good, terminal, market, side, reported_at, began_at in cursor.fetchall():
            times[good][terminal, market, side] = OfferTimes(reported_at, began_at)
    return times


def corrections_in(moves: Iterable[PriceMove]) -> dict[PriceMove, PriceMove]:
    """Map each move that takes its offer straight back to about its former price to the slip that
    it corrects. The moves are one good's, oldest first."""
    corrected: dict[PriceMove, PriceMove] = {}
    latest: dict[OfferKey, PriceMove] = {}
    for move in moves:
        slip, latest[move.offer] = latest.get(move.offer), move
        if not slip or slip in corrected or slip.moved_at != move.old_reported_at:
            continue
        if is_soon_after(slip, move) and not is_jump(slip.old_price, move.price, MOVE_RATIO):
            corrected[move] = slip
    return corrected


def last_repricing(
    moves: list[PriceMove], corrections: dict[PriceMove, PriceMove], times: ReportTimes
) -> set[PriceMove]:
    """Return the moves of a good's last repricing, or none if it has had none.

    A repricing starts with a move that others follow in the same direction, if those moves are
    most of the reports since. At least two of them must be no part of the repricing before.
    """
    standing = standing_moves(moves, corrections, times)
    repricing: set[PriceMove] = set()
    for first in standing:
        if first in repricing:
            continue
        together = moves_with(first, standing)
        new = [move for move in together if move not in repricing]
        if len(new) < 2 or not is_soon_after(first, new[1]):
            continue
        if len(together) > reports_against(first, together, times):
            repricing = {move for move in together if has_same_cause(first, move)}
    return repricing


def standing_moves(
    moves: list[PriceMove], corrections: dict[PriceMove, PriceMove], times: ReportTimes
) -> list[PriceMove]:
    """Return the moves that are not slips, corrections of slips or reports that UEX withdrew."""
    slips = set(corrections.values())
    kept = [
        move
        for move in moves
        if move not in slips
        and (move.offer not in times or move.moved_at <= times[move.offer].reported_at)
    ]
    return [move for move in kept if move not in corrections or reverses_others(move, kept)]


def reports_against(first: PriceMove, together: list[PriceMove], times: ReportTimes) -> int:
    """Count the reports since the first move that did not move with it.

    An offer that began since then, as at a new terminal, had no old price, so it does not count.
    """
    moved = {move.offer for move in together}
    unmoved = sum(
        reported_at >= first.moved_at and not (began_at and began_at >= first.moved_at)
        for offer, (reported_at, began_at) in times.items()
        if offer not in moved
    )
    # An offer may have been reported at its old price before it moved.
    return unmoved + sum(first.moved_at < move.old_reported_at < move.moved_at for move in together)


def moves_with(first: PriceMove, moves: list[PriceMove]) -> list[PriceMove]:
    """Return each offer's first move in the same direction as this one, from its time on."""
    found: dict[OfferKey, PriceMove] = {}
    for move in moves:
        if move.moved_at >= first.moved_at and move.is_rise == first.is_rise:
            found.setdefault(move.offer, move)
    return list(found.values())


def has_same_cause(first: PriceMove, move: PriceMove) -> bool:
    """Return whether a later move came soon after the first, or in its offer's next report."""
    return move.old_reported_at <= first.moved_at or is_soon_after(first, move)


def reverses_others(correction: PriceMove, moves: list[PriceMove]) -> bool:
    """Return whether other offers had lately moved the other way. Prices that go straight back
    are then a patch being undone, and not slips being corrected."""
    return any(
        move.is_rise != correction.is_rise and is_soon_after(move, correction) for move in moves
    )


def is_soon_after(earlier: PriceMove, later: PriceMove) -> bool:
    return earlier.moved_at <= later.moved_at <= earlier.moved_at + LONGEST_GAP
