"""How callers of the API prove who they are."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare
from ninja.security import HttpBearer, SessionAuth

from toolkit.permissions import UNRESTRICTED, may_enter

# An app that issues personal tokens adds a function here that returns a token's owner.
owner_finders: list[Callable[[str], User | None]] = []


class BearerToken(HttpBearer):
    """A bearer token is STATION_API_TOKEN, or an account's own with that account's rights."""

    def authenticate(self, request: HttpRequest, token: str) -> User | str | None:
        token, shared = token.strip(), settings.STATION_API_TOKEN
        if shared and constant_time_compare(token, shared):
            return UNRESTRICTED
        for find in owner_finders:
            owner = find(token)
            if owner and may_enter(owner):
                request.user = owner
                return owner
        return None


class Login(SessionAuth):
    def __call__(self, request: HttpRequest) -> object:
        """Check the CSRF token only for a signed-in browser, so that a stranger gets a 401."""
        return super().__call__(request) if may_enter(request.user) else None


def anyone_if_public(request: HttpRequest) -> str | None:
    if not settings.STATION_PUBLIC_API:
        return None
    BearerToken()(request)  # A token is optional here, but a plan depends on who asks.
    return UNRESTRICTED


OPERATORS = (BearerToken(), Login())
READERS = (anyone_if_public, *OPERATORS)
