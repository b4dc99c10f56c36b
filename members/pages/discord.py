"""Joining and signing in with Discord, and linking it to an account."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from members import accounts
from members.accounts import DiscordError, DiscordUser
from members.pages.accounts import FORM, MODEL_BACKEND, NameForm, admit, dead_link
from members.pages.discord_visits import LONGEST_NEXT_PAGE, Visit
from members.pages.navigation import local_address
from members.pages.site import member_page, user_of

CANCELLED = "You cancelled on Discord's page, so nothing has changed."
UNKNOWN_VISIT = (
    "Station did not expect that answer from Discord, so nothing has changed. It may be too old, "
    "or meant for another browser. Start again here, or from your invitation if you are joining."
)
UNKNOWN_VISIT_OF_MEMBER = (
    "You are signed in as {name}. Station did not expect that answer from Discord, so nothing has "
    "changed. It may be a repeat, too old, or meant for another browser."
)
NAME_FOOTNOTE = (
    "You will sign in with the Discord account {name}. If you are already a member, do not join "
    "again. Sign in with your password, and link Discord under Account."
)
NOT_LINKED = (
    "No member has linked the Discord account {name}. If you are a member, sign in with your "
    "password and link it under Account. To join, ask an operator for an invitation."
)
SIGNED_OUT = "You signed out while you were at Discord, so nothing was linked."


def needs_discord(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Make a view exist only when Discord's client id and secret are set."""

    @wraps(view)
    @never_cache
    def checked(request: HttpRequest, **path: Any) -> HttpResponse:
        if not accounts.discord_is_on():
            raise Http404
        return view(request, **path)

    return checked


def return_url(request: HttpRequest) -> str:
    """Return the redirect address, which the operator has registered with Discord."""
    return request.build_absolute_uri(reverse("members:discord-return"))


def send_to_discord(request: HttpRequest, visit: Visit) -> HttpResponse:
    from members import discord

    page = discord.authorization_url(return_url(request), visit.state, visit.verifier)
    return visit.remember(request, redirect(page))


@needs_discord
@require_POST
def sign_in(request: HttpRequest) -> HttpResponse:
    page = local_address(request, request.POST.get("next", "")) or ""
    return send_to_discord(request, Visit(next_page=page if len(page) <= LONGEST_NEXT_PAGE else ""))


@needs_discord
@require_POST
def join(request: HttpRequest) -> HttpResponse:
    secret = request.POST.get("invitation", "")
    if not accounts.usable_invitations(secret).exists():
        return dead_link(request)
    return send_to_discord(request, Visit(invitation=secret))


@member_page
@needs_discord
@require_POST
def link(request: HttpRequest) -> HttpResponse:
    return send_to_discord(request, Visit(member_id=request.user.pk))


@member_page
@require_POST
def unlink(request: HttpRequest) -> HttpResponse:
    try:
        accounts.unlink_discord(user_of(request))
    except DiscordError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "Discord is no longer linked.")
    return redirect("members:account")


@needs_discord
@require_GET
def come_back(request: HttpRequest) -> HttpResponse:
    """Finish a visit. Every answer is a redirect, which takes the code out of the address bar."""
    if not (visit := Visit.find(request, request.GET.get("state", ""))):
        return unknown_visit(request)
    try:
        if visit.member_id:
            return finish_linking(request, visit)
        return finish_signing_in(request, visit)
    except DiscordError as error:
        return try_again(request, visit, error)


def confirmed_user(request: HttpRequest, visit: Visit) -> DiscordUser:
    """Return the user that Discord has sent back, or raise DiscordError."""
    from members import discord

    error, code = request.GET.get("error"), request.GET.get("code")
    if error == "access_denied":
        raise DiscordError(CANCELLED)
    if error or not code:
        raise discord.refusal(error)
    return discord.identify(return_url(request), code, visit.verifier)


def finish_linking(request: HttpRequest, visit: Visit) -> HttpResponse:
    if request.user.pk != visit.member_id:
        raise DiscordError(SIGNED_OUT)
    discord_user = confirmed_user(request, visit)
    accounts.link_discord(user_of(request), discord_user)
    messages.success(request, f"The Discord account {discord_user.name} is now linked.")
    return visit.forget(redirect("members:account"))


def finish_signing_in(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Sign a member in, or lead an invited newcomer on to choose a username."""
    discord_user = confirmed_user(request, visit)
    if member := accounts.member_linked_to(discord_user):
        login(request, member, MODEL_BACKEND)
        if visit.invitation:
            accounts.note_opening(visit.invitation, member)
            messages.success(request, f"You are already a member, as {member.username}.")
        return visit.forget(redirect(visit.next_page or "members:home"))
    if not visit.invitation:
        raise DiscordError(NOT_LINKED.format(name=discord_user.name))
    visit.discord_id, visit.discord_name = discord_user
    return visit.remember(request, redirect("members:discord-name", visit.state))


@needs_discord
def choose_name(request: HttpRequest, state: str) -> HttpResponse:
    """Ask a newcomer whom Discord has confirmed for a username, and make their account."""
    if request.user.is_authenticated:  # They pressed Back after joining, or used another tab.
        return redirect("members:home")
    if not (visit := Visit.find(request, state)) or not visit.discord_id:
        return unknown_visit(request)
    if not accounts.usable_invitations(visit.invitation).exists():
        return dead_link(request)
    discord_user = DiscordUser(visit.discord_id, visit.discord_name)
    sent = request.POST if request.method == "POST" else None
    form = NameForm(sent, initial={"username": discord_user.name})
    try:
        if response := admit(request, visit.invitation, form, discord_user):
            return visit.forget(response)
    except DiscordError as error:
        return try_again(request, visit, error)
    footnote = NAME_FOOTNOTE.format(name=discord_user.name)
    context = {"title": "Choose your username", "action": "Join", "footnote": footnote}
    return render(request, FORM, context | {"form": form})


def try_again(request: HttpRequest, visit: Visit, error: DiscordError) -> HttpResponse:
    """Say what went wrong, on the page where the visit began."""
    messages.error(request, str(error))
    return redirect(visit.starting_page)


def unknown_visit(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:  # Most often they went Back, and agreed a second time.
        messages.warning(request, UNKNOWN_VISIT_OF_MEMBER.format(name=request.user.username))
        return redirect("members:account")
    messages.error(request, UNKNOWN_VISIT)
    return redirect("members:sign-in")
