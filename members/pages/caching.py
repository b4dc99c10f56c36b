"""Caching rendered widgets, since a few hundred members read the same few pages."""

from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar, cast
from uuid import UUID, uuid4

from django.apps import apps
from django.core.cache import cache
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from catalog.pages.offers import OfferTables
from catalog.queries.cache import until_changed
from etl.sample import holds_sample
from toolkit.pages.widgets import Chart, SideBySide, StepChart, Widget

MINUTE = 60
Result = TypeVar("Result")


class CatalogVersion(NamedTuple):
    """A CatalogVersion stands for the catalog as it is between one write and the next."""

    id: UUID
    is_sample: bool


class RenderedWidgets(NamedTuple):
    html: SafeString
    anchors: list[str]  # The ids that a link can jump to, from the top down.
    has_chart: bool


latest_catalog_version = until_changed(
    lambda: CatalogVersion(uuid4(), holds_sample()), *apps.get_app_config("catalog").get_models()
)


def catalog_version(request: Any) -> CatalogVersion:
    """Return the catalog's version, asking the database only once in a request."""
    if not hasattr(request, "catalog_version"):
        request.catalog_version = latest_catalog_version()
    return cast(CatalogVersion, request.catalog_version)


def render_cached(
    request: HttpRequest,
    make_widgets: Callable[[], Iterable[Widget]],
    *vary_on: object,
    seconds: int,
) -> RenderedWidgets:
    """Render the widgets once for all readers of this path who have the same permissions.

    They are rendered again when the catalog or `vary_on` changes, and after `seconds`, which
    limits how far "5 minutes ago" can drift.
    """
    permissions = sorted(request.user.get_all_permissions())
    return cached(
        request,
        lambda: render(request, list(make_widgets())),
        permissions,
        vary_on,
        seconds=seconds,
    )


def cached(
    request: HttpRequest, make: Callable[[], Result], *vary_on: object, seconds: int
) -> Result:
    """Return `make()`, kept for this path until the catalog or `vary_on` changes."""
    parts = (catalog_version(request).id, request.path, vary_on)
    return cast(Result, cache.get_or_set(sha256(repr(parts).encode()).hexdigest(), make, seconds))


def render(request: HttpRequest, widgets: list[Widget]) -> RenderedWidgets:
    every = list(with_nested(widgets))
    return RenderedWidgets(
        html=render_to_string("members/widgets.html", {"widgets": widgets, "request": request}),
        anchors=[anchor for widget in every if (anchor := getattr(widget, "anchor", ""))],
        has_chart=any(isinstance(widget, Chart | StepChart) for widget in every),
    )


def with_nested(widgets: Iterable[Widget]) -> Iterator[Widget]:
    for widget in widgets:
        yield widget
        match widget:
            case OfferTables(tables=nested) | SideBySide(widgets=nested):
                yield from with_nested(nested)
