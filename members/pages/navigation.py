"""Leading someone back to the page that they came from."""

from urllib.parse import urlsplit, urlunsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme


def previous_page(request: HttpRequest) -> str | None:
    """Return the address of the page that a form was sent from, if it is one of Station's.

    The Referer has the filters that were set after the page was loaded. A form's `back` field
    serves a browser that sends no Referer.
    """
    referer, back = request.headers.get("Referer", ""), request.POST.get("back", "")
    return local_address(request, referer) or local_address(request, back)


def local_address(request: HttpRequest, address: str) -> str | None:
    """Return an address without its host, or None if it leads away from Station."""
    if address.isprintable() and url_has_allowed_host_and_scheme(address, request.get_host()):
        local = urlunsplit(urlsplit(address)._replace(scheme="", netloc=""))
        if local.startswith("/") and url_has_allowed_host_and_scheme(local, None):
            return local
    return None


def error_page(
    request: HttpRequest, title: str, explanation: str, *, status: int, back: str | None = None
) -> HttpResponse:
    context = {"title": title, "explanation": explanation, "back": back}
    return render(request, "error.html", context, status=status)
