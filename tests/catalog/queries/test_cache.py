from datetime import timedelta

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
