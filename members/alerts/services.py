"""Reading a channel's address into the Apprise service that sends to it."""

import re
from typing import TypeGuard
from urllib.parse import parse_qs

from apprise import Apprise, AppriseAsset, NotifyBase
from apprise.plugins import url_to_dict
from apprise.plugins.discord import NotifyDiscord

# Without a version, Discord may give its waits in milliseconds. With this one they are seconds.
DISCORD_WEBHOOKS = "https://discord.com/api/v10/webhooks"
PASTED_DISCORD_WEBHOOK = re.compile(
    r"^https?://(?:(?:ptb|canary|www)\.)?discord(?:app)?\.com/api(?:/v\d+)?/webhooks/", re.I
)
SECOND_ADDRESS = re.compile(r"[\s,]\w+://")
# These print, show a window, run a program or write a log on the machine that sends.
LOCAL_SCHEMES = {
    *("blink1", "cups", "cupss", "dbus", "gio", "glib", "gnome", "kde", "macosx", "qt"),
    *("swiftdialog", "syslog", "windows"),
}


class AddressError(Exception):
    """An address cannot be used. The message says why, and never repeats the address."""


def service_for(address: str) -> NotifyBase:
    """Return the service that the address names, unable to read a file or to download one."""
    if SECOND_ADDRESS.search(address):  # Apprise would read it as part of the first.
        raise AddressError("A channel has one address. Add another channel for the second.")
    address = PASTED_DISCORD_WEBHOOK.sub("discord://", address)
    arguments = url_to_dict(address)  # type: ignore[no-untyped-call]
    if arguments and arguments["schema"] in LOCAL_SCHEMES:
        raise AddressError("This address acts on the server itself, so it cannot be a channel.")
    service = Apprise.instantiate(address, asset=AppriseAsset(allow_path="", allow_url=""))
    if service is None:
        raise AddressError(
            "Apprise cannot read this address. Check its form, and that it names no file or URL "
            "to load, as template= does."
        )
    if is_discord(service):
        service.notify_url = DISCORD_WEBHOOKS
        # Discord calls it thread_id, and Apprise reads only thread.
        for thread in parse_qs(address.partition("?")[2]).get("thread_id", []):
            service.thread_id = thread
    return service


def is_discord(service: NotifyBase) -> TypeGuard[NotifyDiscord]:
    return type(service) is NotifyDiscord  # Its subclasses are other services.
