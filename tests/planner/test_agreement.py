"""The planner, best prices, nearest and `station_offers` see the same offers."""

import random
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from catalog.models import RawCommodityPrice
from tests.support.factories import (
    CommodityFactory,
    CommodityPriceFactory,
    OrbitFactory,
    TerminalFactory,
)

VIEW = """
SELECT good_uex_id, terminal_uex_id, side, price::float, scu, basis, left_out FROM station_offers
"""


def invent_market(chance):
    orbit, goods = OrbitFactory(), CommodityFactory.create_batch(3)
    terminals = [
        TerminalFactory(orbit=orbit, is_available_live=chance.random() < 0.9) for _ in range(8)
    ]
    for uex_id in range(1, 40):  # Some pairs get several rows.
        row = {
            "commodity": chance.choice(goods),
            "terminal": chance.choice(terminals),
            "reported_at": timezone.now() - timedelta(days=chance.choice([0, 1, 2, 9, 30, -900])),
            chance.choice(["price_buy", "price_sell"]): chance.choice([9, 900, *range(90, 110)]),
        }
        if chance.random() < 0.1:
            RawCommodityPrice.objects.create(uex_id=uex_id, **row)
        else:
            figures = {
                n: chance.choice([0, 7, 40, 90]) for n in ("scu_buy", "scu_sell", "scu_sell_stock")
            }
            CommodityPriceFactory(status_sell=chance.randint(1, 7), **figures, **row)
    return goods, terminals


@pytest.mark.parametrize("seed", range(8))
def test_every_interface_agrees_on_every_offer(ask, admin_client, seed):
    goods, terminals = invent_market(random.Random(seed))
    with connection.cursor() as cursor:
        cursor.execute(VIEW)
        view = {row[:3]: row[3:] for row in cursor}
    usable = {key: offer[:3] for key, offer in view.items() if offer[3] is None}
    assert 0 < len(usable) < len(view)

    listed, near = {}, {}
    for good in goods:
        best = admin_client.get(f"/api/commodities/{good.uex_id}/best-prices").json()
        for side, option in (("buy", "--commodity"), ("sell", "--sell")):
            for offer in best[side]:
                figures = offer["price"], offer["scu"], offer["basis"], offer["left_out"]
                listed[good.uex_id, offer["terminal"]["uex_id"], side] = figures
            for at in ask("nearest", f"terminal:{terminals[0].uex_id}", option, good.name)[
                "places"
            ]:
                near[good.uex_id, at["uex_id"], side] = at["price"], at["scu"], at["basis"]
    assert listed == view
    assert near == usable

    # With no limit of hold or money, each pair carries every good that pays, as far as it can.
    options = ["--scu", "1m", "--budget", "1000b", "--top", 1000, "--rank", "profit"]
    planned = {
        (line["commodity"], trade["from"], trade["to"]): (
            (line["buy_price"], line["stock"]),
            (line["sell_price"], line["demand"], line["demand_basis"]),
        )
        for trade in ask("plan_trade", *options)["trades"]
        for line in trade["cargo"]
    }
    assert planned == {
        (good, seller, buyer): (supply[:2], demand)
        for (good, seller, side), supply in usable.items()
        for (same, buyer, other), demand in usable.items()
        if (side, other, same) == ("buy", "sell", good)
        and buyer != seller
        and demand[0] > supply[0]
    }
