"""The sample and real data never mix."""

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from catalog.models import Category, Commodity, CommodityPrice, CommodityPriceHistory, Faction
from devkit.uex_server import Answer
from etl import tasks
from etl.corrections import assign_category
from etl.models import CommodityCategoryMap, Mapping
from etl.sample import holds_sample, sample_source
from etl.sync import service
from etl.uex.source import RefusedError
from tests.support.tables import current_rows, row, row_versions, warnings


def test_the_sample_refuses_to_load_over_real_data(fetch):
    fetch("factions")
    with pytest.raises(RefusedError):
        service.sync(source=sample_source())
    assert row(Faction).name == "Lantern League"


def test_the_first_real_sync_replaces_the_sample_whole(fetch):
    with service.rolled_back():
        fetch()
        alone = current_rows()
    earlier = Mapping.objects.create(step_name="moons-sync", uex_id=1, key="code", value="")
    service.sync(source=sample_source())
    Mapping.objects.create(step_name="factions-sync", uex_id=1, key="name", value="For the sample")
    assign_category(commodities=Commodity.objects.all(), category=Category.objects.first())

    fetch()
    assert current_rows() == alone
    assert (CommodityPriceHistory.objects.count(), warnings("code")) == (2, ["mapping_unused"])
    assert (list(Mapping.objects.all()), CommodityCategoryMap.objects.count()) == ([earlier], 0)
    assert not holds_sample()


def test_a_users_table_that_points_at_the_sample_is_named_once(sample, fetch, uex):
    with connection.cursor() as cursor:
        connection.check_constraints()
        cursor.execute('CREATE TABLE "My cargo" (good uuid REFERENCES station_commodities)')
        cursor.execute("CREATE TABLE unused (good uuid REFERENCES station_commodities)")
        cursor.execute('INSERT INTO "My cargo" SELECT id FROM station_commodities')
        with pytest.raises(RefusedError, match='rows of "My cargo" point at it'):
            fetch()
        assert (holds_sample(), uex.calls) == (True, [])
        cursor.execute('UPDATE "My cargo" SET good = NULL')
    assert {state.status for state in fetch().values()} == {"completed"}


def test_an_outage_or_a_dry_run_leaves_the_sample(sample, fetch, uex):
    before = row_versions()
    assert fetch(dry_run=True)["terminals"].created == 2
    for endpoint in uex.world:
        uex.always(endpoint, Answer(code=403))
    fetch()
    assert (holds_sample(), row_versions()) == (True, before)


def test_the_worker_re_reads_the_sample_and_keeps_it_fresh(sample, uex, time_machine):
    time_machine.move_to(timezone.now() + timedelta(days=400))
    assert tasks.sync()["source"] == "sample"
    newest = CommodityPrice.objects.latest("reported_at").reported_at
    assert timedelta(0) <= timezone.now() - newest < timedelta(days=2)
    assert CommodityPriceHistory.objects.count() > CommodityPrice.objects.count()
    assert uex.calls == []
