"""The ways into the API."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare
from ninja.security import HttpBearer, SessionAuth

from toolkit.permissions import UNRESTRICTED


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> str | None:
        expected = settings.STATION_API_TOKEN
        return UNRESTRICTED if expected and constant_time_compare(token.strip(), expected) else None


class StaffLogin(SessionAuth):
    def authenticate(self, request: HttpRequest, key: str | None) -> object:
        return request.user if request.user.is_staff else None


def anyone_if_public(request: HttpRequest) -> str | None:
    return UNRESTRICTED if settings.STATION_PUBLIC_API else None


OPERATORS = (Token(), StaffLogin())
READERS = (anyone_if_public, *OPERATORS)
