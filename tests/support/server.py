"""`serve`, as users run it."""

import re
from contextlib import contextmanager
from types import SimpleNamespace

import requests

from tests.support.processes import finish, start

QUICK_PASSWORDS = {"DJANGO_SETTINGS_MODULE": "tests.support.server_settings"}


def serving(*arguments, **overrides):
    """Serve on a free port. Yield its process, url and password; `log` is set at the end."""
    return running(start("serve", "--port", 0, *arguments, **QUICK_PASSWORDS | overrides))


def serving_with(constant, value):
    """Serve from one process, with a constant such as "station.limits.BLOCK_SIZE" changed."""
    code = f"""
from unittest.mock import patch
from django.core.management import call_command
with patch({constant!r}, {value!r}):
    call_command("serve", port=0, no_worker=True)
"""
    return running(start("shell", "-c", code, STATION_WEB_PROCESSES=1, **QUICK_PASSWORDS))


@contextmanager
def running(process):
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
