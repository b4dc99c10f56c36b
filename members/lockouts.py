"""The functions by which django-axes locks out people who guess passwords."""

import math
import re
from datetime import datetime
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from axes.helpers import get_client_username
from axes.models import AccessAttempt
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.utils import timezone

from members.pages.navigation import error_page

FAILURES_FOR_ONE_NAME, FAILURES_FOR_ALL_NAMES = 5, 50  # From one address.
# Some proxies write 192.0.2.1:4711 or [2001:db8::1]:4711.
WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([^:]*):\d+")


def client_address(request: HttpRequest) -> str | None:
    """Return the client's IP address, or its /64 network for IPv6, which one household shares.

    Behind the proxy it is the last address forwarded, since the client can write any before that.
    """
    sent = request.META.get("REMOTE_ADDR", "")
    if settings.SECURE_PROXY_SSL_HEADER:
        sent = request.headers.get("X-Forwarded-For", sent).rpartition(",")[2].strip()
    if parts := WITH_PORT.fullmatch(sent):
        sent = parts[1] or parts[2] or ""
    try:
        address = ip_address(sent.partition("%")[0])
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((address, 64), strict=False).network_address)
    return str(address)


def recent_attempts(request: HttpRequest) -> list[AccessAttempt]:
    """Return the failed sign-ins from the client's address that still count, newest first."""
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    recent = AccessAttempt.objects.filter(
        ip_address=client_address(request), attempt_time__gte=since
    )
    return list(recent.order_by("-attempt_time").defer("get_data", "post_data"))


def failure_limit(request: HttpRequest, credentials: Any) -> int:
    """Return how many failures lock one name out at the client's address, and nowhere else."""
    failures = sum(attempt.failures_since_start for attempt in recent_attempts(request))
    return FAILURES_FOR_ONE_NAME if failures < FAILURES_FOR_ALL_NAMES else 0


def below_limit_at(attempts: list[AccessAttempt], limit: int) -> datetime:
    """Return when the failures will fall below the limit. The attempts come newest first."""
    failures = 0
    for attempt in attempts:
        failures += attempt.failures_since_start
        if failures >= limit:
            expiry: datetime = attempt.attempt_time + settings.AXES_COOLOFF_TIME
            return expiry
    return timezone.now()


def lockout_page(request: HttpRequest, response: HttpResponse, credentials: Any) -> HttpResponse:
    attempts, name = recent_attempts(request), get_client_username(request, credentials)
    ends_at = max(
        below_limit_at([each for each in attempts if each.username == name], FAILURES_FOR_ONE_NAME),
        below_limit_at(attempts, FAILURES_FOR_ALL_NAMES),
    )
    seconds = max(1, math.ceil((ends_at - timezone.now()).total_seconds()))
    minutes = math.ceil(seconds / 60)
    explanation = (
        "Too many wrong passwords came from your address. "
        f"Try again in {minutes} minute{pluralize(minutes)}."
    )
    page = error_page(request, "Too many tries", explanation, status=429)
    page["Retry-After"] = seconds
    return page
