"""What `serve` starts: the web server, the worker, and the first account."""

import logging
import os
import secrets
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import waitress
from django.conf import settings
from django.contrib.auth.models import User
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from etl.sync.lock import migration_lock

ADMINISTRATOR = "admin"
LARGEST_REQUEST = 5 * 2**20
SECONDS_TO_FINISH = 5  # For a sync under way. Service managers allow 10 or more.


def listen(host: str, port: int) -> socket.socket:
    host = host.strip().strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family)


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def web_server(listener: socket.socket) -> Any:
    application = get_wsgi_application()
    reverse("admin:index")  # Loads every page's code now, and not during the first request.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns of any request waiting.
    return waitress.create_server(
        application,
        sockets=[listener],
        threads=8,
        max_request_body_size=LARGEST_REQUEST,
        # Behind a TLS proxy, Django must see X-Forwarded-Proto.
        clear_untrusted_proxy_headers=not settings.SECURE_PROXY_SSL_HEADER,
    )


def create_first_administrator() -> str | None:
    """The new account's password, or None if there are accounts already."""
    with migration_lock():
        if User.objects.exists():
            return None
        password = secrets.token_urlsafe(15)
        User.objects.create_superuser(ADMINISTRATOR, password=password)
    return password


def exit_on_signals() -> None:
    """Leave as on Ctrl-C, so that the worker stops too. Under nohup, a hang-up stays ignored."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: sys.exit())


@contextmanager
def worker() -> Iterator[None]:
    """In a process group of its own, so that all of its processes can be ended together."""
    beside_this_package = str(Path(__file__).parents[1])
    start = (
        f"import sys; sys.path[0] = {beside_this_package!r}; from station.cli import main; main()"
    )
    process = subprocess.Popen([sys.executable, "-c", start, "qcluster"], start_new_session=True)
    try:
        yield
    finally:
        try:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS_TO_FINISH)
        finally:  # A second Ctrl-C comes here. A step that is cut off rolls back.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
