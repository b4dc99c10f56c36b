"""Running Station as users do: in a process of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote

import psutil
from django.db import connection

ROOT = Path(__file__).parents[2]
MANAGE = [sys.executable, str(ROOT / "manage.py")]


def environment(**overrides):
    """This test run's environment, less whatever names the user's settings or database."""
    own = {"DJANGO_SETTINGS_MODULE": "station.settings", "STATION_ENV_FILE": os.devnull}
    return os.environ | own | {"DATABASE_URL": ""} | {k: str(v) for k, v in overrides.items()}


def url_of_test_database(**changes):
    given = connection.settings_dict | changes
    parts = {key: quote(str(value), safe="") for key, value in given.items()}
    port = f":{parts['PORT']}" if parts["PORT"] else ""
    return "postgresql://{USER}:{PASSWORD}@{HOST}{port}/{NAME}".format(port=port, **parts)


def start(*arguments, **overrides):
    """Start a command on the test database, unless `DATABASE_URL` says otherwise."""
    return subprocess.Popen(
        [*MANAGE, *map(str, arguments)],
        env=environment(**{"DATABASE_URL": url_of_test_database()} | overrides),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    out, err = process.communicate(timeout=120)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def manage(*arguments, **overrides):
    return finish(start(*arguments, **overrides))


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


def family_of(process):
    return psutil.Process(process.pid).children(recursive=True)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
