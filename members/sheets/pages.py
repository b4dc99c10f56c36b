"""The page on which a member makes and revokes spreadsheet links."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from members.accounts import LimitError
from members.models import SheetLink
from members.pages.faults import faults_in_posted
from members.pages.site import member_page, show, suggestions, user_of
from members.sheets.forms import LISTS, FiltersForm, SheetList
from members.sheets.links import (
    LONGEST_NAME,
    ListError,
    formula_for,
    make_link,
    read_list,
    with_added,
)
from toolkit.permissions import require_view

TITLE = "Spreadsheet links"


def list_named(name: str) -> SheetList:
    if name not in LISTS:
        raise Http404
    return LISTS[name]


@member_page
def index(request: HttpRequest) -> HttpResponse:
    links = user_of(request).sheet_links.order_by("pk")
    return show(request, "sheets/index", TITLE, lists=LISTS, links=links)


@member_page
@never_cache
def new_link(request: HttpRequest, name: str) -> HttpResponse:
    """Ask for a list's filters, and then show its link or send its file."""
    chosen, user = list_named(name), user_of(request)
    posted = request.POST if request.method == "POST" else None
    form = FiltersForm(chosen, posted, initial=request.GET.dict())
    require_suggested_tables(request, form)
    if form.is_valid():
        try:
            address = form.address()
            if "download" in request.POST:
                read_list(user, address)
                return redirect(with_added(address, "format=csv"))
            described = Truncator(form.description()).chars(LONGEST_NAME)
            url = make_link(request, SheetLink(owner=user, name=described, address=address))
        except (ListError, LimitError) as error:
            form.add_error(None, str(error))
        else:
            made = {"described": described, "url": url, "formula": formula_for(url)}
            return show(request, "sheets/made", "Your link is ready", **made)
    context: dict[str, Any] = {"form": form, "faults": faults_in_posted(form, request.POST)}
    return show(request, "sheets/filters", chosen.title, name=name, chosen=chosen, **context)


def require_suggested_tables(request: HttpRequest, form: FiltersForm) -> None:
    """Refuse someone who may not view a table whose names the form would suggest."""
    for field in form.fields.values():
        require_view(request, *getattr(field, "tables", ()))


@member_page
def suggest(request: HttpRequest, name: str) -> HttpResponse:
    form = FiltersForm(list_named(name))
    require_suggested_tables(request, form)
    return suggestions(request, form)


@member_page
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    user_of(request).sheet_links.filter(pk=pk).delete()
    messages.success(request, "The link is revoked.")
    return redirect("members:sheets")
