"""The order of the admin's lists."""

import pytest

from catalog.models import Company, Vehicle
from tests.support.admin import column_of, text_of, url_of
from toolkit.pages.display import list_url

pytestmark = pytest.mark.usefixtures("sample")
BLANK = "\N{EN DASH}"


def sorted_column(client, name, **query):
    return list(dict.fromkeys(column_of(client.get(list_url(Vehicle, **query)), name)))


def test_names_sort_regardless_of_case(admin_client):
    Vehicle.objects.filter(name="Puffin").update(name="aardvark")
    maker = Vehicle.objects.exclude(company=None).first().company
    Company.objects.filter(pk=maker.pk).update(name="aaa works")
    assert sorted_column(admin_client, "name")[0] == "aardvark"
    assert sorted_column(admin_client, "name", o="-0")[-1] == "aardvark"
    assert sorted_column(admin_client, "company", o="1")[0] == "aaa works"


def test_box_sizes_sort_by_the_largest_with_blanks_last(admin_client):
    Vehicle.objects.update(container_sizes=[])
    for ship, sizes in zip(Vehicle.objects.all(), [[1, 32], [2, 4]], strict=False):
        Vehicle.objects.filter(pk=ship.pk).update(container_sizes=sizes)
    assert sorted_column(admin_client, "container_sizes", o="3") == ["2, 4", "1, 32", BLANK]
    assert sorted_column(admin_client, "container_sizes", o="-3") == ["1, 32", "2, 4", BLANK]


def test_a_crew_reads_as_a_number_or_a_range(admin_client):
    Vehicle.objects.update(crew="2,12")
    Vehicle.objects.filter(name="Puffin").update(crew="1,1")
    assert sorted_column(admin_client, "crew_size", o="5") == ["1", "2 to 12"]
    page = text_of(admin_client.get(url_of(Vehicle.objects.get(name="Puffin"))))
    assert ("Crew 1 " in page, "1,1" in page, "1 to 1" in page) == (True, False, False)
