"""The API under /api/: its routers, its docs page and its error handlers."""

from functools import cache
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, re_path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page
from django.views.generic import RedirectView
from ninja import NinjaAPI
from ninja.errors import AuthenticationError
from ninja.openapi.docs import DocsBase

from catalog.api import browsing, history, offers, resources, status
from etl import api as syncs
from members import moves_api
from members.alerts import api as watches
from members.flights import api as flights
from members.reservations import api as reservations
from members.sheets import api as sheet_links
from planner import api as planners
from toolkit.api.access import READERS
from toolkit.api.errors import describe_refusals
from toolkit.api.formats import describe_csv
from toolkit.api.guard import strict_parameters
from toolkit.api.replies import Renderer
from toolkit.costly import TooBusy


class OfflineDocs(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        # Without a validator, Swagger UI asks nothing of other hosts.
        swagger = {"url": self.get_openapi_url(api, {}), "deepLinking": True, "validatorUrl": None}
        # With every operation and schema on show, each click takes the browser about a second.
        swagger |= {"docExpansion": "none", "defaultModelsExpandDepth": -1}
        return render(request, "api/docs.html", {"title": api.title, "swagger": swagger})


class Api(NinjaAPI):
    @cache  # noqa: B019  There is one, for the life of the process.
    def schema_under(self, prefix: str) -> Any:
        return describe_csv(describe_refusals(super().get_openapi_schema(path_prefix=prefix)))

    def get_openapi_schema(self, **options: Any) -> Any:
        return self.schema_under(self.get_root_path({}))


api = Api(
    title="Station API",
    version="1",
    description="A copy of UEX's places, terminals, goods and prices, and members' flights. "
    "Add `format=csv` to any list to get all of it as a table.",
    urls_namespace="api",
    auth=READERS,
    renderer=Renderer(),
    docs=OfflineDocs(),
)
for decorator in (strict_parameters, conditional_page, cache_control(private=True, no_cache=True)):
    api.add_decorator(decorator, mode="view")
api.add_router("", browsing.router)
api.add_router("", offers.router)
api.add_router("", history.router)
api.add_router("", moves_api.router)
api.add_router("", status.router)
api.add_router("/plan", planners.router)
api.add_router("", reservations.router)
api.add_router("/flights", flights.router)
api.add_router("", watches.router)
api.add_router("/sheet-links", sheet_links.router)
api.add_router("", resources.router)
api.add_router("/etl", syncs.router)


@api.exception_handler(AuthenticationError)
def ask_for_credentials(request: HttpRequest, error: Exception) -> HttpResponse:
    detail = "Sign in, or send a token as `Authorization: Bearer <token>`."
    response = api.create_response(request, {"detail": detail}, status=401)
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(PermissionDenied)
def name_the_permission(request: HttpRequest, error: Exception) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=403)


@api.exception_handler(TooBusy)
def ask_to_retry(request: HttpRequest, error: Exception) -> HttpResponse:
    response = api.create_response(request, {"detail": str(error)}, status=429)
    response["Retry-After"] = TooBusy.headers["Retry-After"]
    return response


def no_such_address(request: HttpRequest) -> HttpResponse:
    if request.path.endswith("/"):
        address, mark, query = request.get_full_path().partition("?")
        return redirect(address.rstrip("/") + mark + query)
    detail = "There is nothing at this address. /api/docs lists what there is."
    return api.create_response(request, {"detail": detail}, status=404)


urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api:openapi-view")),
    path("", api.urls),
    re_path("", no_such_address),
]
