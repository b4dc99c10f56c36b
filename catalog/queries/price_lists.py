"""What `station_offers` makes of the rows of a price table, for lists to show, sort and export."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import BigIntegerField, Expression, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast

from catalog.queries.offers import Basis, LeftOut, Market, Side

OFFERS = "FROM station_offers WHERE market = %s"


class Verdict(NamedTuple):
    scu: int | None
    basis: Basis
    left_out: LeftOut | None


def verdicts_on(market: Market, prices: Sequence[Any]) -> dict[tuple[UUID, Side], Verdict]:
    """By price and side. A row that a newer one has replaced has none."""
    goods = list({getattr(price, f"{market.goods}_id") for price in prices})
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT price_id, side, scu, basis, left_out {OFFERS} AND good_id = ANY(%s)",
            [market.name, goods],
        )
        return {(price, side): Verdict(*verdict) for price, side, *verdict in cursor.fetchall()}


def offered(market: Market, side: Side, good: UUID | None) -> RawSQL:
    """The ids of the prices that are offers on this side."""
    if good is None:
        return RawSQL(f"SELECT price_id {OFFERS} AND side = %s", [market.name, side])
    return RawSQL(
        f"SELECT price_id {OFFERS} AND side = %s AND good_id = %s", [market.name, side, good]
    )


def of_offer(market: Market, side: Side, column: Literal["scu", "basis"]) -> Expression:
    """A column of each price's offer. Through one JSON object, the view is worked out once,
    where a subquery would work it out for each row."""
    by_price = f"SELECT jsonb_object_agg(price_id, {column}) {OFFERS} AND side = %s"
    sql = f"({by_price}) ->> {market.model._meta.db_table}.id::text"
    text = RawSQL(sql, [market.name, side], TextField())
    return Cast(text, BigIntegerField()) if column == "scu" else text
