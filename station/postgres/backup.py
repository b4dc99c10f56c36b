"""Backing up and restoring Station's database, with pg_dump and pg_restore."""

import os
import subprocess
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from psycopg.conninfo import make_conninfo

from etl.models import Run
from etl.sync.lock import migration_lock
from station.postgres.binaries import find_binaries

SIGNATURE = b"PGDMP"  # How a file in pg_dump's custom format starts.


class BackupError(Exception):
    """A backup or a restore was refused or failed, and changed nothing."""


def back_up(path: Path) -> None:
    """Write the database to `path`, which changes only once the new backup has been read back."""
    path = path.resolve()
    if path.exists() and not (path.is_file() and first_bytes(path) in (SIGNATURE, b"")):
        raise BackupError(f"{path} is not a backup, so it was left alone. Name another file.")
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
        draft = Path(file.name)  # Only its owner can read it.
    try:
        run_tool("pg_dump", "--format=custom", f"--file={draft}", *connection_options())
        run_tool("pg_restore", f"--file={os.devnull}", str(draft))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def restore(path: Path) -> None:
    """Fill an empty database from the backup at `path`, wholly or not at all."""
    path = path.resolve()
    if first_bytes(path) != SIGNATURE:
        raise BackupError(f"{path} is not a backup that `db backup` wrote.")
    with migration_lock():  # Makes a `serve` that starts meanwhile wait.
        if has_tables():
            raise BackupError(
                "The database already has Station's tables, and a restore never overwrites them. "
                "Set STATION_DATA_DIR to a new folder, or DATABASE_URL to a new, empty database."
            )
        # Owners, grants and tablespaces are the old server's, and this one may lack them.
        options = ["--single-transaction", "--no-owner", "--no-privileges", "--no-tablespaces"]
        run_tool("pg_restore", *options, *connection_options(), str(path))
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # A backup holds no statistics, and queries are slow without.


def has_tables() -> bool:
    return Run._meta.db_table in connection.introspection.table_names()


def has_data() -> bool:
    """Return whether the database has been used: any command may have made its tables."""
    return has_tables() and (User.objects.exists() or Run.objects.exists())


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(len(SIGNATURE))


def connection_options() -> list[str]:
    """Return the options that name the database. They omit the password, as `ps` shows them."""
    given = connection.settings_dict
    parts = {"dbname": "NAME", "user": "USER", "host": "HOST", "port": "PORT"}
    address = {part: given[key] for part, key in parts.items() if given[key]} | given["OPTIONS"]
    return ["--no-password", f"--dbname={make_conninfo(**address)}"]


def run_tool(program: str, *arguments: str) -> None:
    """Run a program of the server's own version, since another's output may not suit it."""
    connection.ensure_connection()
    version = connection.connection.info.server_version // 10_000
    folder = find_binaries(settings.STATION_DATA_DIR, version, program)
    password = connection.settings_dict["PASSWORD"]
    done = subprocess.run(
        [folder / program, *arguments],
        env=os.environ | ({"PGPASSWORD": password} if password else {}),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise BackupError(done.stderr.strip() or f"{program} was stopped.")
