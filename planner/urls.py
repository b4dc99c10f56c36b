from django.contrib import admin
from django.urls import path

from planner import views
from planner.forms import NearestForm, RouteForm, TradeForm

PAGES = {
    "route": (RouteForm, "Plan a route"),
    "nearest": (NearestForm, "Find the nearest"),
    "trade": (TradeForm, "Plan a trade"),
}

urlpatterns = [
    *(
        path(
            f"{name}/",
            admin.site.admin_view(views.page),
            {"question": question, "template": name, "title": title},
            name=f"plan-{name}",
        )
        for name, (question, title) in PAGES.items()
    ),
    path("suggest/", admin.site.admin_view(views.suggest), name="plan-suggest"),
]
