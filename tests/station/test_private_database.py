import os
import signal
import stat
import subprocess
import sys

import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured

from station.postgres import binaries
from station.postgres.address import private_url
from station.postgres.cluster import Cluster
from tests.support import processes
from tests.support.processes import finish, wait_until


def start(data_dir, *arguments):
    return processes.start(*arguments, STATION_DATA_DIR=data_dir, DATABASE_URL="")


def output(data_dir, *arguments):
    done = finish(start(data_dir, *arguments))
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def ask(data_dir, sql):
    with psycopg.connect(private_url(data_dir), autocommit=True) as connection:
        return connection.execute(sql).fetchone()[0]


def test_two_first_commands_at_once_share_one_private_cluster(data_dir):
    assert "stopped" in output(data_dir, "db", "status")
    racers = [start(data_dir, "sync_uex", "--sample") for _ in range(2)]
    assert sorted(finish(racer).returncode for racer in racers) in ([0, 0], [0, 75])
    assert ask(data_dir, "SELECT count(*) FROM station_terminals") > 20

    assert ask(data_dir, "SHOW listen_addresses") == ""
    for private in (data_dir.parent, data_dir, data_dir / "postgres", data_dir / "secret_key"):
        assert stat.S_IMODE(private.stat().st_mode) & 0o077 == 0
    assert output(data_dir, "db", "url") == private_url(data_dir)
    assert "running" in output(data_dir, "db", "status")
    assert [output(data_dir, "db", "stop") for _ in range(2)] == ["Stopped.", "Already stopped."]


def test_a_crash_and_a_pid_file_that_names_a_stranger_lose_nothing(data_dir):
    data_dir /= "a long name, with a comma " * 4
    cluster = Cluster(data_dir)
    cluster.start()
    ask(data_dir, "SELECT lo_create(42)")
    pid_file = cluster.files / "postmaster.pid"
    pid, rest = pid_file.read_text().split("\n", 1)
    os.kill(int(pid), signal.SIGKILL)
    wait_until(lambda: not cluster.is_running())

    owner = {"user": cluster.home.stat().st_uid} if os.geteuid() == 0 else {}
    with subprocess.Popen(["sleep", "60"], **owner) as stranger:
        pid_file.write_text(f"{stranger.pid}\n{rest}")
        cluster.start()
        assert stranger.poll() is None
        stranger.kill()
    assert ask(data_dir, "SELECT oid FROM pg_largeobject_metadata") == 42


@pytest.fixture
def nothing_installed(monkeypatch, tmp_path):
    monkeypatch.setattr(binaries, "installed_folders", lambda program: [])
    monkeypatch.setattr(binaries.platformdirs, "site_cache_path", lambda name: tmp_path)


def test_with_no_binaries_and_no_download_the_error_names_the_install_command(
    nothing_installed, tmp_path, monkeypatch
):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(ImproperlyConfigured, match="sudo apt install postgresql-16"):
        binaries.find_binaries(tmp_path, 16)


def test_fetched_binaries_are_used_again(nothing_installed, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/bin/false")
    (tmp_path / "postgresql-17").mkdir()
    (tmp_path / "postgresql-17/.complete").touch()
    assert binaries.find_binaries(tmp_path, None) == tmp_path / "postgresql-17/bin"


def test_binaries_match_the_clusters_version(tmp_path, monkeypatch):
    folders = {version: tmp_path / version for version in ("9.6", "15.2", "16.1")}
    for version, folder in folders.items():
        folder.mkdir()
        (folder / "postgres").write_text(f"#!/bin/sh\necho 'postgres (PostgreSQL) {version}'")
        (folder / "postgres").chmod(0o755)
    monkeypatch.setattr(binaries, "installed_folders", lambda program: folders.values())
    assert binaries.find_binaries(tmp_path, 15) == folders["15.2"]
    assert binaries.find_binaries(tmp_path, None) == folders["16.1"]
