"""Send one message through Apprise, as a program: it reads JSON, and prints why it failed.

A process of its own can be killed when a channel drips its reply for ever, as a thread cannot.
"""

import json
import re
import sys

from apprise import Apprise, NotifyFormat


def send(address: str, title: str, body: str) -> str:
    """Apprise's own words can hold the address, so only a status is taken from them."""
    service = Apprise.instantiate(address)
    if service is None:
        return "Apprise cannot read the channel's address."
    with Apprise(service).notify(body, title, body_format=NotifyFormat.TEXT) as result:
        if result:
            return ""
        status = re.search(r"error=(\d{3})\b", " ".join(entry.message for entry in result.logs()))
    if status:
        return f"The channel answered with HTTP status {status[1]}."
    return "The channel could not be reached, or refused the message."


if __name__ == "__main__":
    print(send(**json.load(sys.stdin)))
