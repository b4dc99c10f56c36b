"""A stand-in on loopback for Discord's OAuth 2 service, written from its documentation.

To try it by hand, run `python -m devkit.discord_server REDIRECT_ADDRESS`.
"""

import json
import secrets
import sys
from base64 import b64encode, urlsafe_b64encode
from contextlib import suppress
from hashlib import sha256
from urllib.parse import parse_qsl, urlencode, urlsplit

from devkit.loopback import LoopbackServer, QuietHandler
from devkit.uex_server import Answer

CLIENT_ID, CLIENT_SECRET = "100000000000000001", "invented-client-secret"
TOKEN_PATH, USER_PATH = "/api/v10/oauth2/token", "/api/v10/users/@me"
PAGE = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Stand-in for Discord</title>
<link rel="icon" href="data:,">{}</html>"""
CONSENT = """<form method="post"><h1>Station wants to know who you are</h1>
<label>User id <input name="id" value="900000000000000001"></label>
<label>Username <input name="username" value="wren.flies"></label>
<button name="choice" value="cancel">Cancel</button>
<button name="choice" value="authorize">Authorize</button></form>"""


def page(content, code=200):
    return Answer(PAGE.format(content).encode(), code, {"Content-Type": "text/html"})


class Handler(QuietHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.query, self.form = dict(parse_qsl(url.query)), dict(parse_qsl(body))
        server.calls.append((url.path, self.headers))
        route = {
            ("GET", "/oauth2/authorize"): self.authorize,
            ("POST", "/oauth2/authorize"): self.authorize,
            ("POST", TOKEN_PATH): self.exchange_code,
            ("GET", USER_PATH): self.current_user,
        }.get((self.command, url.path), lambda: Answer({"message": "404: Not Found"}, 404))
        answer = server.faults.get(url.path) or route()
        server.closing.wait(answer.pause)
        content = answer.body if type(answer.body) is bytes else json.dumps(answer.body).encode()
        with suppress(ConnectionError):
            self.send_response(answer.code)
            for name, value in ({"Content-Type": "application/json"} | answer.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    do_POST = do_GET

    def authorize(self):
        """Ask for consent. An unknown client or redirect address is never redirected to."""
        query = self.query
        if query.get("client_id") != CLIENT_ID:
            return page("Unknown Application", 400)
        if query.get("redirect_uri") != self.server.redirect_uri:
            return page("Invalid OAuth2 redirect_uri", 400)
        if query.get("response_type") != "code":
            return self.send_back(error="unsupported_response_type")
        if query.get("scope") != "identify":  # Discord has more scopes, which Station must not ask.
            return self.send_back(error="invalid_scope")
        if self.command == "GET":
            return page(CONSENT)
        if self.form.pop("choice") == "cancel":
            return self.send_back(error="access_denied", error_description="The user said no.")
        code = secrets.token_hex(15)
        self.server.codes[code] = (query, self.form)
        return self.send_back(code=code)

    def send_back(self, **result):
        state = {"state": self.query["state"]} if "state" in self.query else {}
        query = urlencode(result | state | {"iss": self.server.url})
        return Answer(code=302, headers={"Location": f"{self.server.redirect_uri}?{query}"})

    def exchange_code(self):
        form = self.form
        if self.headers.get_content_type() != "application/x-www-form-urlencoded":
            return Answer({"error": "invalid_request"}, 400)
        basic = "Basic " + b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        in_form = (form.get("client_id"), form.get("client_secret")) == (CLIENT_ID, CLIENT_SECRET)
        if not (in_form or self.headers["Authorization"] == basic):
            return Answer({"error": "invalid_client"}, 401)
        if form.get("grant_type") != "authorization_code":
            return Answer({"error": "unsupported_grant_type"}, 400)
        asked, user = self.server.codes.pop(form.get("code"), (None, None))  # A code works once.
        if not asked or form.get("redirect_uri") != asked["redirect_uri"]:
            return Answer({"error": "invalid_grant"}, 400)
        proof = urlsafe_b64encode(sha256(form.get("code_verifier", "").encode()).digest())
        if asked.get("code_challenge") not in (None, proof.decode().rstrip("=")):
            return Answer({"error": "invalid_grant"}, 400)
        token = secrets.token_hex(15)
        self.server.tokens[token] = user
        tokens = {"access_token": token, "refresh_token": secrets.token_hex(15)}
        return Answer(tokens | {"token_type": "Bearer", "expires_in": 604800, "scope": "identify"})

    def current_user(self):
        kind, _, token = self.headers.get("Authorization", "").partition(" ")
        if kind != "Bearer" or token not in self.server.tokens:
            return Answer({"message": "401: Unauthorized", "code": 0}, 401)
        blanks = {"discriminator": "0", "global_name": None, "avatar": None}
        return Answer(self.server.tokens[token] | blanks)


class DiscordServer(LoopbackServer):
    """This server knows one application. `faults` maps a path to an Answer to give instead."""

    def __init__(self, redirect_uri):
        super().__init__(Handler)
        self.redirect_uri = redirect_uri
        self.codes, self.tokens, self.faults, self.calls = {}, {}, {}, []
        self.settings = {
            "STATION_DISCORD_CLIENT_ID": CLIENT_ID,
            "STATION_DISCORD_CLIENT_SECRET": CLIENT_SECRET,
            "STATION_DISCORD_URL": self.url,
        }


if __name__ == "__main__":
    with DiscordServer(sys.argv[1]) as stand_in, suppress(KeyboardInterrupt):
        print(*(f"{name}={value}" for name, value in stand_in.settings.items()), flush=True)
        stand_in.closing.wait()
