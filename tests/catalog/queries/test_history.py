from datetime import UTC, date, datetime

import pytest

from catalog.models import Commodity, Orbit, OrbitDistance, Terminal
from catalog.queries.distances import nearest_orbits
from catalog.queries.history import DailyPrice, daily_prices, price_history


@pytest.fixture
def medicine(sample):
    return Commodity.objects.get(name="Field Medicine")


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
