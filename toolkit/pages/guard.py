"""Refusing an address that no page could answer."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest


def refuse_nul(request: HttpRequest) -> None:
    if "%00" in request.get_full_path():
        raise BadRequest("PostgreSQL cannot look for the NUL character.")
