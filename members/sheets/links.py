"""Making a spreadsheet link, and answering a request for one."""

import json
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.urls import Resolver404, resolve, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from catalog.api.lookup import noting_keys
from members.accounts import LimitError, lock_account
from members.models import SheetLink
from members.models.accounts import digest_of
from toolkit.api.guard import UNKNOWN
from toolkit.permissions import may_enter

MOST_LINKS = 25
LONGEST_NAME, LONGEST_ADDRESS = 200, 10_000
DOCS_PAGES = ("api-root", "openapi-json", "openapi-view")
NOT_A_LIST = "This is not the address of a list in the API, such as /api/offers?kind=commodity."
DEAD_LINK = "This link has been revoked, or is not complete."


class ListError(Exception):
    """A list cannot be read. The message says why, and `status` is the API's."""

    def __init__(self, message: str, status: int = 422) -> None:
        super().__init__(message)
        self.status = status


def list_address(typed: str) -> str:
    """Return the path and the filters of an API address, however much of it was pasted."""
    if len(typed) > LONGEST_ADDRESS:
        raise ListError(f"A list's address may have {LONGEST_ADDRESS:,} characters at most.")
    path, _, filters = typed.strip().partition("#")[0].partition("?")
    if not typed.strip().isprintable() or filters.count("&") > 500:
        raise ListError(NOT_A_LIST)
    with suppress(ValueError):
        path = urlsplit(path).path
    query = QueryDict(filters, mutable=True)
    query.pop("format", None)
    return with_query(f"/api/{path.strip('/').removeprefix('api/')}", query)


def with_query(path: str, query: QueryDict) -> str:
    return f"{path}?{query.urlencode(safe=',:')}" if query else path


def with_added(address: str, parameters: str) -> str:
    """Return the address with encoded parameters after any that it already has."""
    return f"{address}{'&' if '?' in address else '?'}{parameters}"


def read_list(owner: User, address: str) -> HttpResponseBase:
    """Return the list's CSV as the API would give it to the owner, or raise a ListError.

    The request is made afresh, so nothing that a link's reader sends can change what is read.
    """
    path, _, filters = address.partition("?")
    request = HttpRequest()
    request.method, request.user = "GET", owner
    request.path = request.path_info = unquote(path)
    request.GET = QueryDict(f"{filters}&format=csv")
    try:
        match = resolve(request.path)
    except Resolver404:
        raise ListError(NOT_A_LIST) from None
    if match.namespace != "api" or match.url_name in DOCS_PAGES:
        raise ListError(NOT_A_LIST)
    response: HttpResponseBase = match.func(request, **match.kwargs)
    if isinstance(response, HttpResponse):  # A CSV is streamed, so this is a refusal.
        raise error_for(response)
    return response


def error_for(refusal: HttpResponse) -> ListError:
    """Return the API's refusal in sentences."""
    if refusal.status_code == 405:
        return ListError(NOT_A_LIST)
    detail = json.loads(refusal.content)["detail"]
    if isinstance(detail, str):
        return ListError(detail, refusal.status_code)
    faults = {fault["loc"][-1]: fault["msg"] for fault in detail}
    if faults.get("format", "").startswith(UNKNOWN):
        return ListError(NOT_A_LIST)
    return ListError(" ".join(f"{name}: {message}" for name, message in faults.items()))


def lasting_address(owner: User, address: str) -> str:
    """Return the address with UUIDs for the rows that it names, so that it outlasts a renaming.

    Raise a ListError if the owner cannot read the list.
    """
    with noting_keys() as found:
        read_list(owner, address)
    path, _, filters = address.partition("?")
    *resource, key, view = path.split("/")  # As in /api/commodities/KEY/history.
    path = "/".join([*resource, found.get(("key", unquote(key).strip()), key), view])
    query = QueryDict(mutable=True)
    for name, values in QueryDict(filters).lists():
        query.setlist(name, [found.get((name, value.strip()), value) for value in values])
    return with_query(path, query)


@transaction.atomic
def make_link(request: HttpRequest, link: SheetLink) -> str:
    """Save a link whose list its owner can read, and return its URL, which is not kept."""
    link.address = lasting_address(link.owner, link.address)
    lock_account(link.owner)
    if link.owner.sheet_links.count() >= MOST_LINKS:
        raise LimitError(f"You may have {MOST_LINKS} links. Revoke one first.")
    return request.build_absolute_uri(reverse("members:sheet", args=[link.save_with_new_secret()]))


def formula_for(url: str) -> str:
    return f'=IMPORTDATA("{url}")'


@require_safe
@never_cache
def sheet(request: HttpRequest, secret: str) -> HttpResponseBase:
    """Answer a link with its list. Parameters are ignored, since people add one to refresh."""
    link = SheetLink.objects.select_related("owner").filter(digest=digest_of(secret)).first()
    try:
        if link is None or not may_enter(link.owner):
            raise ListError(DEAD_LINK, 404)
        response = read_list(link.owner, link.address)
    except ListError as error:
        response = HttpResponse(f"{error}\n", "text/plain; charset=utf-8", error.status)
    else:
        request.user = link.owner  # The download counts as one of theirs.
        SheetLink.note_use(link.digest, link.last_used_on)
    response["Referrer-Policy"], response["X-Robots-Tag"] = "no-referrer", "noindex"
    return response
