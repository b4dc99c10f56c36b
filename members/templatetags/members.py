"""The template filters of the members' site."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse

from catalog.models import Entity
from catalog.queries.kinds import Named, named
from members.links import SITE
from toolkit.pages.display import shown
from toolkit.permissions import TAKE_PART

# A tab's label, the name of its page, and the outline of its icon.
TABS = (
    ("Search", "members:home", "M4 11a7 7 0 1 0 14 0 7 7 0 0 0-14 0m12 5 5 5"),
    ("Plan", "members:plan-trade", "M3 11 21 3l-8 18-2-8z"),
    ("Flights", "members:runs", "M5 21V4h14l-3 4.5 3 4.5H5"),
    ("Alerts", "members:alerts", "M4 17h16l-2-3V9A6 6 0 0 0 6 9v5zm6 4h4"),
    ("Account", "members:account", "M8 8a4 4 0 1 0 8 0 4 4 0 0 0-8 0M4 21a8 6 0 0 1 16 0"),
)

register = template.Library()
register.filter("shown", shown)


@register.filter
def linked(row: Entity | Named) -> str:
    return SITE.to(row if isinstance(row, Named) else named(row))


@register.filter
def planner_url(question_name: str) -> str:
    return reverse(f"members:plan-{question_name}")


@register.filter
def tabs(request: HttpRequest) -> list[dict[str, Any]]:
    section = request.path.split("/")[1]
    shown_tabs = [
        (label, reverse(page), icon)
        for label, page, icon in TABS
        if label != "Alerts" or request.user.has_perm(TAKE_PART)
    ]
    return [
        {"label": label, "url": url, "icon": icon, "is_current": url.split("/")[1] == section}
        for label, url, icon in shown_tabs
    ]
