"""Sending JSON."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja.renderers import BaseRenderer
from pydantic_core import to_json


class Renderer(BaseRenderer):
    """Faster than Django's encoder, and keeps the microseconds that `changed_since` needs."""

    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return to_json(data)


def unchecked(data: Any) -> HttpResponse:
    """A reply that skips ninja's check against its schema, which would take longer than making
    it. The tests make that check instead."""
    return HttpResponse(to_json(data), content_type="application/json; charset=utf-8")
