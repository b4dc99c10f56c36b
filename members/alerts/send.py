"""A program that sends one message through Apprise. It reads JSON, and prints an Outcome as JSON.

A process of its own can be killed when a channel drips its reply for ever, as a thread cannot.
Apprise says only whether it succeeded, and its log can hold the address, so the cause of a failure
is taken from the HTTP exchange itself.
"""

import json
import signal
import sys
import time
from http import HTTPStatus
from typing import Any

import requests
from apprise import Apprise, NotifyFormat
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ProtocolError

from members.alerts.outcome import Outcome, unanswered
from members.alerts.pauses import USUAL_PAUSE_SECONDS, pause_asked_by
from members.alerts.services import AddressError, is_discord, service_for

DISCORD_PAUSE_SECONDS = 2  # A Discord channel takes 30 messages a minute, which no header tells.
# To follow one of these would repeat the request as a GET, without the message.
LOSSY_REDIRECTS = (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.FOUND, HTTPStatus.SEE_OTHER)


class RecordingAdapter(HTTPAdapter):
    """This adapter keeps the result of the last HTTP request.

    It also stops Apprise from following a redirect that loses the message, and from sleeping
    through a rate limit.
    """

    last: requests.Response | requests.RequestException | None = None

    def send(self, *arguments: Any, **options: Any) -> requests.Response:
        try:
            self.last = response = super().send(*arguments, **options)
        except requests.RequestException as error:
            self.last = error
            raise
        if response.status_code in (*LOSSY_REDIRECTS, HTTPStatus.TOO_MANY_REQUESTS):
            raise requests.HTTPError(response=response)
        return response


class DiscordAdapter(RecordingAdapter):
    """This adapter makes a Discord message mention one user or none, whatever its text holds.

    Apprise cannot do that. It writes the field as `allow_mentions`, which Discord ignores.
    """

    def __init__(self, user_id: str | None) -> None:
        super().__init__()
        self.user_ids = [user_id] if user_id else []

    def send(self, request: Any, *arguments: Any, **options: Any) -> requests.Response:
        message = json.loads(request.body)
        message.pop("allow_mentions", None)
        message["allowed_mentions"] = {"parse": [], "users": self.user_ids}
        # Only a mention in the content notifies. Beside an embed, Apprise puts its own pings there.
        text = [] if "embeds" in message else [message["content"]]
        message["content"] = " ".join([f"<@{each}>" for each in self.user_ids] + text)
        with_mention = request.copy()  # A redirect sends the original through here again.
        with_mention.prepare_body(data=None, files=None, json=message)
        return super().send(with_mention, *arguments, **options)


def send(
    address: str, title: str, body: str, discord_id: str | None, seconds_to_answer: float
) -> Outcome:
    try:
        service = service_for(address)
    except AddressError as error:
        return Outcome(str(error))
    service.socket_connect_timeout = service.socket_read_timeout = seconds_to_answer
    # An address could otherwise ask Apprise to send again, or to call a failure a success.
    service.retry, service.optional = 0, False
    adapter = RecordingAdapter()
    if is_discord(service):
        adapter, service.ping = DiscordAdapter(discord_id), []
    # Apprise's services make their own sessions, and this process serves nothing else.
    requests.Session.get_adapter = lambda *_, **__: adapter  # type: ignore[method-assign]

    started = time.monotonic()
    with Apprise(service).notify(body, title, body_format=NotifyFormat.TEXT) as result:
        if result:
            least = DISCORD_PAUSE_SECONDS if is_discord(service) else 0
            return Outcome(pause_seconds=max(least, pause_asked_by(adapter.last)))
    match adapter.last:
        case requests.Response(status_code=status) as response if status >= 300:
            return outcome_of_refusal(response)
        case requests.ConnectionError(args=[ProtocolError(), *_]):
            error_text = "The channel hung up without an answer. The message may have arrived."
            return Outcome(error_text, may_have_arrived=True)
        case requests.ConnectionError():
            return Outcome("The channel could not be reached.")
    if time.monotonic() - started >= seconds_to_answer:
        return unanswered(seconds_to_answer)
    return Outcome("The channel could not be reached, or refused the message.")


def outcome_of_refusal(response: requests.Response) -> Outcome:
    """Return what an answer with a status of 300 or more means for the message."""
    status = response.status_code
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        pause = max(pause_asked_by(response) or USUAL_PAUSE_SECONDS, 1)
        error = f"The channel asked for a pause of {pause:,.0f} s (HTTP status {status})."
        return Outcome(error, is_rate_limited=True, pause_seconds=pause)
    if status in LOSSY_REDIRECTS:
        error = f"The channel redirects (HTTP status {status}). It needs its final address."
        # Some services take a message and then redirect to a page about it.
        return Outcome(error, may_have_arrived=status != HTTPStatus.MOVED_PERMANENTLY)
    return Outcome(f"The channel answered with HTTP status {status}.")


def main() -> None:
    # Ctrl-C and some service managers signal every process. The parent decides when this one ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    print(json.dumps(send(**json.load(sys.stdin))._asdict()))


if __name__ == "__main__":
    main()
