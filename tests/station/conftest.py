import shutil
import tempfile
from pathlib import Path

import psycopg
import pytest
from django.db import connection

from station.postgres.cluster import Cluster
from tests.support.processes import url_of_test_database


@pytest.fixture
def data_dir():
    """A new STATION_DATA_DIR inside a folder that only its owner can enter."""
    closed = Path(tempfile.mkdtemp())
    yield closed / "station data"
    for home in closed.rglob("postgres.lock"):
        Cluster(home.parent).stop()
    shutil.rmtree(closed)


@pytest.fixture
def empty_database(db):
    """A connection to a new database, beside the one that tests share."""
    name = f"{connection.settings_dict['NAME']}_empty"
    with psycopg.connect(url_of_test_database(), autocommit=True) as server:
        server.execute(f'CREATE DATABASE "{name}"')
        with psycopg.connect(url_of_test_database(NAME=name), autocommit=True) as new:
            yield new
        server.execute(f'DROP DATABASE "{name}" WITH (FORCE)')
