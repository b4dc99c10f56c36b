"""Asking Discord who someone is, by OAuth 2's authorization code grant with PKCE.

Authlib takes a while to load, so import this module only where it is used.
"""

import logging
import time
from http import HTTPStatus
from threading import BoundedSemaphore

import requests
from authlib.integrations.base_client import OAuthError
from authlib.integrations.requests_client import OAuth2Session
from django.conf import settings
from pydantic import BaseModel, Field

from members.accounts import DiscordError, DiscordUser
from members.alerts.pauses import USUAL_PAUSE_SECONDS, pause_asked_by

SECONDS_TO_ANSWER = 5
# In each web process, so that a slow Discord leaves threads free for other pages.
MOST_CALLS_AT_ONCE = 4

BUSY = "Discord is busy. Try again in a few minutes."
NO_ANSWER = "Discord did not answer properly. Try again in a few minutes."
BAD_CODE = "Discord did not confirm who you are. Try again."
BAD_SETTINGS = "Discord refused this site's settings. Tell an operator."

logger = logging.getLogger(__name__)
calls = BoundedSemaphore(MOST_CALLS_AT_ONCE)
paused_until = 0.0  # Discord bans an address that ignores its rate limit, which would stop alerts.


class UserReply(BaseModel):
    """The part of Discord's user object that Station reads."""

    id: str = Field(pattern=r"^[0-9]{1,20}$")
    username: str = Field(pattern=r"^[^\x00]{1,100}$")


def client(return_url: str) -> OAuth2Session:
    return OAuth2Session(
        settings.STATION_DISCORD_CLIENT_ID,
        settings.STATION_DISCORD_CLIENT_SECRET,
        scope="identify",
        redirect_uri=return_url,
        code_challenge_method="S256",
        default_timeout=SECONDS_TO_ANSWER,
    )


def authorization_url(return_url: str, state: str, verifier: str) -> str:
    """Return the address of Discord's page that asks someone to tell Station who they are."""
    page = f"{settings.STATION_DISCORD_URL}/oauth2/authorize"
    return client(return_url).create_authorization_url(page, state, verifier)[0]


def identify(return_url: str, code: str, verifier: str) -> DiscordUser:
    """Return the user for whom Discord made the code, or raise DiscordError."""
    if time.time() < paused_until or not calls.acquire(blocking=False):
        raise DiscordError(BUSY)
    try:
        return fetch_user(return_url, code, verifier)
    except OAuthError as error:
        if error.error == "invalid_grant":
            raise DiscordError(BAD_CODE) from None
        raise refusal(error.error) from None
    except (requests.RequestException, ValueError) as error:
        # The error's own text could quote a reply that holds a token.
        logger.warning("A sign-in got no usable answer from Discord: %s.", type(error).__name__)
        raise DiscordError(NO_ANSWER) from None
    finally:
        calls.release()


def fetch_user(return_url: str, code: str, verifier: str) -> DiscordUser:
    """Exchange the code for a token, and use that once. The token is not kept."""
    api = f"{settings.STATION_DISCORD_URL}/api/v10"
    with client(return_url) as session:
        session.hooks["response"].append(check_status)
        session.fetch_token(f"{api}/oauth2/token", code=code, code_verifier=verifier)
        reply = UserReply.model_validate_json(session.get(f"{api}/users/@me").content)
    return DiscordUser(reply.id, reply.username)


def check_status(response: requests.Response, **options: object) -> None:
    """Raise for a failure that is no OAuth error, and note any pause that Discord asks for."""
    global paused_until
    if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        pause = pause_asked_by(response) or USUAL_PAUSE_SECONDS
        paused_until = time.time() + pause
        logger.warning("Discord asked for a pause of %.0f s in sign-ins.", pause)
        raise DiscordError(BUSY)
    if response.status_code not in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNAUTHORIZED):
        response.raise_for_status()


def refusal(oauth_error: str | None) -> DiscordError:
    """Return the error to show for one of OAuth's error codes, and log it for the operators."""
    logger.warning("Discord refused a sign-in: %.50r.", oauth_error)
    is_misconfigured = oauth_error in ("invalid_client", "unauthorized_client", "invalid_scope")
    return DiscordError(BAD_SETTINGS if is_misconfigured else BAD_CODE)
