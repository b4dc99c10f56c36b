"""Giving commodities a category."""

import re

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


def test_a_category_is_removed_or_replaced_only_after_a_confirmation(admin_client, choice):
    admin_client.post(ASSIGN, choice)
    before = categorised()
    response = admin_client.post(ASSIGN, choice | {"category": ""}, follow=True)
    assert "Choose a category" in text_of(response)
    other = choice | {"category": Category.objects.last().pk}
    assert "Replace the category of 3 commodities?" in text_of(admin_client.post(ASSIGN, other))
    removal = choice | {"remove": ""}
    assert "Remove the category of 3 commodities?" in text_of(admin_client.post(ASSIGN, removal))
    assert categorised() == before
    admin_client.post(ASSIGN, removal | {"confirmed": "yes"})
    assert categorised() == {}


def test_no_two_categories_read_the_same(admin_client, choice):
    for uex_id, name, section, kind in [
        (901, "Zinc", "Armour", "item"),
        (902, "Zinc", "Clothing", "item"),
        (903, "Zips", "Work", "contract"),
        (904, "Zips", "Work", "service"),
        (905, "Zoos", "Work", "item"),
        (906, "Zoos", "Work", "item"),
    ]:
        Category.objects.create(uex_id=uex_id, name=name, section=section, type=kind)
    for page in ("admin:commodity-tree", "admin:etl_commoditycategorymap_add"):
        details = re.findall(r">Z\w+ \((.*?)\)</option>", admin_client.get(reverse(page)).text)
        assert details == ["Armour", "Clothing", "contract", "service", "UEX id 905", "UEX id 906"]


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
