"""Where the private cluster listens."""

import hashlib
import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from django.core.exceptions import ImproperlyConfigured

ENGINE = "station.postgres"
NAME = "station"  # Of the database and of its owner.
PORT = 5432  # Only names the socket: the server has no TCP port.
LONGEST_SOCKET_PATH = 103  # On macOS; Linux takes 107 bytes.


def server_dir(data_dir: Path) -> Path:
    return data_dir / "postgres"


def socket_dir(data_dir: Path) -> Path:
    """Return the server's folder, or a link to it where libpq could not use the path itself."""
    target = server_dir(data_dir)
    socket = os.fsencode(target / f".s.PGSQL.{PORT}")
    if len(socket) <= LONGEST_SOCKET_PATH and b"," not in socket:
        return target
    links = Path(f"/tmp/station-{os.geteuid()}")
    links.mkdir(mode=0o700, exist_ok=True)
    found = links.lstat()
    if (found.st_uid, found.st_mode) != (os.geteuid(), stat.S_IFDIR | 0o700):
        raise ImproperlyConfigured(f"{links} is not private. Use a shorter STATION_DATA_DIR.")
    link = links / hashlib.sha256(socket).hexdigest()[:16]
    with suppress(FileExistsError):
        link.symlink_to(target)
    return link


def private_database(data_dir: Path) -> dict[str, Any]:
    host = str(socket_dir(data_dir))
    return {"ENGINE": ENGINE, "NAME": NAME, "USER": NAME, "HOST": host, "PORT": PORT}


def private_url(data_dir: Path) -> str:
    return f"postgresql://{NAME}@{quote(str(socket_dir(data_dir)), safe='')}:{PORT}/{NAME}"
