"""The page of the one search."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from catalog.admin.labels import ADMIN
from catalog.pages.forms import SearchForm
from catalog.queries.kinds import KINDS
from catalog.queries.names import search, whereabouts
from toolkit.admin.pages import page
from toolkit.admin.site import admin_page
from toolkit.pages.widgets import Table
from toolkit.permissions import may_view

MOST_HITS = 50


@admin_page("search/", "search")
def search_everything(request: HttpRequest) -> HttpResponse:
    tables = [model for model in KINDS.values() if may_view(request, model)]
    if not tables:
        raise PermissionDenied
    form = SearchForm(request)
    hits = search(form.text, tables, MOST_HITS)[:MOST_HITS] if form.text else []
    rows = [
        (ADMIN.to(row), KINDS[row.kind]._meta.verbose_name, whereabouts(row)) for row, *_ in hits
    ]
    nothing = form.text and f"Nothing is called anything like “{form.text}”."
    results = Table("Best matches", ["Name", "Kind", "Where"], rows, empty=nothing)
    return page(request, "catalog/search", "Search", form=form, widget=results)
