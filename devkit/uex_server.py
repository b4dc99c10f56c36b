"""A stand-in for UEX on loopback: real HTTP, with UEX's envelope and parameters."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from devkit.loopback import LoopbackServer, QuietHandler


def envelope(data, status="ok", message=""):
    return {"status": status, "http_code": 200, "data": data, "message": message}


@dataclass
class Answer:
    """An answer is one scripted reply.

    `body` is bytes, a document, or chunks to send `pause` apart. With no `code`, the chunks are all
    that is sent: they stand for the status and headers too.
    """

    body: object = b""
    code: int | None = 200
    headers: dict = field(default_factory=dict)
    pause: float = 0


@dataclass
class Call:
    endpoint: str
    query: dict
    headers: dict
    at: float


class Handler(QuietHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        query = {k: v if k == "game_version" else int(v) for k, v in parse_qsl(url.query)}
        call = Call(url.path.strip("/"), query, dict(self.headers), time.monotonic())
        self.server.calls.append(call)
        self.server.peers.add(self.client_address)
        time.sleep(self.server.latency)
        with suppress(ConnectionError):
            self.send(self.server.answer(call))

    def send(self, answer):
        if answer is None:
            self.close_connection = True
            return
        body = answer.body
        chunks = body if isinstance(body, tuple) else [body]
        chunks = [c if isinstance(c, bytes) else json.dumps(c).encode() for c in chunks]
        if answer.code:
            self.send_response(answer.code)
            headers = {"Content-Length": sum(map(len, chunks))} | answer.headers
            for name, value in headers.items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
        for chunk in chunks:
            time.sleep(answer.pause)
            self.wfile.write(chunk)
        self.close_connection = "Content-Length" in answer.headers


class UexServer(LoopbackServer):
    """The stand-in gives UEX's replies from `world`, which holds the records by endpoint.

    `faults` maps an endpoint to a function that gives the Answer to a call, or None to hang up.
    """

    def __init__(self, world=None, latency=0):
        super().__init__(Handler)
        self.world, self.latency = world or {}, latency
        self.faults, self.calls, self.peers = {}, [], set()

    def answer(self, call):
        return self.faults.get(call.endpoint, self.usual_answer)(call)

    def usual_answer(self, call):
        data = self.world.get(call.endpoint, [])
        if call.endpoint in ("items", "orbits_distances") and not call.query:
            return Answer(envelope([], "missing_parameter"), 400)
        if call.endpoint == "commodities_prices_history":
            for key in ("id_terminal", "id_commodity"):
                if key not in call.query:
                    return Answer(envelope([], f"missing_{key}"), 400)
        if call.query:
            data = [r for r in data if all(r.get(k) == v for k, v in call.query.items())] or None
        return Answer(envelope(data))

    def fail(self, endpoint, *answers):
        """Give these answers first, then the usual one."""
        script = list(answers)
        self.faults[endpoint] = lambda call: script.pop(0) if script else self.usual_answer(call)

    def always(self, endpoint, answer):
        self.faults[endpoint] = lambda call: answer

    def calls_to(self, endpoint):
        return [call for call in self.calls if call.endpoint == endpoint]
