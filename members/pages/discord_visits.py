"""Remembering why a browser was sent to Discord, until it comes back.

Each visit is a signed cookie named after OAuth's `state`, so only the browser that began a visit
can finish it, and two tabs do not disturb each other. In the session, a visit would let strangers
add rows to the database, and would store an invitation's secret there.
"""

import secrets
import time
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Self
from urllib.parse import urlencode

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

COOKIE_PREFIX, COOKIE_PATH = "discord_", "/discord/"
LIFETIME = timedelta(minutes=30)
MOST_VISITS = 4  # In one browser. Proxies refuse a request with too many cookies.
LONGEST_NEXT_PAGE = 1200  # Likewise, in characters.


def new_state() -> str:
    """Return a state that nobody can guess. It starts with the time, so that states sort by age."""
    return f"{time.time_ns():x}{secrets.token_hex(16)}"


@dataclass
class Visit:
    """A visit to Discord: to join with `invitation`, to link `member_id`, or else to sign in."""

    invitation: str = ""
    member_id: int | None = None
    next_page: str = ""
    state: str = field(default_factory=new_state)
    verifier: str = field(default_factory=lambda: secrets.token_urlsafe(48))  # For PKCE.
    # These are set once Discord has confirmed a newcomer, who has yet to choose a username.
    discord_id: str = ""
    discord_name: str = ""

    @classmethod
    def find(cls, request: HttpRequest, state: str) -> Self | None:
        """Return the visit with this state, if this browser began it and it has not expired."""
        cookie = request.COOKIES.get(COOKIE_PREFIX + state, "")
        try:
            return cls(**signing.loads(cookie, salt=__name__ + state, max_age=LIFETIME))
        except signing.BadSignature:
            return None

    @property
    def starting_page(self) -> str:
        """Return the address of the page from which to try again."""
        if self.invitation:
            return reverse("members:join", args=[self.invitation])
        if self.member_id:
            return reverse("members:account")
        query = f"?{urlencode({'next': self.next_page})}" if self.next_page else ""
        return reverse("members:sign-in") + query

    def remember(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Store the visit in the browser, in place of its oldest if it has too many."""
        oldest_first = sorted(name for name in request.COOKIES if name.startswith(COOKIE_PREFIX))
        if (name := COOKIE_PREFIX + self.state) not in oldest_first:
            for old in oldest_first[: 1 - MOST_VISITS]:
                response.delete_cookie(old, COOKIE_PATH)
        response.set_cookie(
            name,
            signing.dumps(asdict(self), salt=__name__ + self.state, compress=True),
            max_age=LIFETIME,
            path=COOKIE_PATH,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        return response

    def forget(self, response: HttpResponse) -> HttpResponse:
        response.delete_cookie(COOKIE_PREFIX + self.state, COOKIE_PATH)
        return response
