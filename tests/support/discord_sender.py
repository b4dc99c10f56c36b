"""The program that sends alerts, with a stand-in's address in place of Discord's."""

import sys

from members.alerts import send, services


def keep_to_loopback(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        raise SystemExit("A test may send only to loopback.")


if __name__ == "__main__":
    sys.addaudithook(keep_to_loopback)
    services.DISCORD_WEBHOOKS = services.DISCORD_WEBHOOKS.replace(
        "https://discord.com", sys.argv[1]
    )
    send.main()
