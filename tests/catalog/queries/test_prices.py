from datetime import UTC, date, datetime

import pytest
from django.utils import timezone

from catalog.models import Commodity, Orbit, OrbitDistance, StarSystem, Terminal
from catalog.queries.distances import nearest_orbits
from catalog.queries.filters import Where
from catalog.queries.offers import DailyPrice, best_prices, daily_prices, price_history


@pytest.fixture
def medicine(sample):
    return Commodity.objects.get(name="Field Medicine")


def prices(offers):
    return [offer.price for offer in offers]


def test_the_cheapest_seller_and_the_richest_buyer_come_first(medicine):
    best = best_prices(medicine, limit=2)
    assert (prices(best["buy"]), prices(best["sell"])) == ([1738, 1843], [2624, 2602])
    gloaming = Where(system=StarSystem.objects.get(name="Gloaming").pk)
    assert prices(best_prices(medicine, gloaming)["buy"]) == [1843]


def test_retired_prices_and_terminals_offer_nothing(medicine):
    medicine.prices.filter(price_buy=1738).update(retired_at=timezone.now())
    Terminal.objects.filter(uex_id=1).update(retired_at=timezone.now())
    assert prices(best_prices(medicine)["buy"]) == [1843]


def test_no_stock_is_none_to_buy_but_no_capacity_is_unknown(medicine):
    medicine.prices.update(scu_buy=0, scu_sell=0)
    best = best_prices(medicine)
    assert (best["buy"][0].scu, best["sell"][0].scu) == (0, None)


def test_a_day_has_the_mean_of_its_reports(medicine):
    medicine.price_history.all().delete()
    terminal = Terminal.objects.first()
    for day, buy, sell in [(3, 7, None), (1, 10, None), (1, 20, None), (1, None, 30)]:
        when = datetime(2030, 1, day, tzinfo=UTC)
        medicine.price_history.create(
            terminal=terminal, reported_at=when, price_buy=buy, price_sell=sell
        )
    assert daily_prices(price_history(medicine)) == [
        DailyPrice(date(2030, 1, 1), 15, 30),
        DailyPrice(date(2030, 1, 3), 7, None),
    ]


def test_nearest_orbits_go_by_the_way_out_or_failing_that_the_way_back(sample):
    here, both, back = Orbit.objects.order_by("uex_id")[:3]
    OrbitDistance.objects.all().delete()
    for start, end, gm in [(here, both, 9), (both, here, 1), (back, here, 5), (here, here, 0)]:
        OrbitDistance.objects.create(orbit_origin=start, orbit_destination=end, distance_gm=gm)
    assert [(n.orbit, n.distance_gm) for n in nearest_orbits(here.pk)] == [(back, 5), (both, 9)]
