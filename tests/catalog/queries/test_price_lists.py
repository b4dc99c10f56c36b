from django.db import connection
from django.utils import timezone

from catalog.models import CommodityPrice, ItemPrice, RawCommodityPrice
from catalog.queries.offers import MARKETS
from catalog.queries.price_lists import is_offered


def add_rival(price, model, **columns):
    """Add a newer price of the same good at the same terminal."""
    model.objects.create(
        uex_id=900_000 + price.uex_id,
        terminal=price.terminal,
        reported_at=timezone.now(),
        **columns,
    )


def test_the_prices_that_are_offers_are_those_of_the_view(sample):
    replaced, outranked, retired, *_ = CommodityPrice.objects.filter(price_sell__gt=0)
    item = ItemPrice.objects.filter(price_buy__gt=0).earliest("uex_id")
    add_rival(replaced, CommodityPrice, commodity=replaced.commodity, price_buy=5)
    add_rival(outranked, RawCommodityPrice, commodity=outranked.commodity, price_sell=5)
    add_rival(item, ItemPrice, item=item.item, price_buy=5)
    CommodityPrice.objects.filter(pk=retired.pk).update(retired_at=timezone.now())
    cursor, offered = connection.cursor(), set()
    for market in MARKETS:
        for side in market.sides:
            cursor.execute(
                "SELECT price_id FROM station_offers WHERE (market, side) = (%s, %s)",
                [market.name, side],
            )
            prices = market.model.objects.filter(is_offered(market, side, None))
            assert set(prices.values_list("pk")) == set(cursor.fetchall()), (market.name, side)
            offered |= {(price.pk, side) for price in prices}
    assert offered
    assert offered.isdisjoint(
        [(replaced.pk, "sell"), (outranked.pk, "sell"), (retired.pk, "sell"), (item.pk, "buy")]
    )
