"""Bringing a database up to date: one that the last release wrote, and one that refuses."""

import json
import re
from pathlib import Path

import pytest
import requests

from tests.etl.records import many, named, price, world
from tests.support.processes import manage, url_of_test_database, wait_until
from tests.support.server import serving
from tests.support.tables import contents

RELEASED = Path(__file__).with_name("released.sql")
SECRET_KEY = "the key of the released database"  # It signed the queued task.


def log_in(url, username):
    web = requests.Session()
    web.get(f"{url}admin/login/")
    form = {"username": username, "password": "old password"}
    web.post(f"{url}admin/login/", form | {"csrfmiddlewaretoken": web.cookies["csrftoken"]})
    assert "sessionid" in web.cookies
    return web


def test_a_released_database_migrates_whole_and_goes_on_working(
    empty_database, empty_database_url, uex
):
    def ask(sql):
        return empty_database.execute(sql).fetchall()

    empty_database.execute(RELEASED.read_text())
    before = contents(empty_database)
    assert len(before["station_etl_absences"]) == 6
    settings = {
        "DATABASE_URL": empty_database_url,
        "STATION_SECRET_KEY": SECRET_KEY,
        "UEX_API_URL": uex.url,
    }
    migrated = manage("migrate", **settings)
    assert migrated.returncode == 0, migrated.stderr
    after = contents(empty_database)
    for table, rows in before.items():
        for row in rows:
            assert any(row.items() <= new.items() for new in after[table]), (table, row)

    # UEX lists the held companies again, and has a newer price.
    uex.world = world() | {"companies": many(8)}
    uex.world["categories"].append(named(3, "Metals", type="item"))
    uex.world["outposts"] += [
        named(2, "Lost Camp", id_star_system=1, id_orbit=10, id_faction=77),
        named(3, "Far Camp", id_star_system=1, id_orbit=10, id_faction=78),
    ]
    uex.world["commodities_prices_all"] = [
        price(1, price_buy=13, date_modified=1_740_900_000),
        price(2, terminal=2, date_modified=1_740_829_800),
    ]
    with serving(**settings) as server:
        assert server.password is None
        clerk = log_in(server.url, "clerk")
        assert "Dock Office" in clerk.get(f"{server.url}admin/catalog/terminal/").text
        assert clerk.get(f"{server.url}admin/auth/group/").status_code == 403
        queued = "SELECT success FROM django_q_task WHERE func = 'etl.tasks.sync'"
        assert wait_until(lambda: ask(queued), seconds=60) == [(True,)]
    [(started_by,)] = ask("SELECT started_by FROM station_etl_runs ORDER BY started_at OFFSET 2")
    assert started_by.startswith("clerk")

    synced = manage("sync_uex", "--force", "--json", **settings)
    assert json.loads(synced.stdout)["status"] == "completed"
    companies = contents(empty_database)["station_companies"]
    assert {row["id"] for row in companies} == {row["id"] for row in before["station_companies"]}
    assert not any(row["retired_at"] for row in companies)
    assert ask("SELECT scu FROM station_vehicles") == [(64,)]
    assert ask("SELECT count(*) FROM station_commodity_category_map") == [(1,)]
    assert ask("SELECT count(*) FROM station_commodity_price_history") == [(4,)]
    assert ask(
        "SELECT uex_id, acknowledged_at IS NOT NULL FROM station_etl_warnings "
        "WHERE resolved_at IS NULL AND step_name IN ('outposts-sync', 'companies-sync') ORDER BY 1"
    ) == [(2, True), (3, False)]


@pytest.fixture
def powerless_url(empty_database):
    """For a role that may connect and no more, as any new one from PostgreSQL 15 on."""
    empty_database.execute("CREATE ROLE \"New role\" LOGIN PASSWORD 'new'")
    empty_database.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    yield url_of_test_database(NAME=empty_database.info.dbname, USER="New role", PASSWORD="new")
    empty_database.execute('DROP OWNED BY "New role"; DROP ROLE "New role"')


def test_a_role_that_cannot_create_tables_is_told_the_grant(empty_database, powerless_url):
    for command in (["migrate"], ["sync_uex", "--sample"]):
        refused = manage(*command, DATABASE_URL=powerless_url)
        assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    empty_database.execute(re.search("GRANT .*", refused.stderr)[0])
    assert manage("migrate", "contenttypes", DATABASE_URL=powerless_url).returncode == 0
