"""Keeping drawn widgets, since a few hundred members read the same few pages."""

from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Any, NamedTuple, cast
from uuid import UUID, uuid4

from django.apps import apps
from django.core.cache import cache
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from catalog.queries.cache import until_changed
from etl.sample import holds_sample
from members.backends import permissions_of
from toolkit.pages.widgets import Widget

MINUTE = 60


class Edition(NamedTuple):
    """The catalog as it is between one write and the next."""

    id: UUID
    is_sample: bool


current_edition = until_changed(
    lambda: Edition(uuid4(), holds_sample()), *apps.get_app_config("catalog").get_models()
)


def edition_of(request: Any) -> Edition:
    """Asked for once in a request."""
    if not hasattr(request, "edition"):
        request.edition = current_edition()
    return cast(Edition, request.edition)


def drawn(
    request: HttpRequest, widgets: Callable[[], Iterable[Widget]], *varies: object, seconds: int
) -> SafeString:
    """The same for all who have the same permissions, until the catalog or `varies` changes.

    `seconds` bounds how far "5 minutes ago" can drift.
    """
    parts = (edition_of(request).id, request.path, sorted(permissions_of(request.user)), varies)

    def draw() -> SafeString:
        return render_to_string("members/widgets.html", {"widgets": widgets(), "request": request})

    return SafeString(cache.get_or_set(sha256(repr(parts).encode()).hexdigest(), draw, seconds))
