"""`db backup`, `db restore` and `db url`."""

import stat
import uuid
from datetime import timedelta

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from catalog.models import Commodity, Terminal
from members.models import Channel, Claim, Invitation, Token, Watch
from station.postgres import backup
from station.postgres.address import private_url
from station.postgres.cluster import Cluster
from tests.members.rows import account
from tests.support.processes import manage, url_of_test_database
from tests.support.tables import contents

pytestmark = pytest.mark.django_db(transaction=True)
EARLIER_BACKUP = b"PGDMP, an earlier backup"


@pytest.fixture(autouse=True)
def keep_signal_handlers(monkeypatch):
    monkeypatch.setattr("signal.signal", lambda number, handler: None)


@pytest.fixture
def dump(tmp_path):
    (tmp_path / "station.dump").write_bytes(EARLIER_BACKUP)
    return tmp_path / "station.dump"


@pytest.fixture
def members_data(sample):
    member, terminal = account("wrén"), Terminal.objects.first()
    channel = Channel.objects.create(name="Hauling", address="json://127.0.0.1:9/")
    Watch.objects.create(owner=member, channel=channel, commodity=Commodity.objects.first())
    Token.objects.create(owner=member, name="a bot", digest="a")
    Invitation.objects.create(note="a friend", digest="b", created_by=member)
    stops = {"first_stop": terminal, "last_stop": terminal}
    Claim.objects.create(owner=member, ends_at=timezone.now() + timedelta(hours=1), **stops)


@pytest.fixture
def grant_to_a_reader():
    """A role that only the server of the test database has."""
    role = f"reader_{uuid.uuid4().hex}"
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE ROLE {role}; GRANT SELECT ON station_offers TO {role}")
        yield
        cursor.execute(f"REVOKE ALL ON station_offers FROM {role}; DROP ROLE {role}")


def rows_at(url):
    with psycopg.connect(url) as database:
        database.execute("SET timezone = 'UTC'")
        return {table: sorted(rows, key=str) for table, rows in contents(database).items()}


def test_everything_comes_back_from_a_server_to_a_private_cluster_and_on(
    members_data, grant_to_a_reader, dump, data_dir, empty_database, empty_database_url
):
    def run(*arguments, **settings):
        done = manage("db", *arguments, **settings)
        assert done.returncode == 0, done.stderr
        return done.stdout

    private = {"STATION_DATA_DIR": data_dir, "DATABASE_URL": ""}
    assert "1 account." in run("backup", dump)
    assert stat.S_IMODE(dump.stat().st_mode) == 0o600
    run("restore", dump, **private)
    run("backup", dump, **private)
    run("restore", dump, DATABASE_URL=empty_database_url)

    original = rows_at(url_of_test_database())
    assert [row["username"] for row in original["auth_user"]] == ["wrén"]
    assert rows_at(private_url(data_dir)) == rows_at(empty_database_url) == original
    assert empty_database.execute("SELECT FROM station_offers").rowcount > 100
    assert list(dump.parent.iterdir()) == [dump]


def test_a_wrong_data_folder_gets_no_cluster_and_costs_no_backup(dump, data_dir):
    for arguments in (["url"], ["backup", dump]):
        done = manage("db", *arguments, STATION_DATA_DIR=data_dir, DATABASE_URL="")
        assert (done.returncode, done.stdout) == (1, "")
        assert f"Station has no data in {data_dir}" in done.stderr
    assert not Cluster(data_dir).files.exists()
    assert dump.read_bytes() == EARLIER_BACKUP


def test_tables_that_were_never_used_replace_no_backup(dump):
    with pytest.raises(CommandError, match="Station has no data"):
        call_command("db", "backup", dump)
    assert dump.read_bytes() == EARLIER_BACKUP


def test_a_backup_that_cannot_be_read_back_replaces_nothing(dump, monkeypatch):
    def cut_short(program, *arguments, run_tool=backup.run_tool):
        run_tool(program, *arguments)
        [draft] = dump.parent.glob(".station.dump.*")
        draft.write_bytes(draft.read_bytes()[:-20])

    account("wren")
    monkeypatch.setattr(backup, "run_tool", cut_short)
    with pytest.raises(CommandError, match="pg_restore"):
        call_command("db", "backup", dump)
    assert [file.read_bytes() for file in dump.parent.iterdir()] == [EARLIER_BACKUP]


@pytest.mark.parametrize(
    ("action", "name", "message"),
    [
        ("backup", "notes.txt", "is not a backup"),
        ("backup", ".", "is not a backup"),
        ("backup", "missing/station.dump", "No such file"),
        ("restore", "notes.txt", "is not a backup"),
        ("restore", "missing.dump", "No such file"),
        ("restore", "station.dump", "already has Station's tables"),
    ],
)
def test_a_mistake_is_named_and_overwrites_nothing(dump, action, name, message):
    account("wren")
    (notes := dump.with_name("notes.txt")).write_text("Keep this.")
    with pytest.raises(CommandError, match=message):
        call_command("db", action, dump.parent / name)
    assert notes.read_text() == "Keep this."


@pytest.mark.parametrize("action", ["backup", "restore"])
def test_a_dash_is_not_taken_for_a_file_name(action, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CommandError, match="cannot go through a pipe"):
        call_command("db", action, "-")


def test_a_damaged_backup_restores_nothing(dump, empty_database, empty_database_url):
    account("wren")
    call_command("db", "backup", dump)
    dump.write_bytes(dump.read_bytes()[:-20])
    assert manage("db", "restore", dump, DATABASE_URL=empty_database_url).returncode == 1
    assert contents(empty_database) == {}
