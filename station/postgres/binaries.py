"""Finding PostgreSQL's programs: installed ones, else conda-forge's build, fetched once."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

OLDEST_VERSION = 14  # That Django 5.2 supports.
FETCHED_VERSION = 17
CHANNEL = "conda-forge"
RATTLER = "py-rattler==0.30.0"
INSTALL_PATTERNS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


def find_binaries(data_dir: Path, version: int | None, program: str = "postgres") -> Path:
    """Return the folder that has `program` of this major version, or of the newest for None."""
    installed = {major_version(folder / program): folder for folder in installed_folders(program)}
    usable = [major for major in installed if major >= OLDEST_VERSION and version in (None, major)]
    if usable:
        return installed[max(usable)]

    # Root's server runs as another user, who must be able to reach the programs.
    home = platformdirs.site_cache_path("station") if os.geteuid() == 0 else data_dir
    prefix = home / f"postgresql-{version or FETCHED_VERSION}"
    try:
        fetch_once(prefix, version or FETCHED_VERSION)
    except (OSError, subprocess.CalledProcessError) as error:
        reason = (getattr(error, "stderr", "") or str(error)).strip().splitlines()[-1]
        apt, brew = (f"-{version}", f"@{version}") if version else ("", f"@{FETCHED_VERSION}")
        missing = f"PostgreSQL {version}" if version else "PostgreSQL"
        instead = ", or set DATABASE_URL" if program == "postgres" else ""
        raise ImproperlyConfigured(
            f"{missing} is not installed, and fetching it from conda-forge failed: {reason}\n"
            f"Install it with `sudo apt install postgresql{apt}` or "
            f"`brew install postgresql{brew}`{instead}."
        ) from None
    return prefix / "bin"


def installed_folders(program: str) -> Iterator[Path]:
    for pattern in INSTALL_PATTERNS:
        yield from (found.parent for found in Path("/").glob(f"{pattern}/{program}"))
    # Debian's pg_dump on the path is a link to a wrapper with another name.
    if (on_path := shutil.which(program)) and Path(on_path).resolve().name == program:
        yield Path(on_path).resolve().parent


def major_version(program: Path) -> int:
    said = subprocess.run([program, "--version"], capture_output=True, text=True)
    return int(found[0]) if (found := re.search(r"\d+", said.stdout)) else 0


def fetch_once(prefix: Path, version: int) -> None:
    finished = prefix / ".complete"
    if finished.exists():
        return
    print(f"Fetching PostgreSQL {version} from conda-forge, once ...", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        pip = ["-m", "pip", "install", "--quiet", "--target", scratch, RATTLER]
        fetch = ["-P", Path(__file__).with_name("conda.py"), CHANNEL, str(version), prefix, scratch]
        for arguments in (pip, fetch):
            subprocess.run(
                [sys.executable, *map(str, arguments)],
                env=os.environ | {"PYTHONPATH": scratch, "RATTLER_CACHE_DIR": scratch},
                umask=0o022,
                capture_output=True,
                text=True,
                check=True,
            )
    finished.touch()
