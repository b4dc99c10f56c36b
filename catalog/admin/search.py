"""The admin's search of the whole catalog."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from catalog.admin.labels import ADMIN
from catalog.pages.forms import SearchForm
from catalog.pages.search import matches_table
from catalog.queries.kinds import KINDS
from catalog.queries.names import search
from toolkit.admin.pages import page
from toolkit.admin.site import admin_page
from toolkit.permissions import may_view

MOST_HITS = 50


@admin_page("search/", "search")
def search_everything(request: HttpRequest) -> HttpResponse:
    tables = [model for model in KINDS.values() if may_view(request, model)]
    if not tables:
        raise PermissionDenied
    form = SearchForm(request)
    hits = search(form.text, tables, MOST_HITS)[:MOST_HITS] if form.text else []
    results = matches_table(form.text, [hit.row for hit in hits], ADMIN)
    return page(request, "catalog/search", "Search", form=form, widget=results)
