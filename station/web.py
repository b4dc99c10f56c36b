"""The web server that `serve` runs, which is granian."""

import ctypes
import gc
import os
import platform
import resource
import signal
import socket
import time
from contextlib import suppress
from importlib import import_module
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.urls import reverse
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server.mp import MPServer, WorkerProcess

from station import limits, warming
from station.supervisor import TICK, Service
from toolkit import costly

OPEN_FILES = 10_000
LARGEST_HEADERS = 64 * 1024
IDLE_SECONDS = 120  # No less than proxies keep a connection, so that they are the ones to close it.
SECONDS_TO_START = 30
M_ARENA_MAX = -8  # From glibc's malloc.h.


def reserve_port(host: str, port: int) -> socket.socket:
    """Return a socket that holds the port. granian itself would share a port that is in use."""
    host = host.strip().strip("[]")
    return socket.create_server(
        (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
    )


class WebServer(Service):
    name = "web server"

    def __init__(self, reserved: socket.socket) -> None:
        self.reserved = reserved
        self.host, self.port, *_ = reserved.getsockname()
        self.local_host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        # Loading every page's code and the solver's now lets all processes share one copy.
        reverse("admin:index")
        import_module("planner.solver.sessions.search")

    @property
    def url(self) -> str:
        host = f"[{self.local_host}]" if ":" in self.local_host else self.local_host
        return f"http://{host}:{self.port}/"

    def start(self) -> None:
        """Start the server, and wait until it takes connections."""
        self.reserved.close()
        super().start()
        while self.leader.is_alive() and time.monotonic() < self.started_at + SECONDS_TO_START:
            with suppress(OSError), socket.create_connection((self.local_host, self.port), 1):
                return
            time.sleep(TICK / 10)

    def run(self) -> None:
        allow_open_files()
        share_one_heap()
        # granian has no option for this. Spawned, each process would load 60 MB of code again.
        WorkerProcess._spawn_method = "fork"
        MPServer(
            "station",
            address=self.host,
            port=self.port,
            interface=Interfaces.WSGI,
            workers=settings.STATION_WEB_PROCESSES,
            blocking_threads=limits.SERVER_THREADS,
            backpressure=limits.SERVER_THREADS,
            http=HTTPModes.http1,
            http1_settings=HTTP1Settings(
                header_read_timeout=IDLE_SECONDS * 1000, max_buffer_size=LARGEST_HEADERS
            ),
            respawn_failed_workers=True,
            respawn_interval=0,
            log_level=LogLevels.error,
            log_dictconfig={"loggers": {}},  # Leaves its messages to Station's own handler.
        ).serve(target_loader=load_application, wrap_loader=False)

    def finish(self) -> None:
        os.kill(os.getpid(), signal.SIGTERM)


def load_application() -> WSGIApplication:
    """Return what a web process serves. This runs in that process, before it has any thread."""
    costly.start_background_process()
    gc.set_threshold(20_000)  # At a command's threshold, old requests would keep tens of megabytes.
    warming.keep_caches_warm()
    return limits.LimitedApplication()


def allow_open_files() -> None:
    """Raise the limit on open files. Each connection is one, and the usual limit is 1,024."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed < OPEN_FILES:
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def share_one_heap() -> None:
    """Stop glibc from giving threads heaps of their own, which each keep their largest reply."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
