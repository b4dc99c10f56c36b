"""A channel on loopback, which keeps what it is sent."""

import json
import threading
from contextlib import suppress

from devkit.loopback import LoopbackServer, QuietHandler

SECRET = "hunter2hook"


class Handler(QuietHandler):
    def do_POST(self):
        server = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, headers = server.answers.pop(0) if server.answers else (server.status, {})
        server.paths.append(self.path)
        if status in (200, None):
            server.messages.append(message)
        server.was_called.set()
        with suppress(OSError):
            while server.drips and not server.closing.wait(0.2):
                self.wfile.write(b"H")
            server.closing.wait(server.delay)
            if status:
                self.answer(status, headers)

    def do_GET(self):
        self.server.paths.append(self.path)
        self.answer(200, {})

    def answer(self, status, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": "0"}).items():
            self.send_header(name, value)
        self.end_headers()


class Receiver(LoopbackServer):
    """This server accepts messages at once, until a test sets one of these.

    `status` is that of every answer, where None hangs up. `answers` lists the status and headers of
    the next few. `delay` is the seconds before an answer, and `drips` makes it last for ever.
    """

    def __init__(self):
        super().__init__(Handler)
        self.messages, self.paths = [], []
        self.status, self.answers, self.delay, self.drips = 200, [], 0, False
        self.was_called = threading.Event()
        self.address = f"json://127.0.0.1:{self.server_port}/{SECRET}"
