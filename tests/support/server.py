"""`serve`, as users run it."""

import re
from contextlib import contextmanager
from types import SimpleNamespace

from tests.support.processes import finish, start


@contextmanager
def serving(*arguments, **overrides):
    """On a free port. It gives the process, its address, and the password that it printed."""
    process = start("serve", "--port", 0, *arguments, **overrides)
    try:
        said = ""
        while "Station is at" not in said:
            line = process.stdout.readline()
            assert line, process.stderr.read()
            said += line
        password = re.search(r"with password (\S+)", said)
        url = re.search(r"http://\S+", said)[0]
        yield SimpleNamespace(process=process, url=url, password=password and password[1])
    finally:
        process.terminate()
        finish(process)
