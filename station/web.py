"""The web server that `serve` runs: gunicorn, with a `Front` in each of its processes."""

import gc
import os
import resource
import signal
import socket
from typing import Any

from django.conf import settings
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from station.front import Front
from station.supervisor import SECONDS_TO_FINISH, Service

OPEN_FILES = 10_000


def listen(host: str, port: int) -> socket.socket:
    host = host.strip().strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)  # Drops clients that vanished.
    return listener


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


class WebServer(Service):
    name = "web server"

    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        reverse("admin:index")  # Loads every page's code now, once for all processes.

    def run(self) -> None:
        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if allowed < OPEN_FILES:  # Each connection is one, and the usual limit is 1,024.
            wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
        gc.freeze()  # Spares each collection the loaded code, and keeps its memory shared.
        Gunicorn(self.listener).run()

    def finish(self) -> None:
        os.kill(os.getpid(), signal.SIGTERM)


class Gunicorn(BaseApplication):
    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.listener.detach()}",
            "workers": settings.STATION_WEB_PROCESSES,
            "worker_class": "uvicorn_worker.UvicornWorker",
            "graceful_timeout": SECONDS_TO_FINISH,
            "keepalive": 120,  # Longer than proxies keep a connection, so they never lose a race.
            "forwarded_allow_ips": "",  # Django decides, by STATION_HTTPS.
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return Front()  # In each web process, before it has any thread.
