"""The planners' admin pages. A question is all in the address, so that it can be shared."""

from collections.abc import Callable
from functools import partial

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from catalog.models import CommodityPrice, Terminal
from planner import suggestions
from planner.forms import Question
from toolkit.permissions import may_view, require_view

# Each is open to those who may use any of the pages that have such a field.
SUGGESTERS: dict[str, tuple[Callable[[str], list[suggestions.Suggestion]], list[type[Model]]]] = {
    "location": (suggestions.locations, [Terminal, CommodityPrice]),
    "star_system": (partial(suggestions.of_kind, "star_system"), [Terminal]),
    "facility": (suggestions.facilities, [Terminal]),
    "vehicle": (partial(suggestions.of_kind, "vehicle"), [CommodityPrice]),
    "commodity": (partial(suggestions.of_kind, "commodity"), [CommodityPrice]),
}


def page(request: HttpRequest, question: type[Question], template: str, title: str) -> HttpResponse:
    is_asked = any(field.html_name in request.GET for field in question())
    form = question.asked(dict(request.GET.lists())) if is_asked else question()
    require_view(request, *form.tables())
    context = {"title": title, "form": form, "plan": form.answer() if form.is_valid() else None}
    return render(request, f"planner/{template}.html", admin.site.each_context(request) | context)


def suggest(request: HttpRequest) -> HttpResponse:
    if (kind := request.GET.get("kind")) not in SUGGESTERS:
        raise Http404
    suggester, tables = SUGGESTERS[kind]
    if not any(may_view(request, table) for table in tables):
        raise PermissionDenied
    found = suggester(request.GET.get("q", ""))
    return JsonResponse({"suggestions": [each._asdict() for each in found]})
