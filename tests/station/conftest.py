import shutil
import tempfile
from pathlib import Path

import pytest

from station.postgres.cluster import Cluster


@pytest.fixture
def data_dir():
    """A new STATION_DATA_DIR inside a folder that only its owner can enter."""
    closed = Path(tempfile.mkdtemp())
    yield closed / "station data"
    for home in closed.rglob("postgres.lock"):
        Cluster(home.parent).stop()
    shutil.rmtree(closed)
