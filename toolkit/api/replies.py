"""Sending JSON."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja.renderers import BaseRenderer
from pydantic_core import to_json


class Renderer(BaseRenderer):
    """This renderer is faster than Django's, and keeps the microseconds for `changed_since`."""

    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return to_json(data)


def unchecked(data: Any) -> HttpResponse:
    """Return the data as JSON, without ninja's slow check against the schema. Tests check it."""
    return HttpResponse(to_json(data), content_type="application/json; charset=utf-8")
