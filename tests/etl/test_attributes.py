"""Syncing items' attributes."""

from catalog.models import ItemAttribute
from devkit.folders import read_world, write_world
from etl.sample import WORLD
from etl.sync import service
from etl.uex.api import ApiSource
from etl.uex.folder import FolderSource
from tests.etl.records import named

ATTRIBUTE_STEPS = {"category-attributes-sync", "item-attributes-sync"}


def test_uex_is_asked_last_and_only_for_categories_with_items_and_definitions(db, uex):
    uex.world = read_world(WORLD)
    uex.world["categories_attributes"].append(named(99, "Purity", id_category=7))
    report = service.sync(source=ApiSource())
    asked = [call.query["id_category"] for call in uex.calls_to("items_attributes")]
    assert sorted(asked) == [1, 2, 3, 4, 10]
    assert report.steps[-1].state.step_name == "item-attributes-sync"
    assert ItemAttribute.objects.count() == len(uex.world["items_attributes"])


def test_empty_and_repeated_values_are_kept_as_sent(sync):
    row = {"id_item": 1, "attribute_name": "Slots", "unit": ""}
    values = [row | {"id": n, "value": value} for n, value in enumerate(["", "0", "+1,5", None], 1)]
    states = sync(items=[named(1)], items_attributes=values)
    assert states["item-attributes"].warnings == 0
    stored = ItemAttribute.objects.order_by("uex_id").values_list("value", flat=True)
    assert list(stored) == [None, "0", "+1,5", None]


def test_a_folder_without_attributes_is_no_cause_for_alarm(db, tmp_path, client):
    report = service.sync(source=FolderSource(write_world(tmp_path, {"items": [named(1)]})))
    assert report.run.status != "failed"
    overdue = client.get("/health").json()["overdue"]
    assert ("terminals-sync" in overdue, ATTRIBUTE_STEPS & set(overdue)) == (True, set())
