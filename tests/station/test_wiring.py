"""What a new table must get right, and what it gets for nothing."""

import pytest
from django.apps import apps
from django.contrib import admin
from django.db import models
from django.test.utils import isolate_apps
from django.urls import reverse
from ninja import NinjaAPI, Router

from catalog.admin.filters import filters_for
from catalog.api.resources import add_resource, path_of
from catalog.models import Entity, Terminal
from catalog.models.base import PUBLISHED
from planner.questions import QUESTIONS
from station.api import api
from toolkit.pages.display import list_url


@pytest.fixture
def kiosk():
    with isolate_apps("catalog"):

        class Kiosk(Entity):
            terminal = models.ForeignKey(Terminal, models.PROTECT, related_name="+")
            floor = models.IntegerField()

            class Meta:
                app_label = "catalog"

        yield Kiosk


def test_the_sidebar_leads_to_every_table_and_page(admin_client, settings):
    settings.STATION_DISCORD_CLIENT_ID = "1"
    navigation = admin_client.get("/admin/").context["sidebar_navigation"]
    links = {item["link"] for section in navigation for item in section["items"]}
    pages = ["index", "location-tree", "commodity-tree"]
    assert links >= {"/", *(f"/plan/{question.name}/" for question in QUESTIONS)}
    tables = map(list_url, filter(admin.site.is_registered, apps.get_models()))
    assert links >= {*tables, *(reverse(f"admin:{page}") for page in pages), "/api/docs"}


def test_only_published_tables_are_in_the_api(kiosk):
    operations = api.get_openapi_schema()["paths"]
    served = {
        path
        for path, methods in operations.items()
        if methods.get("get", {}).get("tags") == ["tables"]
    }
    assert {path for path in served if "{" not in path} == {f"/api{path_of(m)}" for m in PUBLISHED}
    assert kiosk not in PUBLISHED


def test_a_plain_integer_can_be_published(kiosk):
    add_resource(router := Router(), kiosk)
    schema = NinjaAPI(default_router=router, urls_namespace="kiosks").get_openapi_schema(
        path_prefix="/"
    )
    assert schema["components"]["schemas"]["KioskRow"]["properties"]["floor"]["type"] == "integer"


def test_a_table_is_offered_no_filter_that_would_do_nothing(kiosk):
    assert [each.parameter_name for each in filters_for(kiosk)] == ["listing", "flag"]
