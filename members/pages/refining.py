"""The page of the refining methods, which the search leads to."""

from django.http import HttpRequest, HttpResponse

from catalog.models import RefineryMethod
from catalog.pages.refineries import methods_table
from members.pages.site import member_page, show
from toolkit.permissions import require_view


@member_page
def methods(request: HttpRequest) -> HttpResponse:
    require_view(request, RefineryMethod)
    return show(request, "methods", "Refining methods", widget=methods_table())
