"""Answering a call to /2.0/: who may, which endpoint it names, and the reply in UEX's envelope."""

import gzip
import re

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.views.decorators.csrf import csrf_exempt
from ninja.security import HttpBasicAuth

from etl.uex.envelope import envelope
from mirror.endpoints import ENDPOINTS, MODELS
from mirror.filters import Parameters, Refusal
from mirror.snapshot import Reply, current_snapshot
from toolkit.api.access import READERS, BearerToken
from toolkit.permissions import require_view

# Clients obey this. UEX's own times, of up to a day, would add to the age of Station's copy.
CACHE_SECONDS = 300
ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)
READ_METHODS = ("GET", "HEAD")
ERROR_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 405: {"Allow": ", ".join(READ_METHODS)}}


class TokenAsPassword(HttpBasicAuth):
    """A token is admitted as the password of HTTP Basic, so that a base address can carry it."""

    def authenticate(self, request: HttpRequest, username: str, password: str) -> User | str | None:
        return BearerToken().authenticate(request, password or username)


WAYS_IN = (*READERS, TokenAsPassword())


@csrf_exempt  # Nothing here writes, and a client that tries to is told so in UEX's form.
def call(request: HttpRequest, address: str = "") -> HttpResponse:
    name, _, rest = address.strip("/").partition("/")
    segments = rest.lstrip("/").replace("+", " ").split("/")
    sent = dict(zip(segments[::2], segments[1::2], strict=False)) | request.GET.dict()
    try:
        check_access(request, name)
        parameters = ENDPOINTS[name].parameters_in(sent)
        return respond(request, reply_to(name, parameters))
    except Refusal as refusal:
        return refuse(refusal, name)


def check_access(request: HttpRequest, name: str) -> None:
    """Raise a Refusal unless the call only reads an endpoint that exists and its caller may see."""
    if request.method not in READ_METHODS:
        raise Refusal("method_not_allowed", "Station only reads. Send reports to UEX itself.", 405)
    if not (caller := next(filter(None, (way_in(request) for way_in in WAYS_IN)), None)):
        message = "Send a Station token, not a UEX one, as `Authorization: Bearer <token>`."
        raise Refusal("access_denied", message, 401)
    if name not in ENDPOINTS:
        message = f"Station does not mirror this endpoint. It has {', '.join(sorted(ENDPOINTS))}."
        raise Refusal("not_found", message, 404)
    request.auth = caller  # type: ignore[attr-defined]  # Where django-ninja would put it.
    try:
        require_view(request, *(MODELS[each] for each in ENDPOINTS[name].reads))
    except PermissionDenied as lack:
        raise Refusal("access_denied", str(lack), 403) from None


def reply_to(name: str, parameters: Parameters) -> Reply:
    snapshot, endpoint = current_snapshot(), ENDPOINTS[name]
    if lacking := [each for each in endpoint.reads if each not in snapshot.endpoints]:
        # An empty list would tell a client that everything had been deleted.
        message = f"Station has no complete reply to {' or '.join(lacking)} yet. A sync brings it."
        raise Refusal("error", message, 503)
    asked = repr((name, parameters))
    return snapshot.reply(asked, lambda: envelope(endpoint.answer(snapshot, parameters)))


def respond(request: HttpRequest, reply: Reply) -> HttpResponse:
    audience = "public" if settings.STATION_PUBLIC_API else "private"
    headers = {
        "Cache-Control": f"{audience}, must-revalidate, max-age={CACHE_SECONDS}",
        "ETag": reply.etag,
        "Vary": "Accept-Encoding",
    }
    response = HttpResponse(content_type="application/json", headers=headers)
    conditional = get_conditional_response(request, reply.etag, response=response)
    if conditional and conditional is not response:
        return conditional
    if ACCEPTS_GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", "")):
        response.content, response["Content-Encoding"] = reply.gzipped, "gzip"
    else:
        response.content = gzip.decompress(reply.gzipped)
    return response


def refuse(refusal: Refusal, name: str) -> HttpResponse:
    # As in UEX's own errors. No other gives a list, which a careless client would take for data.
    data = b"[]" if name in MODELS and refusal.code == 400 else b"null"
    body = envelope(data, status=refusal.status, code=refusal.code, message=str(refusal))
    headers = {"Cache-Control": "no-store"} | ERROR_HEADERS.get(refusal.code, {})
    return HttpResponse(body, "application/json", refusal.code, headers=headers)
