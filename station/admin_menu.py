"""The sidebar, and the label in the header."""

from typing import Any

from django.apps import apps
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst

from catalog.admin.base import may_view
from catalog.admin.display import list_url
from catalog.models import Commodity, CommodityPrice, Terminal
from catalog.queries.kinds import LOCATIONS
from etl.sample import holds_sample

Item = dict[str, Any]

# Sections that fold, each with its tables.
TABLES = {
    "Places": "starsystem orbit planet moon city spacestation outpost poi terminal jumppoint "
    "orbitdistance",
    "Goods": "commodity vehicle item category etl.commoditycategorymap",
    "Prices": "commodityprice commoditypricehistory rawcommodityprice fuelprice itemprice "
    "vehiclepurchaseprice vehiclerentalprice",
    "Reference": "company faction jurisdiction gameversion",
    "Worker": "django_q.schedule django_q.ormq django_q.success django_q.failure",
    "Access": "auth.user auth.group",
}
SYNC_ICONS = {
    "etl.datawarning": "warning",
    "etl.mapping": "build",
    "etl.run": "sync",
    "etl.change": "difference",
}


def navigation(request: HttpRequest) -> list[Item]:
    def item(title: str, url: str, icon: str, *needs: Any) -> list[Item]:
        active = request.path == url or (bool(needs) and request.path.startswith(url))
        entry = {"title": title, "link": url, "icon": icon, "active": active}
        return [entry] if may_view(request, *needs) else []

    def table(label: str, icon: str = "") -> list[Item]:
        model = apps.get_model(label if "." in label else f"catalog.{label}")
        return item(capfirst(str(model._meta.verbose_name_plural)), list_url(model), icon, model)

    pages = [
        *item("Dashboard", reverse("admin:index"), "dashboard"),
        *item("Location tree", reverse("admin:location-tree"), "public", *LOCATIONS.values()),
        *item("Commodity tree", reverse("admin:commodity-tree"), "account_tree", Commodity),
        *item("Plan a route", reverse("plan-route"), "route", Terminal),
        *item("Find the nearest", reverse("plan-nearest"), "near_me", Terminal),
        *item("Plan a trade", reverse("plan-trade"), "local_shipping", CommodityPrice),
        *item("API", "/api/docs", "data_object"),
    ]
    sync = [entry for label, icon in SYNC_ICONS.items() for entry in table(label, icon)]
    folded = [
        {
            "title": title,
            "collapsible": True,
            "items": [e for t in labels.split() for e in table(t)],
        }
        for title, labels in TABLES.items()
    ]
    return [{"items": pages}, {"title": "Sync", "items": sync}, *folded]


def sample_label(request: HttpRequest) -> tuple[str, str] | None:
    return ("Sample data", "warning") if request.user.is_staff and holds_sample() else None
