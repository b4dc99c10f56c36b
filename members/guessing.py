"""Slowing the guessing of passwords. django-axes asks these of every sign-in form."""

from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone

GUESSES_AT_ONE_NAME, GUESSES_AT_ALL_NAMES = 5, 50  # From one address.


def client_address(request: HttpRequest) -> str | None:
    """Behind the proxy, the last address forwarded: the client can write any before that."""
    sent = request.META.get("REMOTE_ADDR", "")
    if settings.SECURE_PROXY_SSL_HEADER:
        sent = request.headers.get("X-Forwarded-For", sent).rpartition(",")[2]
    try:
        address = ip_address(sent.strip().partition("%")[0])
    except ValueError:
        return None
    if isinstance(address, IPv6Address):  # One household has a whole /64.
        return str(address.ipv4_mapped or ip_network((address, 64), strict=False).network_address)
    return str(address)


def guesses_allowed(request: HttpRequest, credentials: Any) -> int:
    """Counted by name and address together, so that nobody is locked out from elsewhere."""
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    recent = AccessAttempt.objects.filter(
        ip_address=client_address(request), attempt_time__gte=since
    )
    failures = recent.aggregate(all=Sum("failures_since_start", default=0))["all"]
    return GUESSES_AT_ONE_NAME if failures < GUESSES_AT_ALL_NAMES else 0
