"""A channel on loopback, which keeps what it is sent."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "hunter2hook"


class Handler(BaseHTTPRequestHandler):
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

    def log_message(self, *arguments):
        pass


@contextmanager
def receiving():
    """Yield a server that accepts messages at once, until a test sets one of these.

    `status` is that of every answer, where None hangs up. `answers` lists the status and headers of
    the next few. `delay` is the seconds before an answer, and `drips` makes it last for ever.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.messages, server.paths = [], []
        server.status, server.answers, server.delay, server.drips = 200, [], 0, False
        server.was_called, server.closing = threading.Event(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.address = f"json://127.0.0.1:{server.server_port}/{SECRET}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
