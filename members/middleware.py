"""Handling forms that are sent twice, or after the session has ended, on every page."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from members import submissions
from members.pages.navigation import error_page, previous_page

Handler = Callable[[HttpRequest], HttpResponseBase]

ALREADY_SENT = (
    "This form was already sent",
    "Station did not carry it out a second time. To do it again, open the page afresh.",
)
UNFINISHED = (
    "This form is already being handled",
    "Station has not finished with it. Reload in a moment, or open the page afresh to see "
    "whether it took effect.",
)
ONLY_FOR_FORMS = ("There is no page here", "This address only receives a form.")
SIGNED_OUT = "You were signed out, so that was not done. Sign in, then try it again."
EXPIRED = (
    "This form has expired",
    "Nothing was saved. You signed in or out after the page was opened, or this browser refuses "
    "Station's cookies. Open the page afresh and try again. To copy what you typed, go back.",
)
LARGEST_SIGN_IN_PAGE_BYTES = 100_000


def submit_once(get_response: Handler) -> Handler:
    """Answer a repeated form as it was answered the first time, without running its view.

    This goes before the session, CSRF and message middleware, whose cookies it must repeat too.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if (form := submissions.SentForm.of(request)) is None:
            return get_response(request)
        try:
            if (earlier := submissions.start(form)) is not None:
                return earlier
        except submissions.AlreadySentError:
            return error_page(request, *ALREADY_SENT, status=409, back=previous_page(request))
        except submissions.UnfinishedError:
            return error_page(request, *UNFINISHED, status=409, back=previous_page(request))
        response = get_response(request)
        # A streamed download changes nothing.
        if isinstance(response, HttpResponse) and took_effect(request, response):
            submissions.finish(form, response)
        else:
            submissions.cancel(form)
        return response

    return middleware


def took_effect(request: HttpRequest, response: HttpResponse) -> bool:
    """Return whether the form may have changed something, so that it must not run again.

    All that a stranger's form changes is the count of wrong passwords. The lockout limits how many
    of those responses are stored, and their size is limited here, so nobody can fill the table.
    """
    if response.status_code >= 400:
        return False
    was_wrong_password = bool(getattr(request, "axes_failures_since_start", None))
    is_small = len(response.content) <= LARGEST_SIGN_IN_PAGE_BYTES
    return is_signed_in(request) or (was_wrong_password and is_small)


def is_signed_in(request: HttpRequest) -> bool:
    """Return whether the sender is signed in. A request that was refused early has no user."""
    return hasattr(request, "user") and request.user.is_authenticated


def return_to_form(get_response: Handler) -> Handler:
    """After signing in again, lead back to a form's page and not to the address that it posts to.

    This goes after the message middleware.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.method == "POST" and (sign_in := sign_in_demanded_by(response)):
            messages.error(request, SIGNED_OUT)
            page = previous_page(request)
            return redirect_to_login(page, sign_in) if page else redirect(sign_in)
        is_page_load = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        if response.status_code == 405 and is_page_load:
            explained = error_page(request, *ONLY_FOR_FORMS, status=405)
            explained["Allow"] = response["Allow"]
            return explained
        return response

    return middleware


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Explain a form from before the latest sign-in, and lead back to its page."""
    return error_page(request, *EXPIRED, status=403, back=previous_page(request))


def sign_in_demanded_by(response: HttpResponseBase) -> str | None:
    """Return the address of the sign-in page, if the response turns its sender away to it."""
    target = urlsplit(response.get("Location", ""))
    is_sign_in = target.path in (reverse("members:sign-in"), reverse("admin:login"))
    return target.path if is_sign_in and target.query.startswith("next=") else None
