"""`serve`, as users run it."""

import re
from contextlib import contextmanager
from types import SimpleNamespace

import requests

from tests.support.processes import finish, start


@contextmanager
def serving(*arguments, command=("serve", "--port", 0), **overrides):
    """Serve on a free port. Yield its process, url and password; `log` is set at the end."""
    process = start(*command, *arguments, **overrides)
    server = SimpleNamespace(process=process)
    try:
        said = ""
        while "Station is at" not in said:
            line = process.stdout.readline()
            assert line, process.stderr.read()
            said += line
        password = re.search(r"with password (\S+)", said)
        server.url, server.password = re.search(r"http://\S+", said)[0], password and password[1]
        yield server
    finally:
        process.terminate()
        server.log = finish(process).stderr


def answers(url):
    """Return whether the address gives a 200, for a server that may be starting again."""
    try:
        return requests.get(url).ok
    except requests.ConnectionError:
        return False
