"""Creating, starting and stopping the private cluster."""

import fcntl
import os
import pwd
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from psycopg import pq

from station.postgres.address import NAME, PORT, private_url, server_dir
from station.postgres.binaries import find_binaries

SECONDS_TO_START = 120
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
# With no TCP port and the socket in a 0700 folder, only the owner can connect.
CONFIGURATION = f"""
listen_addresses = ''
port = {PORT}
unix_socket_directories = '..'
unix_socket_permissions = 0700
timezone = 'UTC'
jit = off
log_checkpoints = off
"""


class Cluster:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self.home = server_dir(data_dir)
        self.files = self.home / "cluster"
        self.log = self.home / "server.log"

    def is_running(self) -> bool:
        return bool(pq.PGconn.ping(private_url(self.data_dir).encode()) == pq.Ping.OK)

    def start(self) -> None:
        with self._exclusively() as home:
            deadline = time.monotonic() + SECONDS_TO_START
            while not self.is_running():
                if self._take_server_lock(home):
                    self._launch(home)
                    return
                if time.monotonic() > deadline:
                    raise ImproperlyConfigured(f"PostgreSQL does not answer. See {self.log}.")
                time.sleep(0.05)

    def stop(self) -> bool:
        """Stop the server, and say whether there was one."""
        if not self.files.exists():
            return False
        with self._exclusively() as home:
            if self._take_server_lock(home):
                return False
            self._run(
                home, "pg_ctl", "stop", "--mode=fast", "-D", self._server_path(home, "cluster")
            )
            return True

    @contextmanager
    def _exclusively(self) -> Iterator[int]:
        """Wait for other commands to finish with the cluster, and yield its home's descriptor."""
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (self.data_dir / "postgres.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.home.mkdir(mode=0o700, exist_ok=True)
            if os.geteuid() == 0 and self.home.stat().st_uid == 0:
                account = service_account()
                os.chown(self.home, account.pw_uid, account.pw_gid)
            home = os.open(self.home, os.O_RDONLY)
            try:
                yield home
            finally:
                os.close(home)

    def _take_server_lock(self, home: int) -> bool:
        """Take the server's lock, and return whether it was free, which shows that none is running.

        A server inherits this lock, which ends with its process. A pid file could name a stranger.
        """
        try:
            fcntl.flock(home, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _launch(self, home: int) -> None:
        if not self.files.exists():
            self._create(home)
        (self.files / "postmaster.pid").unlink(missing_ok=True)
        (self.home / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)
        files, log = self._server_path(home, "cluster"), self._server_path(home, self.log.name)
        self._run(home, "pg_ctl", "start", f"--timeout={SECONDS_TO_START}", "-D", files, "-l", log)

    def _create(self, home: int) -> None:
        draft, server_path = self.home / "draft", self._server_path(home, "draft")
        shutil.rmtree(draft, ignore_errors=True)
        options = [f"--username={NAME}", "--auth=trust", "--encoding=UTF8", f"--locale={LOCALE}"]
        self._run(home, "initdb", *options, "-D", server_path)
        with (draft / "postgresql.conf").open("a") as configuration:
            configuration.write(CONFIGURATION)
        create = f"CREATE DATABASE {NAME}"
        self._run(home, "postgres", "--single", "-D", server_path, "postgres", sql=create)
        draft.rename(self.files)

    def _server_path(self, home: int, name: str) -> str:
        """Return the path by which the server reaches a file in its home.

        Root's server runs as another user. It goes through the descriptor, so that the folders
        above its home can stay closed.
        """
        by_descriptor = os.geteuid() == 0 and sys.platform == "linux"
        return f"/proc/self/fd/{home}/{name}" if by_descriptor else str(self.home / name)

    @cached_property
    def _binaries(self) -> Path:
        version = int((self.files / "PG_VERSION").read_text()) if self.files.exists() else None
        return find_binaries(self.data_dir, version)

    def _run(self, home: int, program: str, *arguments: str, sql: str = "") -> None:
        owner = self.home.stat()
        account: dict[str, Any] = {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
        done = subprocess.run(
            [self._binaries / program, *arguments],
            input=sql,
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": LOCALE},  # The server has no use for our secrets.
            pass_fds=[home],
            start_new_session=True,
            capture_output=True,
            text=True,
            **(account if os.geteuid() == 0 else {}),
        )
        if done.returncode:
            raise ImproperlyConfigured(f"{program} failed: {done.stderr.strip()}\nSee {self.log}.")


def service_account() -> pwd.struct_passwd:
    """Return the account that runs the server for root, since PostgreSQL refuses to run as root."""
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")
