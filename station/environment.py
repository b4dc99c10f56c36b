"""Reading settings from the environment and `.env`, with errors that name the setting."""

import getpass
import os
import re
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import environ
import psycopg
from django.core.exceptions import ImproperlyConfigured
from dotenv.parser import Binding, parse_stream
from psycopg.conninfo import conninfo_to_dict

CURLY_QUOTES = "\u2018\u2019\u201c\u201d\u201e"
SWITCH_WORDS = ("true", "yes", "on", "1", "false", "no", "off", "0")


class Env(environ.Env):  # type: ignore[misc]
    """Unlike django-environ's own, this reader refuses a bad value and takes a blank as unset."""

    def __init__(self) -> None:
        super().__init__()
        self.escape_proxy = True  # Or a secret that starts with `$` would name another variable.
        self.ENVIRON = {
            name: value.strip().replace("$", r"\$")
            for name, value in os.environ.items()
            if value.strip()
        }

    def get_value(self, var: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().get_value(var, *args, **kwargs)
        except ValueError as wanted:
            given = os.environ[var].strip()
            raise ImproperlyConfigured(f"{var} must be {wanted}, not {given!r}.") from None

    @classmethod
    def parse_value(cls, value: str, cast: Any) -> Any:
        if cast is bool and value.lower() not in SWITCH_WORDS:
            raise ValueError("true or false")
        if cast is list:
            value = ",".join(value.split())  # Spaces separate items too.
        return super().parse_value(value, cast)


def one_to(most: int) -> Callable[[str], int]:
    """Return a cast to a whole number from 1 to `most`."""

    def cast(value: str) -> int:
        if not value.isdecimal() or not 1 <= int(value) <= most:
            raise ValueError(f"a whole number, 1 to {most}")
        return int(value)

    return cast


def load_env_file(path: Path) -> None:
    """Add the file's values to the environment, where the environment has none.

    python-dotenv parses it. django-environ's `read_env` would skip a line with a stray space, log
    that line with its secret, and either cut a password at a `#` or keep a comment in the value.
    """
    if not path.is_file():
        return
    try:
        with path.open(encoding="utf-8-sig") as stream:
            bindings = list(parse_stream(stream))
    except UnicodeDecodeError:
        raise ImproperlyConfigured(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise ImproperlyConfigured(f"{path} cannot be read: {error.strerror}.") from None
    for binding in bindings:
        if fault := fault_in(binding):
            source = binding.original.string  # It starts with any blank lines before it.
            line = binding.original.line + source.removesuffix(source.lstrip()).count("\n")
            raise ImproperlyConfigured(f"Line {line} of {path} {fault}.")
    latest = {binding.key: binding.value for binding in bindings}
    for name, value in latest.items():
        try:
            if name and value:
                os.environ.setdefault(name, value)
        except UnicodeEncodeError:
            raise ImproperlyConfigured(f"{name} needs a UTF-8 locale, such as C.UTF-8.") from None


def fault_in(binding: Binding) -> str | None:
    name, value = binding.key, binding.value
    if binding.error or (name and (not name.isidentifier() or value is None or "\0" in value)):
        return "is not NAME=value in UTF-8"
    if value and value[0] in CURLY_QUOTES:
        return "has curly quotes; use straight ones"
    return None


def server_database(env: Env) -> dict[str, Any]:
    """Return Django's settings for DATABASE_URL. No error shows the URL, which holds a password.

    PostgreSQL's own library parses it: django-environ's `db` reads `a+b` as `a b`, `0123` as 123.
    """
    url = env.str("DATABASE_URL")
    problem = "DATABASE_URL must look like postgresql://user:password@host:5432/database."
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured(problem)
    try:
        parts = {key: str(value) for key, value in conninfo_to_dict(url).items()}
    except (psycopg.ProgrammingError, UnicodeError) as error:
        if unknown := re.search(r'invalid URI query parameter: "(\w+)"', str(error)):
            problem = f"DATABASE_URL has a parameter that PostgreSQL does not know: {unknown[1]}."
        raise ImproperlyConfigured(problem) from None
    if not re.fullmatch(r"[\d,]*", parts.get("port", "")):
        raise ImproperlyConfigured(problem)
    if "service" not in parts:  # Django wants a name, where PostgreSQL has these defaults.
        user = parts.get("user") or env.str("PGUSER", default="")
        parts.setdefault("dbname", env.str("PGDATABASE", default=user) or getpass.getuser())
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": parts.pop("dbname", ""),
        "USER": parts.pop("user", ""),
        "PASSWORD": parts.pop("password", ""),
        "HOST": parts.pop("host", ""),
        "PORT": parts.pop("port", ""),
        "OPTIONS": {"connect_timeout": env.str("PGCONNECT_TIMEOUT", default="10")} | parts,
    }


def discord_client(env: Env) -> tuple[str, str]:
    """Return the Discord application's id and secret, which are both blank if it is not used."""
    id_name, secret_name = "STATION_DISCORD_CLIENT_ID", "STATION_DISCORD_CLIENT_SECRET"
    client_id, secret = env.str(id_name, default=""), env.str(secret_name, default="")
    if bool(client_id) != bool(secret):
        missing, given = (secret_name, id_name) if client_id else (id_name, secret_name)
        raise ImproperlyConfigured(f"{missing} must be set too, since {given} is.")
    if not re.fullmatch("[0-9]*", client_id):  # The error omits it, since it may be the secret.
        raise ImproperlyConfigured(f"{id_name} must be the number that Discord calls Client ID.")
    return client_id, secret


def stored_secret(path: Path) -> str:
    """Return the secret in `path`, made on first use. Processes that race get the same one."""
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
