from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.utils import timezone

from catalog.models import Commodity
from catalog.queries.cache import until_changed
from tests.support.factories import CommodityFactory


def test_a_result_is_kept_until_a_write_even_one_that_bears_an_earlier_time(db):
    early, _ = CommodityFactory(name="Chalk"), CommodityFactory(name="Slate")
    names = until_changed(lambda: sorted(map(str, Commodity.objects.all())), Commodity)
    assert names() is names()
    began = timezone.now() - timedelta(hours=1)  # A long step commits after a short one.
    Commodity.objects.filter(pk=early.pk).update(name="Flint", updated_at=began)
    assert names() == ["Flint", "Slate"]


@pytest.mark.parametrize("model", list(apps.get_app_config("catalog").get_models()))
def test_a_write_to_any_table_by_any_tool_is_noticed(db, model):
    result = until_changed(object, model)
    before = result()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {model._meta.db_table}")
        during = result()
        transaction.set_rollback(True)
    assert before is not during is not result()
