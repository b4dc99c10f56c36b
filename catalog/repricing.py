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
from typing import Any
from uuid import UUID

from django.db import connection, transaction

from catalog.models import CommodityPriceHistory, PriceMove, Repricing
from catalog.models.repricing import OfferKey
from catalog.queries.offers import MARKETS, Market
from catalog.queries.ratios import MOVE_RATIO, is_jump

Row = dict[str, Any]  # A row of prices or of their history, by column.
ReportTimes = dict[OfferKey, datetime]  # Of one good's offers.

COMMODITIES = MARKETS[0]
# Moves that are further apart than this have different causes.
LONGEST_GAP = timedelta(days=15)
REPORT_TIMES = """
SELECT good_id, terminal_id, market, side, reported_at FROM station_offers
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
            judge(moved)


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
    judge(commodities)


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


def judge(goods: Collection[UUID]) -> None:
    """Store when each good was last repriced, and which of its moves were part of that."""
    stored = PriceMove.objects.filter(good_id__in=goods).order_by("good_id", "moved_at", "id")
    moves_of = {good: list(moves) for good, moves in groupby(stored, attrgetter("good_id"))}
    times = report_times(list(moves_of))
    repriced_at, changed = {}, []
    for good, moves in moves_of.items():
        corrections = corrections_in(moves)
        repricing = last_repricing(moves, corrections, times[good])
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
    """Return when each of the goods' offers at live terminals was last reported."""
    times: dict[UUID, ReportTimes] = defaultdict(dict)
    with connection.cursor() as cursor:
        cursor.execute(REPORT_TIMES, [goods])
        for good, terminal, market, side, reported_at in cursor.fetchall():
            times[good][terminal, market, side] = reported_at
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
    # A move no longer counts if it was a slip, its offer is gone or UEX has withdrawn the report.
    slips = set(corrections.values())
    standing = [
        move
        for move in moves
        if move.offer in times and move.moved_at <= times[move.offer] and move not in slips
    ]
    repricing: set[PriceMove] = set()
    for first in standing:
        if first in repricing:
            continue
        together = moves_with(first, standing)
        new = [move for move in together if move not in repricing]
        if len(new) < 2 or not is_soon_after(first, new[1]):
            continue
        if all(move in corrections for move in new) and not reverses_others(first, standing):
            continue
        reports = sum(reported_at >= first.moved_at for reported_at in times.values())
        # An offer that was reported at its old price before it moved was reported twice.
        reports += sum(first.moved_at < move.old_reported_at < move.moved_at for move in together)
        if len(together) > reports / 2:
            repricing = {move for move in together if has_same_cause(first, move)}
    return repricing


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


def reverses_others(first: PriceMove, moves: list[PriceMove]) -> bool:
    """Return whether other offers had lately moved the other way. Prices that go straight back
    are then a patch being undone, and not slips being corrected."""
    return any(move.is_rise != first.is_rise and is_soon_after(move, first) for move in moves)


def is_soon_after(earlier: PriceMove, later: PriceMove) -> bool:
    return earlier.moved_at <= later.moved_at <= earlier.moved_at + LONGEST_GAP
