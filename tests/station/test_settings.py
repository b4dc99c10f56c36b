import os
import re

import pytest
from django.core.exceptions import ImproperlyConfigured

from station import environment as env
from tests.support.processes import ROOT, manage


@pytest.fixture
def read_env_file(tmp_path, monkeypatch):
    def read(content, **already_set):
        monkeypatch.setattr(os, "environ", already_set)
        (tmp_path / ".env").write_bytes(content)
        env.load_env_file(tmp_path / ".env")
        return already_set

    return read


@pytest.mark.parametrize(
    "content",
    [
        b"A=x $y#z\nB=2",
        b"\xef\xbb\xbfA=x $y#z\r\nB=2\r\n",
        b"  A = \"x $y#z\"  \n\n# A comment\nexport B='2'\n",
        b"A=old\nA=x $y#z   # the latest\nB=2\nC=\n",
    ],
)
def test_env_files_are_read_as_people_save_them(read_env_file, content):
    assert read_env_file(content) == {"A": "x $y#z", "B": "2"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("A=1".encode("utf-16"), "not UTF-8"),
        ("A=1".encode("utf-16-le"), "Line 1"),
        (b"A=1\n\nB: 2\n", "Line 3"),
        (b'A=1\nB="open\n', "Line 2"),
        ("A=\u201cquoted\u201d".encode(), "curly quotes"),
    ],
)
def test_a_broken_env_file_names_the_cause(read_env_file, content, cause):
    with pytest.raises(ImproperlyConfigured, match=cause):
        read_env_file(content)


@pytest.mark.parametrize(
    ("given", "cast", "value"),
    [
        ("$HOME", str, "$HOME"),
        (r"$a\$b$", str, r"$a\$b$"),
        ("  ", str, "the default"),
        ("", bool, "the default"),
        (" YES ", bool, True),
        ("Off", bool, False),
        ("a.org, b.org c.org,", list, ["a.org", "b.org", "c.org"]),
        (" 064 ", env.one_to(64), 64),
    ],
)
def test_a_value_is_read_as_the_manual_says(monkeypatch, given, cast, value):
    monkeypatch.setenv("A", given)
    assert env.Env()("A", cast, default="the default") == value


def test_the_environment_wins_over_the_file(read_env_file):
    assert read_env_file(b"A=file", A="environment") == {"A": "environment"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("UEX_REQUESTS_PER_MINUTE", "0"),
        ("STATION_PUBLIC_API", "ture"),
        ("DATABASE_URL", "sqlite:///secret.db"),
        ("DATABASE_URL", "postgres://user:secret@host:port/db"),
        ("DATABASE_URL", "postgres://user:secret%zz@127.0.0.1:9/db"),
        ("DATABASE_URL", "postgres://user:secret@127.0.0.1:9/db?conn_max_age=1"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(db, name, value):
    done = manage("sync_uex", "--list", **{name: value})
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith(name)
    assert "secret" not in done.stderr


@pytest.mark.parametrize(
    ("url", "key", "value"),
    [
        ("postgres://me@host/a+b", "NAME", "a+b"),
        ("postgres://me@host/db?password=0123", "PASSWORD", "0123"),
        ("postgres://me:a+b%40c#d@host/db", "PASSWORD", "a+b@c#d"),
        ("postgres://me@host", "NAME", "me"),
        ("postgres:///db?host=/run/Sockets", "HOST", "/run/Sockets"),
        ("postgres://[::1]:5433/db", "HOST", "::1"),
        ("postgres://one:1,two:2/db", "PORT", "1,2"),
        ("postgres://host/db?connect_timeout=03", "OPTIONS", {"connect_timeout": "03"}),
    ],
)
def test_a_database_url_is_read_as_postgresql_reads_it(monkeypatch, url, key, value):
    monkeypatch.setattr(os, "environ", {"DATABASE_URL": url})
    assert env.server_database(env.Env())[key] == value


def test_the_secret_key_is_made_once(tmp_path):
    first = env.stored_secret(tmp_path / "new" / "key")
    assert len(first) > 50
    assert env.stored_secret(tmp_path / "new" / "key") == first != env.stored_secret(tmp_path / "b")


def test_the_documented_production_settings_pass_the_deployment_check(db):
    production = {"STATION_HTTPS": "true", "STATION_ALLOWED_HOSTS": "station.example.org"}
    done = manage("check", "--deploy", "--fail-level", "WARNING", **production)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", [".env.example", "docs/reference/settings.md"])
def test_every_setting_is_described(page):
    names = set(
        re.findall(r'"((?:STATION|UEX|DATABASE)_\w+)"', (ROOT / "station/settings.py").read_text())
    )
    assert len(names) > 10
    assert names - {"STATION_COMMAND"} <= set(re.findall(r"\w+", (ROOT / page).read_text()))
