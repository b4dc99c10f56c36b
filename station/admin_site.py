"""The admin site, with Station's own pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest
from django.urls import URLPattern, path
from django.utils.module_loading import import_string
from unfold.sites import UnfoldAdminSite


def view(dotted_path: str) -> Callable[..., Any]:
    """Imported on first use: a view's module registers tables, and so needs the site to exist."""
    return lambda *args, **kwargs: import_string(dotted_path)(*args, **kwargs)


class StationSite(UnfoldAdminSite):  # type: ignore[misc]
    index = staticmethod(view("etl.admin.dashboard.dashboard"))
    search = staticmethod(view("catalog.admin.search.search_everything"))

    def extra_urls(self) -> list[URLPattern]:
        pages = [
            ("locations/", "location-tree", "catalog.admin.location_tree.locations"),
            ("locations/<uuid:pk>/", "location-branch", "catalog.admin.location_tree.branch"),
            ("commodities/", "commodity-tree", "catalog.admin.commodity_tree.commodities"),
            ("commodities/assign/", "assign-category", "etl.admin.categories.assign"),
            ("sync/", "sync-now", "etl.admin.syncing.sync_now"),
            ("sync/progress/", "sync-progress", "etl.admin.syncing.progress"),
        ]
        return [path(route, self.admin_view(view(to)), name=name) for route, name, to in pages]

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if "%00" in request.get_full_path():
                raise BadRequest("PostgreSQL cannot look for the NUL character.")
            return view(request, *args, **kwargs)

        return super().admin_view(checked, cacheable)
