"""What `station_offers` makes of the rows of a price table, for lists to show, sort and export."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import BigIntegerField, Expression, Q, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast

from catalog.queries.cache import until_changed
from catalog.queries.kinds import GOODS
from catalog.queries.offers import Basis, LeftOut, Market, Side, price_tables, tables_of_offers


class Verdict(NamedTuple):
    """A verdict is what the view makes of one side of a price."""

    scu: int | None
    basis: Basis
    left_out: LeftOut | None


def offers_in(market: Market) -> str:
    """Return the FROM and WHERE clauses of a market's offers. PostgreSQL narrows the view by the
    kind of good before it works anything out, but by the market only afterwards."""
    return f"FROM station_offers WHERE good_kind = '{market.goods}' AND market = '{market.name}'"


def verdicts_on(market: Market, prices: Sequence[Any]) -> dict[tuple[UUID, Side], Verdict]:
    """Return the verdicts by price and side. A price that a newer one has replaced has none."""
    goods = list({getattr(price, f"{market.goods}_id") for price in prices})
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT price_id, side, scu, basis, left_out {offers_in(market)} "
            "AND good_id = ANY(%s)",
            [goods],
        )
        return {(price, side): Verdict(*verdict) for price, side, *verdict in cursor.fetchall()}


def is_offered(market: Market, side: Side, good: UUID | None) -> Q:
    """Return the condition that a price is an offer on this side, of the good if one is given.

    A good's only price at a terminal is its offer, so the view is asked only about other goods.
    """
    goods = [good] if good else GOODS_WITH_RIVAL_PRICES[market.goods]()
    sql = f"SELECT price_id {offers_in(market)} AND side = %s AND good_id = ANY(%s)"
    in_view = Q(pk__in=RawSQL(sql, [side, goods]))
    if good:
        return in_view
    is_traded = Q((f"price_{side}__gt", 0), retired_at=None) & market.model.BROWSABLE
    return is_traded & (~Q((f"{market.goods}__in", goods)) | in_view)


def goods_with_rival_prices(kind: str) -> list[UUID]:
    """Return the goods that have several current prices at one terminal, in whichever markets."""
    pairs = " UNION ALL ".join(
        f"SELECT {kind}_id, terminal_id FROM {model._meta.db_table} WHERE retired_at IS NULL"
        for model in price_tables(kind)
    )
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT DISTINCT good FROM ({pairs}) AS pair (good, terminal) "
            "GROUP BY good, terminal HAVING count(*) > 1"
        )
        return [good for (good,) in cursor.fetchall()]


GOODS_WITH_RIVAL_PRICES = {
    kind: until_changed(partial(goods_with_rival_prices, kind), *price_tables(kind))
    for kind in GOODS
}


def column_by_price(market: Market, side: Side, column: str) -> str:
    """Return a JSON object with a column of each of a market's offers, by the id of its price."""
    by_price = f"coalesce(json_object_agg(price_id, {column})::text, '{{}}')"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {by_price} {offers_in(market)} AND side = %s", [side])
        return str(cursor.fetchone()[0])


@cache
def cached_column(market: Market, side: Side, column: str) -> Callable[[], str]:
    read = partial(column_by_price, market, side, column)
    return until_changed(read, *tables_of_offers(market.goods))


class OfferColumn(Expression):
    """This expression gives a column of each price's offer, as text. It reads one JSON object, so
    that the view is worked out once a sync, where a subquery would work it out for each row."""

    def __init__(self, market: Market, side: Side, column: str) -> None:
        super().__init__(TextField())
        self.market, self.side, self.column = market, side, column

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        sql = f"(SELECT %s::jsonb) ->> {self.market.model._meta.db_table}.id::text"
        return f"({sql})", [cached_column(self.market, self.side, self.column)()]


def of_offer(market: Market, side: Side, column: Literal["scu", "basis"]) -> Expression:
    text = OfferColumn(market, side, column)
    return Cast(text, BigIntegerField()) if column == "scu" else text
