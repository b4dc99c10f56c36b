import pytest
from django.urls import reverse

from catalog.models import Category, Commodity
from etl import tasks
from etl.models import CommodityCategoryMap
from tests.support.admin import staff, text_of, url_of
from toolkit.pages.display import list_url

ASSIGN = "/admin/commodities/assign/"


@pytest.fixture
def choice(sample):
    commodities = list(Commodity.objects.values_list("pk", flat=True)[:3])
    return {"commodities": commodities, "category": Category.objects.first().pk}


def categorised():
    return dict(Commodity.objects.exclude(category=None).values_list("pk", "category"))


def test_many_commodities_get_a_category_which_outlasts_a_sync(admin_client, choice):
    assert "3 commodities are now in" in text_of(admin_client.post(ASSIGN, choice, follow=True))
    tasks.sync()
    assert categorised() == dict.fromkeys(choice["commodities"], choice["category"])


def test_only_clear_removes_a_category(admin_client, choice):
    admin_client.post(ASSIGN, choice)
    response = admin_client.post(ASSIGN, choice | {"category": ""}, follow=True)
    assert "Choose a category" in text_of(response)
    assert len(categorised()) == 3
    admin_client.post(ASSIGN, choice | {"clear": ""})
    assert categorised() == {}


def test_assigning_takes_a_post_and_the_permission(admin_client, choice):
    viewer = staff("view_commodity")
    assert viewer.post(ASSIGN, choice).status_code == 403
    assert admin_client.get(ASSIGN, choice).status_code == 405
    assert categorised() == {}
    assert "Assign" not in text_of(viewer.get(reverse("admin:commodity-tree")))


def test_edits_of_the_map_show_at_once(admin_client, choice):
    first, second, third = choice["commodities"]
    other = Category.objects.last().pk
    for commodity in (first, second, third):
        row = {"commodity": commodity, "category": choice["category"]}
        admin_client.post(reverse("admin:etl_commoditycategorymap_add"), row)
    rows = {row.commodity_id: row for row in CommodityCategoryMap.objects.all()}
    admin_client.post(url_of(rows[first]), {"category": other})
    admin_client.post(url_of(rows[second]).replace("change/", "delete/"), {"post": "yes"})
    delete = {"action": "delete_selected", "_selected_action": rows[third].pk, "post": "yes"}
    admin_client.post(list_url(CommodityCategoryMap), delete)
    assert categorised() == {first: other}
