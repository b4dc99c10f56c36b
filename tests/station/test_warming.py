from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.models import Item
from catalog.queries.kinds import KINDS
from catalog.queries.names import search
from catalog.queries.offers import cached_offers
from station.warming import warm_caches


def test_after_warming_a_search_and_the_offers_read_no_catalog_table(sample):
    warm_caches()
    Item.objects.filter(pk=Item.objects.browsable().earliest("uex_id").pk).update(name="Zephyr")
    warm_caches()
    with CaptureQueriesContext(connection) as queries:
        assert search("zephyr", KINDS.values())[0].row.name == "Zephyr"
        assert cached_offers("commodity").everything
    assert all("FROM station_table_versions" in query["sql"] for query in queries)
