"""Carrying out each form once, however often a double tap or a reload sends it.

Django writes `{% csrf_token %}` differently each time that it renders a page. Two requests with
the same address, body and CSRF cookie therefore come from one form on one showing of a page,
and the second is given the response to the first.

That response can hold a new token, an invitation link or a session cookie, so it is stored
encrypted. The key is derived from the request, which is not stored.
"""

import json
import time
from base64 import b64decode, b64encode, urlsafe_b64encode
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import Any, Self

from cryptography.fernet import Fernet
from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from members.models import Submission

REPLAYED_FOR = timedelta(minutes=10)
LONGEST_WAIT_SECONDS, POLL_SECONDS = 10, 0.05
FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")


class AlreadySentError(Exception):
    """The form was carried out earlier, and its response may no longer be shown."""


class UnfinishedError(Exception):
    """The form was sent earlier, and that request is still running or was cut off."""


def keyed_hash(purpose: str, value: object) -> bytes:
    return salted_hmac(f"{__name__}.{purpose}", repr(value), algorithm="sha256").digest()


@dataclass(frozen=True)
class SentForm:
    """A sent form holds the parts of a request by which a repeat of it is recognised."""

    address: str
    body: bytes
    page_token: str
    csrf_cookie: str
    session_cookie: str

    @classmethod
    def of(cls, request: HttpRequest) -> Self | None:
        """Return the form that the request sends, or None if it comes from no page's form."""
        cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
        if not (request.method == "POST" and request.content_type in FORM_TYPES and cookie):
            return None
        # A browser makes up a new boundary each time that it sends a multipart form.
        boundary = (request.content_params or {}).get("boundary", "")
        body = request.body.replace(boundary.encode(), b"")
        if not (token := request.POST.get("csrfmiddlewaretoken")):
            return None
        session = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        return cls(request.get_full_path(), body, token, cookie, session)

    def after(self, response: HttpResponse) -> Self:
        """Return the form as the browser would send it again with the response's cookies."""
        cookies = {name: cookie.value for name, cookie in response.cookies.items()}
        return replace(
            self,
            csrf_cookie=cookies.get(settings.CSRF_COOKIE_NAME, self.csrf_cookie),
            session_cookie=cookies.get(settings.SESSION_COOKIE_NAME, self.session_cookie),
        )

    def digest(self, purpose: str) -> bytes:
        """Hash the form without its session, so that it is still a repeat in another session."""
        return keyed_hash(purpose, (self.address, self.body, self.csrf_cookie))

    @cached_property
    def id(self) -> str:
        return self.digest("id").hex()

    @property
    def origin(self) -> dict[str, str]:
        return {
            "browser": keyed_hash("browser", self.csrf_cookie).hex(),
            "page": keyed_hash("page", self.page_token).hex(),
        }

    @property
    def cipher(self) -> Fernet:
        return Fernet(urlsafe_b64encode(self.digest("key")))


def start(form: SentForm) -> HttpResponse | None:
    """Return the response to an earlier sending of the form, waiting for it if need be.

    If there was none, return None. The caller then runs the view, and calls `finish` or `cancel`.
    """
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while True:
        submission, is_first = Submission.objects.get_or_create(id=form.id, defaults=form.origin)
        if is_first:
            return None
        is_recent = submission.sent_at > timezone.now() - REPLAYED_FOR
        if submission.response and is_recent:
            stored = json.loads(form.cipher.decrypt(submission.response))
            if form.session_cookie in stored["sessions"]:  # Not after signing out.
                return deserialize(stored["response"])
        if submission.response is not None:
            raise AlreadySentError
        if time.monotonic() > deadline or not is_recent:
            raise UnfinishedError
        time.sleep(POLL_SECONDS)


def finish(form: SentForm, response: HttpResponse) -> None:
    """Store the response for any repeat of the form."""
    # Signing in changes the cookies, and a second tap can come before or after they arrive.
    repeats = {form, form.after(response)}
    sessions = [repeat.session_cookie for repeat in repeats]
    stored = json.dumps({"sessions": sessions, "response": serialize(response)}).encode()
    for repeat in repeats:
        columns = repeat.origin | {"response": repeat.cipher.encrypt(stored).decode()}
        Submission.objects.update_or_create(id=repeat.id, defaults=columns)
    forget_outdated(form)


def cancel(form: SentForm) -> None:
    """Let the form be sent again, since it was not carried out."""
    Submission.objects.filter(id=form.id).delete()


def forget_outdated(latest: SentForm) -> None:
    """Erase the responses that may no longer be true, and the records that no repeat can match."""
    now, origin = timezone.now(), latest.origin
    # A form on a later page may have undone one on an earlier page.
    earlier_page = Q(browser=origin["browser"]) & ~Q(page=origin["page"])
    answered = Submission.objects.filter(response__gt="")
    answered.filter(earlier_page | Q(sent_at__lt=now - REPLAYED_FOR)).update(response="")
    session_age = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Submission.objects.filter(sent_at__lt=now - session_age).delete()


def serialize(response: HttpResponse) -> dict[str, Any]:
    return {
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        "content": b64encode(response.content).decode(),
    }


def deserialize(parts: dict[str, Any]) -> HttpResponse:
    location = parts["headers"].get("Location")
    response = HttpResponseRedirect(location) if location else HttpResponse()
    response.status_code, response.content = parts["status"], b64decode(parts["content"])
    for name, value in parts["headers"].items():
        response[name] = value
    for cookie in parts["cookies"]:
        response.cookies.load(cookie)
    return response
