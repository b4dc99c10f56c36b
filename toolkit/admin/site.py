"""The admin site, to which each app adds pages of its own."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern, path
from django.utils.module_loading import import_string
from unfold.sites import UnfoldAdminSite

from toolkit.pages.guard import refuse_nul
from toolkit.permissions import may_enter

View = TypeVar("View", bound=Callable[..., Any])


class StationSite(UnfoldAdminSite):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.pages: list[URLPattern] = []

    def get_urls(self) -> list[URLPattern]:
        """Return Station's pages first, so that one can replace Django's, as the index does."""
        return [*self.pages, *super().get_urls()]

    def has_permission(self, request: HttpRequest) -> bool:
        """Return whether the user is staff. `may_enter` reads their permissions in one query."""
        return may_enter(request.user) and request.user.is_staff

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """Return one app's tables. Django lists every app's for each page, for its own sidebar."""
        return super().get_app_list(request, app_label) if app_label else []

    def get_sidebar_list(self, request: HttpRequest) -> Any:
        """Return the sidebar as it is built. unfold would copy it, and add keys that are unused."""
        return import_string(settings.UNFOLD["SIDEBAR"]["navigation"])(request)

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            refuse_nul(request)
            return view(request, *args, **kwargs)

        return super().admin_view(checked, cacheable)


def admin_page(route: str, name: str) -> Callable[[View], View]:
    """Return a decorator that serves a view to staff, under the name `admin:<name>`."""

    def register(view: View) -> View:
        site = cast(StationSite, admin.site)
        site.pages.append(path(route, site.admin_view(view), name=name))
        return view

    return register
