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


def test_the_environment_wins_over_the_file(read_env_file):
    assert read_env_file(b"A=file", A="environment") == {"A": "environment"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("UEX_REQUESTS_PER_MINUTE", "0"),
        ("STATION_PUBLIC_API", "ture"),
        ("DATABASE_URL", "sqlite:///secret.db"),
        ("DATABASE_URL", "postgres://user:secret@host:port/db"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(db, name, value):
    done = manage("sync_uex", "--list", **{name: value})
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith(name)
    assert "secret" not in done.stderr


def test_the_secret_key_is_made_once(tmp_path):
    first = env.stored_secret(tmp_path / "new" / "key")
    assert len(first) > 50
    assert env.stored_secret(tmp_path / "new" / "key") == first != env.stored_secret(tmp_path / "b")


def test_the_documented_production_settings_pass_the_deployment_check(db):
    production = {"STATION_HTTPS": "true", "STATION_ALLOWED_HOSTS": "station.example.org"}
    done = manage("check", "--deploy", "--fail-level", "WARNING", **production)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", [".env.example", "docs/settings.md"])
def test_every_setting_is_described(page):
    names = set(re.findall(r'env\.\w+\("(\w+)"', (ROOT / "station/settings.py").read_text()))
    assert len(names) > 10
    assert names - {"STATION_COMMAND"} <= set(re.findall(r"\w+", (ROOT / page).read_text()))
