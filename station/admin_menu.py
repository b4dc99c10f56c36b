"""The sidebar, and the label in the header."""

from operator import itemgetter
from typing import Any

from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst

from catalog.models import Commodity
from catalog.queries.kinds import LOCATIONS
from etl.sample import holds_sample
from planner.questions import QUESTIONS
from toolkit.pages.display import list_url
from toolkit.permissions import may_view

Item = dict[str, Any]

# A table is listed in the section that its admin's `menu` names. The first starts open.
SECTIONS = ("Sync", "Places", "Goods", "Prices", "Reference", "Worker", "Members", "Access")


def navigation(request: HttpRequest) -> list[Item]:
    def item(title: str, url: str, icon: str, *needs: Any) -> list[Item]:
        active = request.path == url or (bool(needs) and request.path.startswith(url))
        entry = {"title": title, "link": url, "icon": icon, "active": active}
        return [entry] if may_view(request, *needs) else []

    pages = [
        *item("Dashboard", reverse("admin:index"), "dashboard"),
        *item("Location tree", reverse("admin:location-tree"), "public", *LOCATIONS.values()),
        *item("Commodity tree", reverse("admin:commodity-tree"), "account_tree", Commodity),
    ]
    for question in QUESTIONS:
        url = reverse(f"members:plan-{question.name}")
        pages += item(question.title, url, question.icon, *question.needs)
    pages += item("Members' site", reverse("members:home"), "groups")
    pages += item("API", reverse("api:openapi-view"), "data_object")
    tables: dict[str, list[Item]] = {title: [] for title in SECTIONS}
    for model in filter(admin.site.is_registered, apps.get_models()):
        table: Any = admin.site.get_model_admin(model)
        title = capfirst(str(model._meta.verbose_name_plural))
        if getattr(table, "is_in_menu", True):
            tables[table.menu] += item(title, list_url(model), getattr(table, "icon", ""), model)
    sections = [
        {
            "title": title,
            "is_open": title == SECTIONS[0] or any(item["active"] for item in items),
            "items": sorted(items, key=itemgetter("title")),
        }
        for title, items in tables.items()
    ]
    return [{"items": pages}, *sections]


def sample_label(request: HttpRequest) -> tuple[str, str] | None:
    return ("Sample data", "warning") if request.user.is_staff and holds_sample() else None
