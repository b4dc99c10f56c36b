"""Reading settings from the environment and `.env`, with errors that name the setting."""

import getpass
import os
import re
import secrets
import tempfile
from pathlib import Path
from typing import Any

import psycopg
from django.core.exceptions import ImproperlyConfigured
from dotenv.parser import Binding, parse_stream
from psycopg.conninfo import conninfo_to_dict

CURLY_QUOTES = "\u2018\u2019\u201c\u201d\u201e"
SWITCHES = {"1": True, "true": True, "yes": True, "on": True}
SWITCHES |= {"0": False, "false": False, "no": False, "off": False}


def load_env_file(path: Path) -> None:
    """Add the file's values to the environment, where the environment has none."""
    if not path.is_file():
        return
    try:
        with path.open(encoding="utf-8-sig") as stream:
            bindings = list(parse_stream(stream))
    except UnicodeDecodeError:
        raise ImproperlyConfigured(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    for binding in bindings:
        if fault := fault_in(binding):
            source = binding.original.string  # It starts with any blank lines before it.
            line = binding.original.line + source.removesuffix(source.lstrip()).count("\n")
            raise ImproperlyConfigured(f"Line {line} of {path} {fault}.")
    latest = {binding.key: binding.value for binding in bindings}
    for name, value in latest.items():
        if name and value:
            os.environ.setdefault(name, value)


def fault_in(binding: Binding) -> str | None:
    name, value = binding.key, binding.value
    if binding.error or (name and (not name.isidentifier() or value is None or "\0" in value)):
        return "is not NAME=value in UTF-8"
    if value and value[0] in CURLY_QUOTES:
        return "has curly quotes; use straight ones"
    return None


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str, default: str = "") -> list[str]:
    return text(name, default).replace(",", " ").split()


def switch(name: str) -> bool:
    value = text(name, "false")
    if value.lower() not in SWITCHES:
        raise ImproperlyConfigured(f"{name} must be true or false, not {value!r}.")
    return SWITCHES[value.lower()]


def count(name: str, default: int, *, most: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or not 1 <= int(value) <= most:
        raise ImproperlyConfigured(f"{name} must be a whole number, 1 to {most}, not {value!r}.")
    return int(value)


def database(name: str) -> dict[str, Any]:
    """The URL as PostgreSQL's own library reads it. No error shows it: it holds a password."""
    url = text(name)
    problem = f"{name} must look like postgresql://user:password@host:5432/database."
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured(problem)
    try:
        parts = {key: str(value) for key, value in conninfo_to_dict(url).items()}
    except (psycopg.ProgrammingError, UnicodeError) as error:
        if unknown := re.search(r'invalid URI query parameter: "(\w+)"', str(error)):
            problem = f"{name} has a parameter that PostgreSQL does not know: {unknown[1]}."
        raise ImproperlyConfigured(problem) from None
    if not re.fullmatch(r"[\d,]*", parts.get("port", "")):
        raise ImproperlyConfigured(problem)
    if "service" not in parts:  # Django wants a name, where PostgreSQL has these defaults.
        user = parts.get("user") or text("PGUSER")
        parts.setdefault("dbname", text("PGDATABASE") or user or getpass.getuser())
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": parts.pop("dbname", ""),
        "USER": parts.pop("user", ""),
        "PASSWORD": parts.pop("password", ""),
        "HOST": parts.pop("host", ""),
        "PORT": parts.pop("port", ""),
        "OPTIONS": {"connect_timeout": text("PGCONNECT_TIMEOUT", "10")} | parts,
    }


def stored_secret(path: Path) -> str:
    """The secret in `path`, made on first use. Processes that race get the same one."""
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.link(draft.name, path)
    except FileExistsError:
        pass
    except OSError as error:
        raise ImproperlyConfigured(f"STATION_DATA_DIR cannot be written: {error}") from None
    try:
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"STATION_DATA_DIR cannot be read: {error}") from None
