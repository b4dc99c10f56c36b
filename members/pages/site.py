"""What every page shares: who may see it, and the frame around it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib.auth.decorators import login_required, permission_required
from django.contrib.auth.models import User
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from catalog.queries.market_status import market_status
from members.pages.caching import catalog_version
from planner.fields import SuggestingField
from toolkit.pages.guard import refuse_nul
from toolkit.permissions import TAKE_PART, may_enter

View = Callable[..., HttpResponseBase]

NO_ACCESS = "This account has no access"

taking_part = permission_required(TAKE_PART, raise_exception=True)


def member_page(view: View) -> View:
    """Admit only members and staff. A view that shows a table checks that permission itself."""

    @wraps(view)
    @login_required(login_url="members:sign-in")
    @cache_control(private=True, no_cache=True)
    def checked(request: HttpRequest, **path: Any) -> HttpResponseBase:
        if not may_enter(request.user):
            return render(request, "members/no_access.html", {"title": NO_ACCESS}, status=403)
        refuse_nul(request)
        return view(request, **path)

    return checked


def user_of(request: HttpRequest) -> User:
    """Return the signed-in user. `member_page` has made sure that there is one."""
    return cast(User, request.user)


def show(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    """Render one of the members' pages, with what the frame around it needs."""
    frame = {
        "title": title,
        "is_sample": catalog_version(request).is_sample,
        "market_status": market_status(),
    }
    return render(request, f"members/{template}.html", frame | context)


def suggestions(request: HttpRequest, form: Form) -> HttpResponse:
    """Answer with completions for the field that is being typed in."""
    fields = {bound.html_name: bound.field for bound in form}
    field = fields.get(request.GET.get("field", ""))
    if not isinstance(field, SuggestingField):
        raise Http404
    found = field.suggestions(request.GET.get("q", ""))
    return JsonResponse({"suggestions": [each._asdict() for each in found]})
