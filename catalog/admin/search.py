"""The page of the one search."""

from django.http import HttpRequest, HttpResponse

from catalog.admin.base import may_view, page, require
from catalog.admin.display import located
from catalog.admin.forms import SearchForm
from catalog.admin.widgets import Table
from catalog.queries.kinds import KINDS
from catalog.queries.locations import atlas
from catalog.queries.search import search

MOST_HITS = 50


def search_everything(request: HttpRequest) -> HttpResponse:
    kinds = [kind for kind, model in KINDS.items() if may_view(request, model)]
    require(bool(kinds))
    form = SearchForm(request)
    hits = search(form.text, kinds=kinds, limit=MOST_HITS) if form.text else []
    known = atlas()
    rows = [
        (
            located(hit),
            KINDS[hit.kind]._meta.verbose_name,
            " / ".join(dict.fromkeys(node.name for node in known.ancestors(hit.id))),
        )
        for hit in hits
    ]
    nothing = form.text and f"Nothing is called anything like “{form.text}”."
    results = Table("Best matches", ["Name", "Kind", "Where"], rows, empty=nothing)
    return page(request, "catalog/search", "Search", form=form, widget=results)
