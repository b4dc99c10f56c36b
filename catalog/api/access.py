"""Who may read what."""

from django.conf import settings
from django.contrib.auth import get_permission_codename
from django.db.models import Model
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare
from ninja.errors import AuthorizationError
from ninja.security import HttpBearer, SessionAuth

STAFF = "staff"


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> bool:
        expected = settings.STATION_API_TOKEN
        return bool(expected) and constant_time_compare(token.strip(), expected)


class StaffLogin(SessionAuth):
    def authenticate(self, request: HttpRequest, key: str | None) -> str | None:
        return STAFF if request.user.is_staff else None


def anyone_if_public(request: HttpRequest) -> bool:
    return settings.STATION_PUBLIC_API


OPERATORS = (Token(), StaffLogin())
READERS = (anyone_if_public, *OPERATORS)


def permission_to_view(model: type[Model]) -> str:
    return f"{model._meta.app_label}.{get_permission_codename('view', model._meta)}"


def may_view(request: HttpRequest, model: type[Model]) -> bool:
    """Someone who was let in as staff sees only what the admin would show them."""
    is_staff = getattr(request, "auth", None) == STAFF
    return not is_staff or request.user.has_perm(permission_to_view(model))


def require(request: HttpRequest, *models: type[Model]) -> None:
    if lacking := [permission_to_view(model) for model in models if not may_view(request, model)]:
        raise AuthorizationError(message=f"This needs the permission {', '.join(lacking)}.")
