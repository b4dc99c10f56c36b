import gc
import json
import os
from importlib import import_module
from itertools import count
from unittest.mock import patch

import psycopg
import pytest
from _pytest import runner
from django.apps import apps
from django.core.management.commands import migrate
from django.db import connection
from django.test import Client, TransactionTestCase
from django.utils import timezone
from django_q.models import Schedule
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from devkit.folders import write_world
from devkit.uex_server import UexServer
from etl.new_database import create_schema
from etl.sample import sample_source
from etl.steps import step_named
from etl.sync import service
from etl.sync.runner import Options
from etl.uex.folder import FolderSource
from station.postgres.lifetime import private_cluster
from tests.support.processes import ROOT, url_of_test_database
from tests.support.receiver import Receiver
from tests.support.scheduling import Scheduler, keep_to_one_core, running_order
from tests.support.snapshots import Snapshots
from tests.support.syncs import states_of

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")

# The cluster is thrown away, so nothing need reach the disk. Autovacuum cannot see a running test's
# rows, and would tell the planner that their tables are empty. The `vacuum` fixture does its work.
CLUSTER_SETTINGS = {"fsync": "off", "full_page_writes": "off", "autovacuum": "off"}


def pytest_xdist_auto_num_workers():
    return os.cpu_count() + 1


def pytest_xdist_make_scheduler(config, log):
    return Scheduler(config, log)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=running_order)


def pytest_collection_finish():
    keep_to_one_core()
    gc.freeze()  # Spares the collector from walking all that has been imported, again and again.


def pytest_sessionfinish():
    gc.freeze()  # Spares it the walks that pytest and the interpreter make as they end.


def pytest_runtest_protocol(item, nextitem):
    """Run the test as pytest would, but from a frame so large that CPython allocates 2 MB for it.

    CPython otherwise maps 16 KB for frames each time that calls nest past a boundary, and unmaps
    it on return. Templates and strategies do that so often that it takes 3% of the suite's time.
    """
    return runner.pytest_runtest_protocol(item, nextitem)


pytest_runtest_protocol.__code__ = pytest_runtest_protocol.__code__.replace(co_stacksize=2**17)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings, django_db_blocker):
    if private_cluster():
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            for name, value in CLUSTER_SETTINGS.items():
                cursor.execute(f"ALTER SYSTEM SET {name} = '{value}'")
            cursor.execute("SELECT pg_reload_conf()")
        connection.close()


@pytest.fixture(scope="session")
def django_db_setup(request, django_db_blocker):
    """The snapshots of a new database, without the schedules that a worker would run."""
    # The tables are made as a first start makes them, which is quicker than migrating.
    with patch.object(migrate.Command, "handle", lambda *_, **__: create_schema()):
        request.getfixturevalue("django_db_setup")
    with django_db_blocker.unblock():
        Schedule.objects.all().delete()
        snapshots = Snapshots()
    # After a test that commits, Django would truncate every table, make the permissions anew, and
    # reconnect to a server process that has yet to read the schema.
    with patch.multiple(
        TransactionTestCase,
        _fixture_teardown=lambda case: snapshots.reset(),
        _should_reload_connections=lambda case: False,
    ):
        yield snapshots


@pytest.fixture(scope="module", autouse=True)
def vacuum(django_db_blocker):
    """Clear away the rows that a file's tests rolled back, which would slow every later scan."""
    yield
    if connection.settings_dict["NAME"].startswith("test_"):
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute("VACUUM")


@pytest.fixture
def snapshots(db, django_db_setup):
    """`snapshots.load(key, build)` shares the rows of a costly set-up between tests."""
    return django_db_setup


@pytest.fixture
def schedules(db):
    """The schedules that sync and prune, as a new database has them."""
    import_module("etl.migrations.0002_schedules").install(apps, None)


@pytest.fixture
def sync(db, tmp_path):
    """`sync(planets=[...], orbits=[...])` syncs those endpoints' records from a folder, and gives
    each step's RunState by name, such as "planets"."""
    folders = (tmp_path / f"world-{number}" for number in count())

    def run(options=None, **world):
        source = FolderSource(write_world(next(folders), world))
        steps = [step_named(endpoint) for endpoint in world]
        if world.keys() & {"terminals", "orbits_distances"}:
            steps.append(step_named("terminal-distances"))
        report = service.sync(source=source, steps=steps, options=options or Options())
        assert report.run.status != "failed", report.failures()
        return states_of(report)

    return run


@pytest.fixture
def preload(sync, snapshots):
    """Like `sync`, for a first sync that is only set-up: tests with the same records share it."""
    return lambda **world: snapshots.load(json.dumps(world), lambda: sync(**world))


@pytest.fixture
def sample(snapshots):
    """The sample world, loaded."""
    key = f"the sample on {timezone.now().date()}"  # Its reports move with the calendar.
    return snapshots.load(key, lambda: states_of(service.sync(source=sample_source())))


@pytest.fixture
def recording():
    """The folder of real responses, which is no part of the project."""
    folder = ROOT.parent / "shared/uex/recording"
    if not folder.is_dir():
        pytest.skip("there is no recording of UEX beside this checkout")
    return folder


@pytest.fixture
def uex(settings):
    with UexServer() as server:
        settings.UEX_API_URL = server.url
        yield server


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


@pytest.fixture
def empty_database(db):
    """A connection to a new database, beside the one that tests share."""
    name = f"{connection.settings_dict['NAME']}_empty"
    with psycopg.connect(url_of_test_database(), autocommit=True) as server:
        server.execute(f'CREATE DATABASE "{name}"')
        with psycopg.connect(url_of_test_database(NAME=name), autocommit=True) as new:
            yield new
        server.execute(f'DROP DATABASE "{name}" WITH (FORCE)')


@pytest.fixture
def empty_database_url(empty_database):
    return url_of_test_database(NAME=empty_database.info.dbname)


@pytest.fixture
def api_token(settings):
    settings.STATION_API_TOKEN = "a-token-for-tests"
    return settings.STATION_API_TOKEN


@pytest.fixture
def api_client(api_token, db):
    """A client that sends STATION_API_TOKEN."""
    return Client(headers={"Authorization": f"Bearer {api_token}"})
